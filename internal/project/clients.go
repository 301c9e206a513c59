package project

import (
	"context"
	"slices"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/client/derive"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
)

// planWithClients runs the plan stage and the clients stage.
func (p *Project) planWithClients(ctx context.Context, d *Draft) (err error) {
	if d.Plan, err = plan.Build(ctx, d.input); err != nil {
		return err
	}
	return d.addClients(ctx)
}

// addClients derives the other clients' files from the repo as the plan leaves it, and adds them to the plan.
func (d *Draft) addClients(ctx context.Context) (err error) {
	repo, clients := d.input.Repo, lock.Clients(d.Plan.Records)
	if len(clients) == 0 && repo.Lock.Derived.IsEmpty() {
		return nil
	}
	if len(clients) > 0 {
		planned := d.Plan.Result(repo.Files)
		sources, err := derive.Sources(planned)
		if err != nil {
			return err
		}
		d.Clients = derive.All(derive.Input{Files: planned, Clients: clients, Earlier: repo.Lock.Derived, Records: d.Plan.Records,
			Ignored: repo.Unshared(ctx, sources)})
	}
	if d.Plan, err = plan.WithDerived(ctx, d.input, d.Plan, d.Clients); err != nil {
		return err
	}
	var written []string
	for _, c := range d.Plan.Changes {
		if !c.Delete && !c.IsLock() {
			written = append(written, c.Path)
		}
	}
	ignored := repo.Ignored(ctx, written)
	d.Plan.Ignored = slices.DeleteFunc(written, func(name string) bool { return !ignored[name] })
	return nil
}

// ClientNews returns the part of each translation that is worth telling: all of it for a new client, and otherwise what the draft touches.
// An update also repeats what is left out, since that changes no file.
func (d *Draft) ClientNews() (news []client.Translation) {
	changes := func(paths ...string) bool {
		return slices.ContainsFunc(d.Plan.Changes, func(c plan.Change) bool { return repofs.UnderAny(c.Path, paths...) })
	}
	for _, c := range client.All() {
		i := slices.IndexFunc(d.Clients, func(t client.Translation) bool { return t.Client == c.Name })
		if i < 0 {
			continue
		}
		t, isUpdate := d.Clients[i], d.Resolved.IsUpdate
		if !d.isNew(c) && (!isUpdate || !changes(c.Paths...)) {
			t.Agents = slices.DeleteFunc(slices.Clone(t.Agents), func(a client.Agent) bool {
				file := c.AgentFile(a.Name)
				// Codex's agent files repeat the instructions, so a new rule changes them all and says nothing about their limits.
				isNews := changes(file) && (isUpdate || a.Why != "" || !d.input.Repo.Files.Has(file))
				return !isNews && !changes(claude.AgentFile(a.Name)) && (!isUpdate || a.Hold != client.LeftOut)
			})
			if !isUpdate && !changes(claude.MCPFile) {
				t.Notes = nil
			}
		}
		news = append(news, t)
	}
	return news
}

// ClientSteps says what each client needs from the user, before it loads what the draft writes.
func (d *Draft) ClientSteps() (steps []string) {
	for _, c := range client.All() {
		switch {
		case !slices.Contains(lock.Clients(d.Plan.Records), c.Name):
		case d.isNew(c):
			steps = append(steps, c.Step)
		case c.Reviewed != "" && slices.ContainsFunc(d.Plan.Changes, func(change plan.Change) bool {
			return !change.Delete && repofs.Under(change.Path, c.Reviewed)
		}):
			steps = append(steps, c.StepAgain)
		}
	}
	return steps
}

func (d *Draft) isNew(c client.Client) bool {
	return !slices.Contains(lock.Clients(d.input.Repo.Lock.Records), c.Name)
}
