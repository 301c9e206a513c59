package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
)

// Preset resolves a preset with batteries added and dropped. An added battery
// takes the place of its rival in the preset, as a preset's own battery does
// of its rival in the preset that it extends.
func Preset(cat *catalog.Catalog, preset *catalog.Preset, with, without []string) ([]Member, error) {
	members, dropped, swapped, err := chosenMembers(cat, preset, with, without)
	if err != nil {
		return nil, err
	}
	// As in an add, a battery that builds on another stack comes without its app code.
	n, chosen := needs{catalog: cat, dropped: append(dropped, swapped...)}, slices.Clone(members)
	for i, m := range chosen {
		members[i] = n.member(chosen, m.Battery, true, m.Cause)
	}
	members, err = n.complete(members)
	slices.SortFunc(members, func(a, b Member) int { return catalog.Compare(a.Battery, b.Battery) })
	return members, err
}

// chosenMembers returns the batteries that a preset and the flags name, those that they leave out, and those that a rival replaces.
func chosenMembers(cat *catalog.Catalog, preset *catalog.Preset, with, without []string) (members, dropped, swapped []Member, err error) {
	batteries, err := cat.Batteries(slices.Concat(preset.Batteries, with))
	if err != nil {
		return nil, nil, nil, err
	}
	inherited := chooseAll(batteries[:len(preset.Batteries)], "from the preset "+preset.Name)
	added := chooseAll(batteries[len(preset.Batteries):], "from --with")
	dropped, err = drops(cat, inherited, without)
	if err := cmp.Or(err, checkRivals(added)); err != nil {
		return nil, nil, nil, err
	}

	for _, m := range slices.Concat(inherited, added) {
		isSame := func(other Member) bool { return other.Battery.Ref() == m.Battery.Ref() }
		if slices.ContainsFunc(dropped, isSame) {
			if slices.ContainsFunc(added, isSame) {
				return nil, nil, nil, fmt.Errorf("%s is in both --with and --without\nTake it out of one", m.Name)
			}
			continue
		}
		if i := Index(members, m.Name); i >= 0 && members[i].Battery.Ref() != m.Battery.Ref() {
			return nil, nil, nil, fmt.Errorf("two batteries are named %s: %s (%s) and %s (%s)\nRename one, or leave the first out with --without or the preset's without",
				m.Name, origin(members[i].Battery), members[i].Cause, origin(m.Battery), m.Cause)
		}
		members = slices.DeleteFunc(members, func(old Member) bool {
			if old.Rivalry(m) != "" {
				swapped = append(swapped, old)
			}
			return old.Name == m.Name || old.Rivalry(m) != ""
		})
		members = append(members, m)
	}
	for _, name := range preset.Without {
		dropped = append(dropped, Member{Name: name})
	}
	// An optional battery of the preset goes with what it needs, where any other would have to be named too.
	isGone := func(need string) bool {
		return Find(members, need) < 0 && Find(slices.Concat(dropped, swapped), need) >= 0
	}
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool {
		return m.Battery.Optional && Index(added, m.Name) < 0 && slices.ContainsFunc(m.Needs, isGone)
	}), dropped, swapped, nil
}

func chooseAll(batteries []*catalog.Battery, cause string) (members []Member) {
	for _, b := range batteries {
		members = append(members, NewMember(b, true, true, cause))
	}
	return members
}

// drops finds the batteries to leave out. A name stands for the preset's own battery before the catalog's.
func drops(cat *catalog.Catalog, inherited []Member, without []string) (dropped []Member, err error) {
	for _, ref := range without {
		if i := slices.IndexFunc(inherited, func(m Member) bool { return strings.EqualFold(m.Name, ref) }); i >= 0 {
			dropped = append(dropped, inherited[i])
			continue
		}
		b, err := cat.Battery(ref)
		if err != nil {
			return nil, err
		}
		dropped = append(dropped, NewMember(b, true, true, "from --without"))
	}
	return dropped, nil
}

func origin(b *catalog.Battery) string {
	if b.Location.IsBuiltin() {
		return "the built-in one"
	}
	return b.Ref()
}
