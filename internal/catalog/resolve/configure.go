package resolve

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/lock"
	"loadout/internal/suggest"
)

// Resolved is a selection with every option decided: all that rendering needs.
type Resolved struct {
	Selection
	// Records has every battery that the repo will have, in order. One that stays as it is keeps its record from the lock.
	Records []*lock.Record
	// ToRender has the batteries that are new, or are rendered again, in order.
	ToRender []Battery
	// Leaving has the batteries whose app code goes, as far as their sources still have them.
	Leaving []Battery
	// AllSlots means that every slot's file is rendered, and not only those that the change affects.
	AllSlots bool
	// Renames holds the former and present paths of moved app files, if an outside file may still import the former.
	Renames map[string]string
	Changes []VersionChange
}

// Battery is a battery with its record, which lacks what rendering and planning add.
type Battery struct {
	*catalog.Battery
	Record    *lock.Record
	Overrides catalog.Overrides
}

// Configure applies option values, given by "battery.option", to a selection.
func (r Resolver) Configure(sel Selection, set map[string]string) (*Resolved, error) {
	values, err := groupByBattery(sel.Members, sel.Set, set)
	if err != nil {
		return nil, err
	}
	sel.Members, sel.Notices = slices.Clone(sel.Members), slices.Clone(sel.Notices)
	res := &Resolved{Selection: sel}
	if stack := stackOf(sel.Members); stack != nil && installsItself(r.commandsOf(*stack)) {
		res.Project.PackageManager = ""
	}
	factsChange := r.factsChange(res.Selection)
	res.AllSlots = sel.IsUpdate || factsChange
	for i := range res.Members {
		m := &res.Members[i]
		if m.WhyLayerOnly != "" {
			res.Notices = append(res.Notices, fmt.Sprintf("%s: its app code is left out, because %s.", m.Name, m.WhyLayerOnly))
		}
		old := r.Repo.Lock.Record(m.Name)
		if m.Battery == nil && (values[m.Name] != nil || factsChange || !maps.Equal(old.Has, has(res.Members, slices.Collect(maps.Keys(old.Has))))) {
			if m.Battery = r.sameVersion(old); m.Battery == nil && values[m.Name] != nil {
				return nil, fmt.Errorf("cannot set an option of %s: %s\nGive --set to `loadout update %[1]s`", m.Name, notAvailable(old))
			} else if m.Battery == nil {
				res.Notices = append(res.Notices, fmt.Sprintf("%s has not adapted to this change yet: run `loadout update %[1]s`.", m.Name))
			}
		}
		if err := r.addRecord(res, *m, values[m.Name]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(res.Records, lock.Compare)
	slices.SortFunc(res.ToRender, func(a, b Battery) int { return lock.Compare(a.Record, b.Record) })
	res.Leaving, res.Renames, res.Changes = r.leaving(res), r.renames(res), r.versionChanges(res)
	return res, checkMinimums(res)
}

// groupByBattery groups "battery.option" values by battery. A later set wins over an earlier one.
func groupByBattery(members []Member, sets ...map[string]string) (map[string]map[string]string, error) {
	grouped, names := map[string]map[string]string{}, Names(members)
	for _, set := range sets {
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
	}
	return grouped, nil
}

func (r Resolver) commandsOf(m Member) map[string]string {
	if m.Battery == nil {
		return r.Repo.Lock.Record(m.Name).Commands
	}
	return m.Battery.App.Commands
}

// factsChange reports whether templates will see another stack, app or package manager than they last did.
func (r Resolver) factsChange(sel Selection) bool {
	old := r.Repo.Lock.Project
	if old == nil {
		return false
	}
	was, is := stackOf(r.installed()), stackOf(sel.Members)
	sameStack := was == is || (was != nil && is != nil && maps.Equal(r.commandsOf(*was), r.commandsOf(*is)))
	return !sameStack || old.App != sel.Project.App || old.PackageManager != sel.Project.PackageManager
}

// has says, for each name, whether the members have it with its app code. Templates see this as .Has.
func has(members []Member, names []string) map[string]bool {
	answers := map[string]bool{}
	for _, name := range names {
		i := Find(members, name)
		answers[name] = i >= 0 && !members[i].LayerOnly
	}
	return answers
}

// addRecord adds a member's record, and lists the member to be rendered if it has a battery.
func (r Resolver) addRecord(res *Resolved, m Member, set map[string]string) (err error) {
	old, b := r.Repo.Lock.Record(m.Name), m.Battery
	if b == nil {
		if old.Chosen != m.Chosen {
			old = new(*old)
			old.Chosen = m.Chosen
		}
		res.Records = append(res.Records, old)
		return nil
	}
	record := &lock.Record{Format: lock.Format, Name: b.Name, Version: b.Version, Order: b.Order, Commit: b.Location.Commit,
		Chosen: m.Chosen, Client: b.Client, Provides: b.Provides, Conflicts: b.Conflicts, Requires: b.Requires,
		App: !m.LayerOnly && b.HasApp(), LayerOnly: m.LayerOnly, Has: has(res.Members, slices.Concat(b.Requires, b.Uses, b.App.Requires))}
	if record.App {
		record.AppRequires, record.Commands, record.Routes = b.App.Requires, b.App.Commands, b.App.Routes
	}
	if record.App && res.Project.Preset == "" && r.Repo.App == nil {
		return fmt.Errorf("%s is wired into an app that is no longer in %q\nRestore the app, or remove the battery",
			b.Name, path.Clean(res.Project.App))
	}
	if record.Options, err = b.Values(KeptOptions(res.Project, old, b.Name), set); err != nil {
		return err
	}
	if record.Source, err = r.storedSource(b.Location); err != nil {
		return err
	}
	overrides, err := r.overrides(res, b)
	record.Replaced, record.Omitted = slices.Sorted(maps.Keys(overrides.Replaced)), overrides.Omitted
	res.Records, res.ToRender = append(res.Records, record), append(res.ToRender, Battery{b, record, overrides})
	return err
}

// KeptOptions returns the values that a battery has unless the user sets others: those
// in its record, or for a battery that has no record yet, those of the project's preset.
func KeptOptions(project lock.Project, old *lock.Record, battery string) map[string]string {
	if old != nil {
		return old.Options
	}
	values := map[string]string{}
	for key, value := range project.PresetSet {
		if option, own := strings.CutPrefix(key, battery+"."); own {
			values[option] = value
		}
	}
	return values
}

// leaving loads the batteries whose app code goes, for what they have to tell the user. One whose source is gone is skipped.
func (r Resolver) leaving(res *Resolved) (batteries []Battery) {
	for _, old := range r.Repo.Lock.Records {
		if i := Index(res.Members, old.Name); old.App && (i < 0 || res.Members[i].LayerOnly) {
			if b, err := r.load(old, old.Commit); err == nil {
				batteries = append(batteries, Battery{Battery: b, Record: old})
			}
		}
	}
	return batteries
}

// checkMinimums refuses a battery that builds on a newer version of another than the project would have.
// Only an update changes a version, so without this an add could leave imports broken, or a slot entry unused.
func checkMinimums(res *Resolved) error {
	var faults []string
	for _, b := range res.ToRender {
		for _, other := range res.Records {
			minimum := b.Minimum[other.Name]
			matters := slices.Contains(b.Requires, other.Name) || (!b.Record.LayerOnly && other.App)
			if minimum != "" && matters && catalog.IsOlder(other.Version, minimum) {
				faults = append(faults, fmt.Sprintf("%s needs %s %s or later, and the project has %s", b.Name, other.Name, minimum, other.Version))
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s\nRun `loadout update` first, with no names", strings.Join(faults, "\n"))
}
