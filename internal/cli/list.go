package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/project"
)

type presetJSON struct {
	Name      string   `json:"name"`
	Summary   string   `json:"summary"`
	Batteries []string `json:"batteries"`
}

type batteryJSON struct {
	Name        string                    `json:"name"`
	Summary     string                    `json:"summary"`
	Category    string                    `json:"category"`
	Version     string                    `json:"version"`
	Description string                    `json:"description"`
	Provides    []string                  `json:"provides"`
	Conflicts   []string                  `json:"conflicts"`
	Requires    []string                  `json:"requires"`
	AppRequires []string                  `json:"appRequires"`
	Uses        []string                  `json:"uses"`
	Options     map[string]catalog.Option `json:"options,omitempty"`
}

func batteryJSONOf(b *catalog.Battery) batteryJSON {
	return batteryJSON{
		Name:        b.Name,
		Summary:     b.Summary,
		Category:    b.Category,
		Version:     b.Version,
		Description: b.Description,
		Provides:    orEmpty(b.Provides),
		Conflicts:   orEmpty(b.Conflicts),
		Requires:    orEmpty(b.Requires),
		AppRequires: orEmpty(b.App.Requires),
		Uses:        orEmpty(b.Uses),
		Options:     b.Options,
	}
}

// presetJSONOf lists a preset's batteries, with those that they require.
func presetJSONOf(env project.Env, p *catalog.Preset) (presetJSON, error) {
	out := presetJSON{p.Name, p.Summary, []string{}}
	members, err := resolve.Preset(env.Catalog, p, nil, nil)
	for _, m := range members {
		out.Batteries = append(out.Batteries, m.Name)
	}
	return out, err
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the presets and batteries",
		Example: `  loadout list
  loadout list --json`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.run(func(_ context.Context, env project.Env, _ []string) error { return a.list(env) }),
	}
}

func (a *app) list(env project.Env) error {
	presets, err := env.Catalog.Presets()
	if err != nil {
		return err
	}
	batteries, err := env.Catalog.All()
	if err != nil {
		return err
	}
	if !a.json {
		a.ui.List(presets, batteries)
		return nil
	}
	var out struct {
		Presets   []presetJSON  `json:"presets"`
		Batteries []batteryJSON `json:"batteries"`
	}
	for _, p := range presets {
		preset, err := presetJSONOf(env, p)
		if err != nil {
			return err
		}
		out.Presets = append(out.Presets, preset)
	}
	for _, b := range batteries {
		out.Batteries = append(out.Batteries, batteryJSONOf(b))
	}
	return a.ui.JSON(out)
}
