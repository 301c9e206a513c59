// Package projecttest makes projects from the built-in catalog, for tests.
package projecttest

import (
	"testing"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project"
	"loadout/presets"
	"loadout/templates"
)

// Env is that of a command started in dir.
func Env(t testing.TB, dir string) project.Env {
	t.Helper()
	cat, err := catalog.New(templates.FS(), presets.FS(), dir)
	testrepo.Must(t, err)
	return project.Env{Dir: dir, Catalog: cat, Tell: func(string) {}}
}

// Apply writes a draft, and runs nothing.
func Apply(t testing.TB, p *project.Project, d *project.Draft) {
	t.Helper()
	_, err := p.Apply(t.Context(), d, project.ApplyOptions{Trusted: true})
	testrepo.Must(t, err)
}

// Create writes a project named shop in a new folder, and returns its root.
// Without a preset it has only what the recipe adds.
func Create(t testing.TB, preset string, recipe resolve.Recipe) string {
	t.Helper()
	env := Env(t, testrepo.Dir(t, nil))
	var err error
	recipe.Title = "shop"
	recipe.Preset = catalog.PresetOf()
	if preset != "" {
		recipe.Preset, err = env.Catalog.Preset(preset)
		testrepo.Must(t, err)
	}
	p, err := project.New(t.Context(), env, "shop")
	testrepo.Must(t, err)
	defer p.Close()
	d, err := p.Create(t.Context(), recipe, project.Choices{})
	testrepo.Must(t, err)
	if Apply(t, p, d); len(d.Plan.Notes) > 0 {
		t.Errorf("batteries disagree: %v", d.Plan.Notes)
	}
	return p.Root
}
