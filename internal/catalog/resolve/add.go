package resolve

import (
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
)

// Addition is what the user asks of `loadout add`.
type Addition struct {
	Refs      []string // names, paths or git URLs
	LayerOnly bool
	Replace   bool // swap out an installed rival
}

// adding is an Addition while it is worked out.
type adding struct {
	Resolver
	Addition
	needs needs
	sel   Selection
}

// Add selects the installed batteries and the new ones. No installed battery changes its version.
func (r Resolver) Add(request Addition) (Selection, error) { return r.add(request, nil) }

// add refuses to bring in any of the dropped batteries.
func (r Resolver) add(request Addition, dropped []Member) (Selection, error) {
	a := &adding{r, request, r.needs(), Selection{Project: r.Repo.Project, Members: r.installed()}}
	a.needs.dropped = dropped
	if request.LayerOnly {
		a.needs.appCode = never
	}
	var err error
	if a.sel.Preset, err = r.pinnedPreset(); err != nil {
		a.sel.Notices = append(a.sel.Notices,
			"The preset "+r.Repo.Project.PresetName()+" cannot be read, so its changes to a new battery's files wait for `loadout update`.")
	}
	for _, ref := range request.Refs {
		if err := a.include(ref); err != nil {
			return Selection{}, err
		}
	}
	// App code can need the app code of a layer-only member, which has needs of its own.
	for more := true; more; {
		if a.sel.Members, err = a.needs.complete(a.sel.Members); err != nil {
			return Selection{}, err
		}
		if more, err = a.bringNeededAppCode(); err != nil {
			return Selection{}, err
		}
	}
	a.sel.Members = DropUnneeded(a.sel.Members)
	return a.sel, nil
}

func (a *adding) include(ref string) error {
	state, members := a.Repo.Lock, a.sel.Members
	if name := strings.ToLower(ref); state.Record(name) != nil {
		return a.includeInstalled(name)
	}
	b, err := a.Catalog.Battery(ref)
	if err != nil {
		if _, notPreset := a.Catalog.Preset(ref); notPreset == nil {
			return fmt.Errorf("%s is a preset, not a battery\nTo apply its layer to this repo, run `loadout init --preset %[1]s`", source.Shown(ref))
		}
		return err
	}
	if old := state.Record(b.Name); old != nil {
		if stored, _ := a.storedSource(b.Location); stored != old.Source {
			return fmt.Errorf("%s is installed already, from %s\nTo move it to this source, run `loadout update %[1]s --from %[3]s`",
				b.Name, old.Source, source.Shown(ref))
		}
		return a.includeInstalled(b.Name)
	}
	if i := Index(members, b.Name); i >= 0 {
		if other := members[i].Battery.Ref(); other != b.Ref() {
			return fmt.Errorf("two batteries are named %s: %s and %s\nAdd one of them, or rename one", b.Name, other, b.Ref())
		}
		return nil
	}
	m := a.needs.member(members, b, true, "being added")
	a.sel.Members = nil
	for _, rival := range members {
		why := rival.Rivalry(m)
		isNamed := slices.ContainsFunc(a.Refs, func(ref string) bool { return strings.EqualFold(ref, rival.Name) })
		switch {
		case why == "" || isNamed || state.Record(rival.Name) == nil: // complete refuses two rivals that were both named
			a.sel.Members = append(a.sel.Members, rival)
		case a.Replace:
			a.needs.dropped = append(a.needs.dropped, rival)
		case m.Satisfies(catalog.Stack) && rival.Satisfies(catalog.Stack):
			return fmt.Errorf("%s and the installed %s %s\nFor a repo in two languages, run `loadout add %s --layer-only`. To swap them, use --replace",
				m.Name, rival.Name, why, source.Shown(ref))
		default:
			return fmt.Errorf("%s and the installed %s %s\nTo swap them, run `loadout add %s --replace`",
				m.Name, rival.Name, why, source.Shown(ref))
		}
	}
	a.sel.Members = append(a.sel.Members, m)
	return nil
}

// includeInstalled marks an installed battery as chosen. If its version is available it is rendered
// again, which brings in app code that was left out, and files that git kept out of this clone.
func (a *adding) includeInstalled(name string) error {
	members, old := a.sel.Members, a.Repo.Lock.Record(name)
	i := Index(members, name)
	if i < 0 {
		return fmt.Errorf("%s is both named and replaced\nName one of the two rivals", name)
	}
	switch b := a.sameVersion(old); {
	case b == nil:
		members[i].Chosen = true
		a.sel.Notices = append(a.sel.Notices,
			fmt.Sprintf("%s is installed already, and stays at its version. To get the newest, run `loadout update %[1]s`.", name))
	case old.App:
		members[i] = NewMember(b, true, true, "installed")
	default:
		members[i] = a.needs.member(members, b, true, "installed")
	}
	return nil
}

// bringNeededAppCode gives one layer-only member its app code, if new app code builds on it, and reports whether it did.
func (a *adding) bringNeededAppCode() (bool, error) {
	members := a.sel.Members
	for _, m := range members {
		for _, need := range m.AppNeeds {
			i := Find(members, need)
			if m.Battery == nil || i < 0 || !members[i].LayerOnly || !a.Repo.Created() {
				continue
			}
			needed := members[i]
			if needed.Battery == nil {
				old := a.Repo.Lock.Record(needed.Name)
				if needed.Battery = a.sameVersion(old); needed.Battery == nil {
					return false, fmt.Errorf("%s needs the app code of %s, which is installed without it, and %s\nRun `loadout update %[2]s` first",
						m.Name, needed.Name, notAvailable(old))
				}
			}
			members[i] = NewMember(needed.Battery, true, needed.Chosen, needed.Cause)
			return true, nil
		}
	}
	return false, nil
}
