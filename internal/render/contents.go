package render

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/plan/merge"
)

// Item is one named thing that a battery brings.
type Item struct {
	Name  string `json:"name"`
	About string `json:"about,omitempty"`
}

// Contents is what batteries bring, by kind.
type Contents struct {
	Agents       []Item   `json:"agents"`
	Skills       []Item   `json:"skills"`
	Rules        []Item   `json:"rules"`
	Hooks        []string `json:"hooks"` // their events
	Servers      []string `json:"mcpServers"`
	Permissions  int      `json:"permissionRules"`
	Dependencies []string `json:"dependencies"`
	Scripts      []string `json:"scripts"`
	Env          []string `json:"env"`
	Keys         []Key    `json:"keys"`  // the same variables, and when each is needed
	Slots        []Item   `json:"slots"` // that they offer to others
	Files        []string `json:"files"` // all the others
}

// ContentsOf lists what batteries bring. Descriptions take parsing, so they are read only with describe set.
func ContentsOf(batteries []Battery, describe bool) Contents {
	// No list is nil, so that each encodes as [].
	c := Contents{
		Agents: []Item{}, Skills: []Item{}, Rules: []Item{}, Slots: []Item{}, Keys: keysOf(batteries),
		Hooks: []string{}, Servers: []string{}, Dependencies: []string{}, Scripts: []string{}, Env: []string{}, Files: []string{},
	}
	lists := map[claude.Kind]*[]Item{claude.Agent: &c.Agents, claude.Skill: &c.Skills, claude.Rule: &c.Rules}
	for _, battery := range batteries {
		for _, f := range battery.Files {
			kind, name := claude.Classify(f.Path)
			if kind == "" {
				c.Files = append(c.Files, f.Path)
				continue
			}
			item := Item{Name: name}
			if describe {
				item.About = claude.Describe(f.Data)
			}
			*lists[kind] = append(*lists[kind], item)
		}
		for _, file := range slices.Sorted(maps.Keys(battery.Fragments)) {
			for _, e := range battery.Fragments[file].Entries {
				c.addEntry(file, e)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(battery.Record.Defines)) {
			c.Slots = append(c.Slots, Item{name, battery.Record.Defines[name].Summary})
		}
	}
	for _, list := range []*[]string{&c.Hooks, &c.Dependencies, &c.Scripts, &c.Files} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return c
}

func (c *Contents) addEntry(file string, e merge.Entry) {
	keys := e.Keys()
	switch base := path.Base(file); {
	case base == ".env.example":
		c.Env = append(c.Env, e.ID)
	case len(keys) != 2:
	case file == claude.MCPFile:
		c.Servers = append(c.Servers, keys[1])
	case file == claude.SettingsFile && keys[0] == "hooks":
		c.Hooks = append(c.Hooks, keys[1])
	case file == claude.SettingsFile && keys[0] == "permissions":
		c.Permissions++
	case base == "package.json" && keys[0] == "scripts":
		c.Scripts = append(c.Scripts, keys[1])
	case base == "package.json" && strings.HasSuffix(keys[0], "ependencies"):
		c.Dependencies = append(c.Dependencies, keys[1]+"@"+strings.Trim(e.Value, `"`))
	}
}
