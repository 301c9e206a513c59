package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/catalog"
	"loadout/internal/project"
	"loadout/internal/source"
	"loadout/internal/suggest"
	"loadout/presets"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Show what a battery or a preset brings, and why",
		Example: `  loadout show indie-saas
  loadout show posthog`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.complete(presetNames, batteryNames),
		RunE: a.run(func(_ context.Context, env project.Env, args []string) error {
			name, cat := strings.ToLower(args[0]), env.Catalog
			switch {
			case source.IsPath(name):
				at, err := cat.Store.Locate(args[0])
				if err != nil {
					return err
				}
				if manifest, _ := at.Join(catalog.ManifestFile); manifest.IsFile() {
					return a.showBattery(env, args[0])
				}
				return a.showPreset(env, args[0])
			case slices.Contains(cat.PresetNames(), name):
				return a.showPreset(env, args[0])
			case cat.Has(name):
				return a.showBattery(env, args[0])
			}
			return suggest.Unknown("battery or preset", args[0], slices.Concat(cat.PresetNames(), cat.Names()))
		}),
	}
}

func preview(env project.Env, presetRef string, with *catalog.Battery) (project.Recipe, *project.Draft, error) {
	preset, err := env.Catalog.Preset(presetRef)
	if err != nil {
		return project.Recipe{}, nil, err
	}
	recipe := project.Recipe{Title: defaultName, Preset: preset, Manager: "npm"}
	if with != nil {
		if recipe.With = []string{with.Ref()}; with.Ref() != with.Name && env.Catalog.Has(with.Name) {
			recipe.Without = []string{with.Name}
		}
	}
	d, err := project.Preview(env, recipe)
	return recipe, d, err
}

func (a *app) showPreset(env project.Env, ref string) error {
	recipe, d, err := preview(env, ref, nil)
	if err != nil {
		return err
	}
	if !a.json {
		a.ui.Preset(recipe.Preset, d)
		return nil
	}
	preset, err := presetJSONOf(env, recipe.Preset)
	if err != nil {
		return err
	}
	return a.ui.JSON(struct {
		presetJSON
		project.Contents
	}{preset, d.Contents(true)})
}

// showBattery shows a battery as it renders in the default preset.
func (a *app) showBattery(env project.Env, ref string) error {
	b, err := env.Catalog.Battery(ref)
	if err != nil {
		return err
	}
	_, d, err := preview(env, presets.Default, b)
	if err != nil {
		return err
	}
	if !a.json {
		a.ui.Battery(b, d.ContentsOf(b))
		return nil
	}
	return a.ui.JSON(struct {
		batteryJSON
		project.Contents
	}{batteryJSONOf(b), d.ContentsOf(b)})
}
