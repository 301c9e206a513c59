package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/project"
	"loadout/internal/render"
	"loadout/internal/suggest"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Show what a battery or a preset brings, and why",
		Example: `  loadout show indie-saas
  loadout show posthog`,
		Args:              exactlyOne("name a battery or a preset"),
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

func (a *app) showPreset(env project.Env, ref string) error {
	preset, err := env.Catalog.Preset(ref)
	if err != nil {
		return err
	}
	d, err := project.ShowPreset(env, preset)
	if err != nil {
		return err
	}
	if !a.json {
		a.ui.Preset(preset, d)
		return nil
	}
	listed, err := presetJSONOf(env, preset)
	if err != nil {
		return err
	}
	return a.ui.JSON(struct {
		presetJSON
		render.Contents
	}{listed, render.ContentsOf(d.Rendered.Batteries, true)})
}

func (a *app) showBattery(env project.Env, ref string) error {
	b, err := env.Catalog.Battery(ref)
	if err != nil {
		return err
	}
	contents, err := project.ShowBattery(env, b)
	if err != nil {
		return err
	}
	if !a.json {
		a.ui.Battery(b, contents)
		return nil
	}
	return a.ui.JSON(struct {
		batteryJSON
		render.Contents
	}{batteryJSONOf(b), contents})
}
