package project

import (
	"context"
	"slices"

	"loadout/internal/parallel"
	"loadout/internal/plan"
	"loadout/internal/repopath"
)

// Status is how a project stands against its lock and its batteries' sources.
type Status struct {
	Root      string          `json:"root"`
	Batteries []BatteryStatus `json:"batteries"`
	// Pending lists the files that an update would change.
	Pending   []string        `json:"pending"`
	Conflicts []plan.Conflict `json:"conflicts"`
	Unwired   []Wire          `json:"unwired"`
	Notices   []string        `json:"notices"`
	// Current is false if anything is waiting to be done. Edits are not.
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
		Unwired: []Wire{}, Notices: []string{}, Current: true}
	if len(p.State.Records) == 0 {
		return s, nil
	}
	reader := *p
	reader.disk = repopath.ReadOnce(p.Root)
	var d *Draft
	var edits map[string][]plan.Edit
	err := parallel.All(
		func() (err error) { d, err = reader.PlanUpdate(ctx, Update{skipMissing: true}); return err },
		func() (err error) { edits, err = plan.Edits(reader.planInput(ctx)); return err },
	)
	if err != nil {
		return nil, err
	}
	for _, r := range p.State.Records {
		b := BatteryStatus{
			Name:      r.Name,
			Version:   r.Version,
			Source:    r.Source,
			Chosen:    r.Chosen,
			LayerOnly: r.LayerOnly,
			Options:   r.Options,
			Edits:     append([]plan.Edit{}, edits[r.Name]...),
		}
		if i := slices.IndexFunc(d.Moves, func(m Move) bool { return m.Name == r.Name }); i >= 0 {
			b.Update = d.Moves[i].To
		}
		s.Current = s.Current && r.Theirs == nil &&
			!slices.ContainsFunc(b.Edits, func(e plan.Edit) bool { return e.State == plan.Conflicted })
		s.Batteries = append(s.Batteries, b)
	}
	for _, change := range d.Plan.Changes {
		// What git ignores is missing from every fresh clone, CI's too.
		if !change.IsLock() && !slices.Contains(d.Plan.Ignored, change.Path) {
			s.Pending = append(s.Pending, change.Path)
		}
	}
	for _, wire := range wiresOf(p.State.Records) {
		if !p.isWired(wire, d.Facts) {
			s.Unwired = appendWire(s.Unwired, p.locateWire(wire))
		}
	}
	s.Conflicts = append(s.Conflicts, d.Plan.Conflicts...)
	s.Notices = append(s.Notices, slices.Concat(d.Notices, d.Offered())...)
	s.Current = s.Current && len(d.Moves)+len(s.Pending)+len(s.Conflicts)+len(s.Unwired) == 0
	return s, nil
}
