package project

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/git"
	"loadout/internal/lock"
	"loadout/internal/parallel"
	"loadout/internal/plan"
	"loadout/internal/render"
	"loadout/internal/resolve"
	"loadout/internal/source"
	"loadout/internal/suggest"
)

// Choices are the flags that every writing command has.
type Choices struct {
	Set map[string]string // "battery.option" → value
	// Settle says how to settle a conflict. If nil, none is settled.
	Settle func(path, entry string) plan.Side
}

// Draft is a change that is worked out and not yet written.
type Draft struct {
	Plan    *plan.Plan
	Moves   []Move
	Notices []string       // what is left out or left to do, and why
	Facts   render.Project // as templates saw them
	Records []*lock.Record // the batteries after the change

	Gained []Offer // what the project's preset has gained
	Wires  []Wire  // what to paste into an app that is not ours

	site     site
	members  []resolve.Member
	rendered []plan.Battery
}

// Move is what happens to one battery. From is empty when it comes, To when it goes.
type Move struct {
	Name    string            `json:"name"`
	From    string            `json:"from,omitempty"`
	To      string            `json:"to,omitempty"`
	Source  string            `json:"source,omitempty"` // unless it is built in
	Commit  string            `json:"commit,omitempty"`
	Why     string            `json:"why,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Summary string            `json:"-"`
}

// selection is what a use case passes into the pipeline.
type selection struct {
	Choices
	site    site
	members []resolve.Member // all that is to be installed; the rest is removed
	// preset is the one whose changes to files apply: with everyBattery to every battery, otherwise only to those that are new.
	preset       *catalog.Preset
	everyBattery bool
	restore      bool // bring back what was deleted
	rewire       bool // check every slot file, not only those that the change affects
}

// installed returns the installed batteries as members that stay as they are.
func (p *Project) installed() []resolve.Member {
	var members []resolve.Member
	for _, r := range p.State.Records {
		members = append(members, resolve.Member{Name: r.Name, Builtin: r.Source == source.Builtin, Provides: r.Provides, Conflicts: r.Conflicts,
			Needs: slices.Concat(r.Requires, r.AppRequires), AppNeeds: r.AppRequires, Chosen: r.Chosen, Whole: !r.LayerOnly, Cause: "installed"})
	}
	return members
}

func (p *Project) build(ctx context.Context, sel selection) (*Draft, error) {
	d, err := p.render(sel)
	if err != nil {
		return nil, err
	}
	in := p.planInput(ctx)
	in.Project, in.Records, in.Rendered, in.Restore = &d.site.project, d.Records, d.rendered, sel.restore
	if sel.Settle != nil {
		in.Settle = sel.Settle
	}
	var only map[string]bool
	if !sel.rewire {
		only = changedSlots(p.State.Records, d.Records)
	}
	if in.OldWiring, err = p.renderer.Wiring(p.State.Records, d.Facts, only); err != nil {
		return nil, err
	}
	if in.Wiring, err = p.renderer.Wiring(d.Records, d.Facts, only); err != nil {
		return nil, err
	}
	if d.Plan, err = plan.Build(in); err != nil {
		return nil, err
	}
	d.Moves = p.moves(sel.members, d)
	p.noteWiring(d)
	return d, nil
}

// planInput returns the project as it is, and the means to ask git.
func (p *Project) planInput(ctx context.Context) plan.Input {
	in := plan.Input{Root: p.Root, Disk: p.disk, Old: p.State,
		Settle: func(string, string) plan.Side { return plan.Unsettled },
		Merge: func(base, ours, theirs []byte, side plan.Side) ([]byte, bool, error) {
			return git.Merge{Base: base, Ours: ours, Theirs: theirs,
				OursLabel: plan.OursLabel, TheirsLabel: plan.TheirsLabel, Favour: string(side)}.Run(ctx)
		}}
	if p.disk != nil && git.Root(p.Root) != "" {
		in.Unmerged = func(path string) ([]byte, []byte, bool) { return git.Unmerged(ctx, p.Root, path) }
		in.Ignored = func(paths []string) map[string]bool { return git.Ignored(ctx, p.Root, paths) }
	}
	return in
}

// changedSlots returns the slots that a battery which comes, goes or is rendered again has a part in.
func changedSlots(before, after []*lock.Record) map[string]bool {
	slots := map[string]bool{}
	for _, r := range slices.Concat(before, after) {
		if slices.Contains(before, r) && slices.Contains(after, r) {
			continue
		}
		for name := range r.Slots {
			slots[name] = true
		}
		for name := range r.Defines {
			slots[name] = true
		}
	}
	return slots
}

// render makes the records and renders the batteries that need it.
func (p *Project) render(sel selection) (*Draft, error) {
	d := &Draft{site: sel.site, members: sel.members}
	set, err := splitSettings(sel.Set, sel.members)
	if err != nil {
		return nil, err
	}
	var fresh []resolve.Member
	for _, m := range sel.members {
		old := p.State.Record(m.Name)
		if m.Battery == nil && (set[m.Name] != nil || outdated(old, sel.members)) {
			if m.Battery = p.unchanged(old); m.Battery == nil && set[m.Name] != nil {
				return nil, fmt.Errorf("cannot set an option of %s: the version that is installed is not at hand\nGive --set to `loadout update %[1]s`", m.Name)
			} else if m.Battery == nil {
				d.Notices = append(d.Notices, fmt.Sprintf("%s does not know of this change yet: run `loadout update %[1]s`.", m.Name))
			}
		}
		record, err := p.recordOf(m, sel, set[m.Name])
		if err != nil {
			return nil, err
		}
		if d.Records = append(d.Records, record); m.Battery != nil {
			fresh, d.rendered = append(fresh, m), append(d.rendered, plan.Battery{Record: record})
		}
	}
	slices.SortFunc(d.Records, lock.Compare)
	if err := checkMinimums(fresh, d.Records); err != nil {
		return nil, err
	}
	d.site = d.site.with(d.Records)
	if d.Facts, err = p.facts(d.site, d.Records); err != nil {
		return nil, err
	}
	imports := p.movedImports(sel, d)
	if err := parallel.Each(len(fresh), func(i int) error { return p.renderOne(d, sel, fresh[i], imports, &d.rendered[i]) }); err != nil {
		return nil, err
	}
	d.Notices = append(d.Notices, p.renamedReplacements(sel, fresh)...)
	slices.SortFunc(d.rendered, func(a, b plan.Battery) int { return lock.Compare(a.Record, b.Record) })
	return d, nil
}

func (p *Project) renderOne(d *Draft, sel selection, m resolve.Member, imports render.Imports, into *plan.Battery) error {
	r := into.Record
	if r.App && !d.site.ours() && d.site.app == nil {
		return fmt.Errorf("%s is wired into an app that is no longer in %q\nRestore the app, or remove the battery", r.Name, path.Clean(d.site.project.App))
	}
	content, err := m.Battery.Content()
	if err != nil {
		return err
	}
	overrides, err := p.overrides(sel, m.Battery)
	if err != nil {
		return err
	}
	r.Replaced, r.Omitted = slices.Sorted(maps.Keys(overrides.Replaced)), overrides.Omitted
	into.Output, err = p.renderer.Battery(m.Battery, d.told(m.Battery, r), overrides, imports, d.site.host())
	r.Digest, r.Slots, r.Defines = content.Digest, into.Output.Slots, into.Output.Defines
	return err
}

// told is what the templates of b see, given its record.
func (d *Draft) told(b *catalog.Battery, r *lock.Record) render.Context {
	return render.Context{Project: d.Facts, Options: b.Typed(r.Options), App: r.App, Has: r.Has}
}

// has answers a battery's questions about the rest of the selection.
func has(members []resolve.Member, names []string) map[string]bool {
	answers := map[string]bool{}
	for _, name := range names {
		i := resolve.Find(members, name)
		answers[name] = i >= 0 && members[i].Whole
	}
	return answers
}

// outdated reports whether a battery was rendered with answers that no longer hold.
func outdated(r *lock.Record, members []resolve.Member) bool {
	return !maps.Equal(r.Has, has(members, slices.Collect(maps.Keys(r.Has))))
}

// recordOf returns a member's record, less what rendering and planning add to it.
func (p *Project) recordOf(m resolve.Member, sel selection, set map[string]string) (*lock.Record, error) {
	old, b := p.State.Record(m.Name), m.Battery
	if b == nil {
		if old.Chosen == m.Chosen {
			return old, nil
		}
		amended := *old
		amended.Chosen = m.Chosen
		return &amended, nil
	}
	r := &lock.Record{Format: lock.Format, Name: b.Name, Version: b.Version, Order: b.Order, Chosen: m.Chosen,
		Provides: b.Provides, Conflicts: b.Conflicts, Requires: b.Requires, App: m.Whole && b.HasApp(), LayerOnly: !m.Whole,
		Has: has(sel.members, slices.Concat(b.Requires, b.Uses, b.App.Requires))}
	if r.App {
		r.AppRequires, r.Commands, r.Routes = b.App.Requires, b.App.Commands, b.App.Routes
	}
	kept := presetOptions(sel.site.project, b.Name)
	if old != nil {
		kept = old.Options
	}
	var err error
	if r.Options, err = b.Values(kept, set); err != nil {
		return nil, err
	}
	r.Source, err = p.sourceOf(b.Location)
	r.Commit = b.Location.Commit
	return r, err
}

// splitSettings groups "battery.option" values by battery.
func splitSettings(set map[string]string, members []resolve.Member) (map[string]map[string]string, error) {
	grouped, names := map[string]map[string]string{}, memberNames(members)
	for _, key := range slices.Sorted(maps.Keys(set)) {
		battery, option, _ := strings.Cut(key, ".")
		if battery = strings.ToLower(battery); !slices.Contains(names, battery) {
			return nil, fmt.Errorf("--set %s: in this project: %w", key, suggest.Unknown("battery", battery, names))
		}
		if grouped[battery] == nil {
			grouped[battery] = map[string]string{}
		}
		grouped[battery][option] = set[key]
	}
	return grouped, nil
}

func memberNames(members []resolve.Member) []string {
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
	}
	return names
}

// moves lists the batteries that come, go, or change their version, source, options or parts.
func (p *Project) moves(members []resolve.Member, d *Draft) []Move {
	var moves []Move
	names := memberNames(members)
	for _, old := range p.State.Records {
		if !slices.Contains(names, old.Name) {
			move := Move{Name: old.Name, From: old.Version}
			if !old.Chosen {
				move.Why = "no longer needed"
			}
			moves = append(moves, move)
		}
	}
	for _, battery := range d.rendered {
		r := battery.Record
		m := members[slices.Index(names, r.Name)]
		move := Move{Name: r.Name, To: r.Version, Options: r.Options}
		if r.Source != source.Builtin {
			move.Source, move.Commit = r.Source, r.Commit
		}
		if m.Battery != nil {
			move.Summary = m.Battery.Summary
		}
		old := p.State.Record(r.Name)
		switch {
		case old == nil && !m.Chosen:
			move.Why = m.Cause
		case old == nil:
		case old.Digest == r.Digest && old.Source == r.Source && old.App == r.App && maps.Equal(old.Options, r.Options):
			continue
		default:
			move.From = old.Version
		}
		moves = append(moves, move)
	}
	return moves
}
