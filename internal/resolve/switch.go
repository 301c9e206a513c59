package resolve

import (
	"errors"
	"slices"

	"loadout/internal/catalog"
)

// ErrNothingLeft means that every battery needs the one that is switched off.
var ErrNothingLeft = errors.New("no battery would be left")

func whole(cat *catalog.Catalog, dropped ...Member) Resolver {
	return Resolver{Catalog: cat, App: func(*catalog.Battery) bool { return true }, Dropped: dropped}
}

// Is reports whether the member is this very battery, and not another of its name.
func (m Member) Is(b *catalog.Battery) bool { return m.Name == b.Name && m.Battery.Ref() == b.Ref() }

// Displaces reports whether a project can have only one of the two members.
func (m Member) Displaces(other Member) bool { return m.Name == other.Name || m.Rivalry(other) != "" }

// SwitchOn returns a new project's members with b among them, and without
// its rivals. lost holds the other chosen ones that cannot stay.
func SwitchOn(cat *catalog.Catalog, members []Member, b *catalog.Battery) (next, lost []Member, err error) {
	added := Pick(b, true, true, "switched on")
	return whole(cat).keepMost([]Member{added}, slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !m.Chosen || m.Displaces(added) }))
}

// SwitchOff returns a new project's members without b. lost holds the chosen ones that cannot do without it.
func SwitchOff(cat *catalog.Catalog, members []Member, b *catalog.Battery) (next, lost []Member, err error) {
	others := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !m.Chosen || m.Is(b) })
	if next, lost, err = whole(cat, Pick(b, true, true, "switched off")).keepMost(nil, others); err == nil && len(next) == 0 {
		err = ErrNothingLeft
	}
	return next, lost, err
}

// keepMost closes the fixed members with as many of the wanted ones as can be
// beside them. It knows no rule of its own: it only asks what Close accepts.
func (r Resolver) keepMost(fixed, wanted []Member) (next, lost []Member, err error) {
	if next, err = r.Close(slices.Concat(fixed, wanted)); err == nil {
		return next, nil, nil
	}
	// One that is refused may fit once a later one has met its need.
	for before := -1; before != len(wanted); {
		before = len(wanted)
		wanted = slices.DeleteFunc(wanted, func(m Member) bool {
			_, err := r.Close(append(fixed, m))
			if err == nil {
				fixed = append(fixed, m)
			}
			return err == nil
		})
	}
	next, err = r.Close(fixed)
	return next, wanted, err
}

// Changes is how a selection differs from a preset.
type Changes struct {
	With    []*catalog.Battery
	Without []string
	// Swapped names the preset's batteries that need no --without, since a rival takes their place.
	Swapped []string
}

// ChangesTo undoes Preset: it returns what to add and drop so that the preset comes to these members.
func ChangesTo(cat *catalog.Catalog, preset *catalog.Preset, members []Member) (Changes, error) {
	batteries, err := cat.Batteries(preset.Batteries)
	if err != nil {
		return Changes{}, err
	}
	var inherited, standing []Member
	for _, b := range batteries {
		m := Pick(b, true, true, "")
		inherited, standing = append(inherited, m), append(slices.DeleteFunc(standing, m.Displaces), m)
	}
	var c Changes
	for _, m := range members {
		// Preset does not bring in by itself what the preset drops, or what stands in for one of its own.
		named := m.Chosen || slices.Contains(preset.Without, m.Name) || slices.ContainsFunc(inherited, m.Displaces)
		if named && !slices.ContainsFunc(standing, func(own Member) bool { return own.Is(m.Battery) }) {
			c.With = append(c.With, m.Battery)
		}
	}
	for _, own := range inherited {
		switch {
		case slices.ContainsFunc(members, func(m Member) bool { return m.Is(own.Battery) }):
		case slices.ContainsFunc(members, func(m Member) bool { return m.Rivalry(own) != "" }):
			c.Swapped = append(c.Swapped, own.Name)
		default:
			c.Without = append(c.Without, own.Name)
		}
	}
	slices.SortFunc(c.With, catalog.Compare)
	return c, nil
}
