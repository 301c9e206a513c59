package builder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/presets"
)

// menu is what the page offers to choose from. page/scripts/api.js has the same shapes.
type menu struct {
	Presets   []menuPreset  `json:"presets"`
	Batteries []menuBattery `json:"batteries"`
	Managers  []string      `json:"managers"`
}

type menuPreset struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Summary   string   `json:"summary"`
	Source    string   `json:"source"` // empty if it is built in
	Batteries []string `json:"batteries"`
}

type menuBattery struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Summary     string       `json:"summary"`
	Description string       `json:"description"`
	Category    string       `json:"category"`
	Source      string       `json:"source"`
	Options     []menuOption `json:"options"`
	Design      *design      `json:"design,omitempty"`
}

type menuOption struct {
	Key string `json:"key"` // battery.option
	catalog.Option
}

func (s *choices) menu(cat *catalog.Catalog) (menu, error) {
	m := menu{Managers: host.OfferedManagers()}
	for i, p := range s.presets.all {
		members, err := resolve.Preset(cat, p, nil, nil)
		if err != nil {
			return m, fmt.Errorf("the preset %s: %w", p.Ref(), err)
		}
		m.Presets = append(m.Presets, menuPreset{s.presets.ids[i], p.Name, p.Summary, p.Location.String(), resolve.Names(members)})
	}
	// The user's own come first, then the default.
	rank := func(p menuPreset) int {
		switch {
		case p.Source != "":
			return 0
		case p.ID == presets.Default:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(m.Presets, func(a, b menuPreset) int { return cmp.Compare(rank(a), rank(b)) })
	for _, b := range catalog.AppCodeFirst(slices.SortedStableFunc(slices.Values(s.batteries.all), catalog.Compare)) {
		item := menuBattery{ID: s.batteries.id(b), Name: b.Name, Summary: b.Summary, Description: b.Description,
			Category: b.Category, Source: b.Location.String(), Options: []menuOption{}}
		for _, name := range slices.Sorted(maps.Keys(b.Options)) {
			item.Options = append(item.Options, menuOption{b.Name + "." + name, b.Options[name]})
		}
		if b.Category == catalog.DesignCategory {
			content, err := b.Content()
			if err != nil {
				return m, err
			}
			item.Design = readDesign(content.Files)
		}
		m.Batteries = append(m.Batteries, item)
	}
	return m, nil
}
