package project

import (
	"context"
	"slices"

	"loadout/internal/client"
	"loadout/internal/client/derive"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
)

// planWithClients runs the plan and the clients stages: the other clients' files are derived from the repo as the plan leaves it.
func (p *Project) planWithClients(ctx context.Context, d *Draft) (err error) {
	d.Plan, err = plan.Build(ctx, d.input)
	clients := lock.Clients(d.Rendered.Records)
	if err != nil || (len(clients) == 0 && p.Repo.Lock.Derived.IsEmpty()) {
		return err
	}
	planned := d.Plan.Result(p.Repo.Files)
	d.Clients = derive.All(derive.Input{Files: planned, Clients: clients, Earlier: p.Repo.Lock.Derived, Records: d.Plan.Records,
		Ignored: p.Repo.Ignored(ctx, derive.Sources(planned))})
	if d.Plan, err = plan.WithDerived(ctx, d.input, d.Plan, d.Clients); err != nil {
		return err
	}
	var written []string
	for _, c := range d.Plan.Changes {
		if !c.Delete && !c.IsLock() {
			written = append(written, c.Path)
		}
	}
	ignored := p.Repo.Ignored(ctx, written)
	d.Plan.Ignored = slices.DeleteFunc(written, func(name string) bool { return !ignored[name] })
	return nil
}

// ChangedClients returns the translations for the clients that are new, or whose files change.
func (d *Draft) ChangedClients() (changed []client.Translation) {
	for _, c := range client.All() {
		i := slices.IndexFunc(d.Clients, func(t client.Translation) bool { return t.Client == c.Name })
		if i >= 0 && (d.isNew(c) || d.writesUnder(c.Paths...)) {
			changed = append(changed, d.Clients[i])
		}
	}
	return changed
}

// ClientSteps says what each client needs from the user, before it loads what the draft writes.
func (d *Draft) ClientSteps() (steps []string) {
	for _, c := range client.All() {
		switch {
		case !slices.Contains(lock.Clients(d.Plan.Records), c.Name):
		case d.isNew(c):
			steps = append(steps, c.Step)
		case c.Reviewed != "" && d.writesUnder(c.Reviewed):
			steps = append(steps, c.StepAgain)
		}
	}
	return steps
}

func (d *Draft) isNew(c client.Client) bool {
	return !slices.Contains(lock.Clients(d.input.Repo.Lock.Records), c.Name)
}

func (d *Draft) writesUnder(paths ...string) bool {
	return slices.ContainsFunc(d.Plan.Changes, func(c plan.Change) bool { return !c.Delete && repofs.UnderAny(c.Path, paths...) })
}
