package resolve

import (
	"fmt"
	"slices"

	"loadout/internal/catalog"
)

// Preset resolves a preset with batteries added and dropped. An added battery
// takes the place of its rival in the preset, as a preset's own battery does
// of its rival in the preset that it extends.
func Preset(cat *catalog.Catalog, preset *catalog.Preset, with, without []string) ([]Member, error) {
	batteries, err := cat.Batteries(slices.Concat(preset.Batteries, with, without))
	if err != nil {
		return nil, err
	}
	pick := func(n int, cause string) (picked []Member) {
		for _, b := range batteries[:n] {
			picked = append(picked, Pick(b, true, true, cause))
		}
		batteries = batteries[n:]
		return picked
	}
	inherited := pick(len(preset.Batteries), "from the preset "+preset.Name)
	added := pick(len(with), "from --with")
	dropped := pick(len(without), "from --without")
	if err := checkRivals(added); err != nil {
		return nil, err
	}

	var members, swapped []Member
	for _, m := range slices.Concat(inherited, added) {
		members = slices.DeleteFunc(members, func(old Member) bool {
			if old.Rivalry(m) != "" {
				swapped = append(swapped, old)
			}
			return old.Name == m.Name || old.Rivalry(m) != ""
		})
		members = append(members, m)
	}
	for _, drop := range dropped {
		same := func(m Member) bool { return m.Name == drop.Name }
		if slices.ContainsFunc(added, same) {
			return nil, fmt.Errorf("%s is in both --with and --without\nTake it out of one", drop.Name)
		}
		members = slices.DeleteFunc(members, same)
	}
	resolver := Resolver{Catalog: cat, App: func(*catalog.Battery) bool { return true }, Dropped: append(dropped, swapped...)}
	members, err = resolver.Close(members)
	slices.SortFunc(members, func(a, b Member) int { return catalog.Compare(a.Battery, b.Battery) })
	return members, err
}
