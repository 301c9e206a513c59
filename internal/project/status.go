package project

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/plan"
)

// Status compares a project with its lock and with its batteries' sources.
type Status struct {
	Root      string          `json:"root"`
	Batteries []BatteryStatus `json:"batteries"`
	// Pending lists the files that an update would change.
	Pending   []string        `json:"pending"`
	Conflicts []plan.Conflict `json:"conflicts"`
	Unwired   []host.Wire     `json:"unwired"`
	Notices   []string        `json:"notices"`
	// Current is false if anything is waiting to be done. The user's edits count only where a battery enforces its version.
	Current bool `json:"current"`
}

// BatteryStatus is one installed battery.
type BatteryStatus struct {
	Name      string            `json:"name"`
	Version   string            `json:"version"`
	Source    string            `json:"source"`
	Chosen    bool              `json:"chosen"`
	LayerOnly bool              `json:"layerOnly"`
	Options   map[string]string `json:"options,omitempty"`
	Update    string            `json:"update,omitempty"` // the version that is waiting
	Edits     []plan.Edit       `json:"edits"`
}

// Status plans an update, and reports on it instead of applying it.
func (p *Project) Status(ctx context.Context) (*Status, error) {
	s := &Status{Root: p.Root, Batteries: []BatteryStatus{}, Pending: []string{}, Conflicts: []plan.Conflict{},
		Unwired: []host.Wire{}, Notices: []string{}, Current: p.Repo.Lock.Derived.Theirs == nil}
	records := p.Repo.Lock.Records
	if len(records) == 0 {
		return s, nil
	}
	d, edits, err := p.planUpdate(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		b := BatteryStatus{Name: r.Name, Version: r.Version, Source: r.Source, Chosen: r.Chosen, LayerOnly: r.LayerOnly,
			Options: r.Options, Edits: append([]plan.Edit{}, edits[r.Name]...)}
		if i := slices.IndexFunc(d.Resolved.Changes, func(c resolve.VersionChange) bool { return c.Name == r.Name }); i >= 0 {
			b.Update = d.Resolved.Changes[i].To
		}
		needsWork := r.Theirs != nil || slices.ContainsFunc(b.Edits, func(e plan.Edit) bool { return e.State == plan.Conflicted || e.Enforced })
		s.Batteries, s.Current = append(s.Batteries, b), s.Current && !needsWork
	}
	for _, change := range d.Plan.Changes {
		// What git ignores is missing from every fresh clone, CI's too.
		if !change.IsLock() && !slices.Contains(d.Plan.Ignored, change.Path) {
			s.Pending = append(s.Pending, change.Path)
		}
	}
	s.Unwired = host.ToPaste(host.Wires(p.Repo.Files, d.Rendered.Facts.Src, lock.Slots(records)))
	s.Conflicts = append(s.Conflicts, d.Plan.Conflicts...)
	s.Notices = append(s.Notices, slices.Concat(p.surveyNotices(d), d.Resolved.Notices, d.Offered())...)
	s.Current = s.Current && len(d.Resolved.Changes)+len(s.Pending)+len(s.Conflicts)+len(s.Unwired) == 0
	return s, nil
}

// planUpdate returns a draft of an update, without the review, and the user's edits.
func (p *Project) planUpdate(ctx context.Context) (*Draft, map[string][]plan.Edit, error) {
	sel, err := p.Resolver().Update(resolve.Update{SkipMissing: true})
	if err != nil {
		return nil, nil, err
	}
	d, err := p.render(sel, Choices{UseSamples: true}) // an update that needs a value is still an update that waits
	if err != nil {
		return nil, nil, err
	}
	d.input = p.planInput(ctx, d)
	var edits map[string][]plan.Edit
	var both errgroup.Group
	both.Go(func() error { return p.planWithClients(ctx, d) })
	both.Go(func() (err error) { edits, err = plan.Edits(ctx, d.input); return err })
	err = both.Wait()
	return d, edits, err
}
