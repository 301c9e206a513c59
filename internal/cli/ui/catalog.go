package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/project"
	"loadout/internal/render"
)

// List prints the catalog.
func (u *UI) List(presets []*catalog.Preset, batteries []*catalog.Battery) {
	var rows [][2]string
	for _, p := range presets {
		rows = append(rows, [2]string{p.Name, p.Summary})
	}
	u.Out.Line("%s", u.Out.paint(bold, "Presets"))
	u.Out.table(rows)
	rows = nil
	for _, b := range catalog.ByCategory(batteries) {
		rows = append(rows, [2]string{b.Name, b.Summary + " [" + b.Category + "]"})
	}
	u.Out.heading("Batteries")
	u.Out.table(rows)
	u.Out.Line("\n`loadout show NAME` says what one brings.")
}

// Battery prints what a battery brings, and why.
func (u *UI) Battery(b *catalog.Battery, c render.Contents) {
	out := u.Out
	out.Line("%s %s: %s", out.paint(bold, b.Name), b.Version, b.Summary)
	if b.Description != "" {
		out.Line("\n%s", out.wrapped(b.Description, 0))
	}
	u.section("How it fits with others", [][2]string{
		{"category", b.Category},
		{"provides", strings.Join(b.Provides, ", ")},
		{"rules out", strings.Join(b.Conflicts, ", ")},
		{"requires", strings.Join(b.Requires, ", ")},
		{"its app code requires", strings.Join(b.App.Requires, ", ")},
		{"adapts to", strings.Join(b.Uses, ", ")},
		{"adds to the slots", strings.Join(slices.Sorted(maps.Keys(b.App.Slots)), ", ")},
	})
	var options [][2]string
	for _, name := range slices.Sorted(maps.Keys(b.Options)) {
		o := b.Options[name]
		fallback := fmt.Sprintf("Default: %q.", o.Default)
		if o.Required {
			fallback = "Required."
		}
		options = append(options, [2]string{
			"--set " + b.Name + "." + name + "=" + strings.Join(o.Choices, "|"),
			o.Prompt + " " + fallback,
		})
	}
	u.section("Options", options)
	u.contents(c)
	u.items("Slots that other batteries can add to", c.Slots)
	if len(c.Files) > 0 {
		out.heading("Other files")
		out.Line("  %s", strings.Join(c.Files, "\n  "))
	}
}

// Preset prints what a preset brings, and why.
func (u *UI) Preset(p *catalog.Preset, d *project.Draft) {
	u.Out.Line("%s\n  %s", u.Out.paint(bold, p.Name), u.Out.wrapped(p.Summary, 2))
	var rows [][2]string
	for _, m := range d.Resolved.Changes {
		rows = append(rows, [2]string{m.Name, batteryRow(m)[1]})
	}
	u.section("Batteries", rows)
	c := render.ContentsOf(d.Rendered.Batteries, true)
	u.contents(c)
	u.Out.Line("\n`loadout create my-app --preset %s` makes one.", p.Ref())
}

func (u *UI) contents(c render.Contents) {
	u.items("Agents", c.Agents)
	u.items("Skills", c.Skills)
	u.items("Rules", c.Rules)
	permissions := ""
	if c.Permissions > 0 {
		permissions = count(c.Permissions, "rule", "rules")
	}
	u.section("Settings", [][2]string{
		{"MCP servers", strings.Join(c.Servers, ", ")},
		{"hooks", strings.Join(c.Hooks, ", ")},
		{"permissions", permissions},
	})
	u.section("App", [][2]string{
		{"packages", strings.Join(c.Dependencies, ", ")},
		{"scripts", strings.Join(c.Scripts, ", ")},
	})
	var keys [][2]string
	for _, key := range c.Keys {
		keys = append(keys, [2]string{key.Name, strings.ReplaceAll(key.Need, "`", "")})
	}
	u.section("Environment keys of a deployed app", keys)
}

func (u *UI) items(heading string, items []render.Item) {
	var rows [][2]string
	for _, item := range items {
		rows = append(rows, [2]string{item.Name, item.About + " "})
	}
	u.section(heading, rows)
}

// section prints a table under a heading, without the rows that are empty.
func (u *UI) section(heading string, rows [][2]string) {
	if rows = slices.DeleteFunc(rows, func(row [2]string) bool { return row[1] == "" }); len(rows) > 0 {
		u.Out.heading(heading)
		u.Out.table(rows)
	}
}

// Offers prints the batteries that could be added.
func (u *UI) Offers(offers []resolve.Offer) {
	var fitting, others [][2]string
	var names []string
	for _, o := range offers {
		if o.Found == "" {
			others = append(others, [2]string{o.Name, o.About()})
			continue
		}
		fitting = append(fitting, [2]string{o.Name, o.Summary + " (found " + o.Found + ")"})
		names = append(names, o.Name)
	}
	u.section("These fit this repo", fitting)
	u.section("Not installed", others)
	switch {
	case len(offers) == 0:
		u.Out.Line("Every battery in the catalog is installed.")
	case len(names) > 0:
		u.Out.Line("\nNothing was added. To add those that fit: loadout add %s", strings.Join(names, " "))
	default:
		u.Out.Line("\nNothing was added. To add one: loadout add NAME")
	}
}
