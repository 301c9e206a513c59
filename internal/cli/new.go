package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"loadout/internal/author"
	"loadout/internal/project"
	"loadout/internal/quote"
)

func (a *app) newCommand() *cobra.Command {
	var from string
	var dryRun bool
	scaffold := func(plan func(ctx context.Context, path string, env project.Env) (*author.Scaffold, error)) func(*cobra.Command, []string) error {
		return a.run(func(ctx context.Context, env project.Env, args []string) error {
			s, err := plan(ctx, absolute(env, args[0]), env)
			if err == nil && !dryRun {
				err = s.Write(ctx)
			}
			if err != nil {
				return err
			}
			return a.printScaffold(s, args[0], dryRun)
		})
	}
	battery := &cobra.Command{
		Use:   "battery PATH",
		Short: "Scaffold a battery, or make one from the layer of a repo",
		Example: `  loadout new battery house-rules
  loadout new battery house-rules --from ../our-app`,
		Args: exactlyOne("give the path of the new battery"),
		RunE: scaffold(func(ctx context.Context, path string, env project.Env) (*author.Scaffold, error) {
			if from != "" {
				from = absolute(env, from)
			}
			s, err := author.NewBattery(ctx, path, from)
			if err == nil && env.Catalog.Has(s.Name) {
				s.Notices = append(s.Notices,
					"The catalog has a "+s.Name+" too, and a project can have only one of the two. To use both, give yours another name.")
			}
			return s, err
		}),
	}
	battery.Flags().StringVar(&from, "from", "",
		"take the agents, rules, skills, hooks and MCP servers of the repo in `REPO`, without its secrets")
	cmd := &cobra.Command{
		Use:     "new battery|preset PATH",
		Short:   "Scaffold a battery or a preset of your own",
		Example: "  loadout new preset house",
		RunE:    func(*cobra.Command, []string) error { return errors.New("say what to scaffold: battery or preset") },
	}
	cmd.PersistentFlags().BoolVar(&dryRun, "dry-run", false, "show the diff and write nothing")
	cmd.AddCommand(battery, &cobra.Command{
		Use:   "preset PATH",
		Short: "Scaffold a preset: a folder with one battery, or a single .yaml file",
		Example: `  loadout new preset house
  loadout new preset presets/api.yaml`,
		Args: exactlyOne("give the path of the new preset"),
		RunE: scaffold(func(_ context.Context, path string, _ project.Env) (*author.Scaffold, error) {
			return author.NewPreset(path)
		}),
	})
	return cmd
}

func absolute(env project.Env, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(env.Dir, path)
}

func (a *app) printScaffold(s *author.Scaffold, typed string, dryRun bool) error {
	if a.json {
		files := []string{}
		for _, c := range s.Plan.Changes {
			files = append(files, c.Path)
		}
		return a.ui.JSON(map[string]any{"name": s.Name, "root": s.Dir, "written": !dryRun, "files": files, "notices": orEmpty(s.Notices)})
	}
	a.ui.Plan(s.Plan, s.Notices, true)
	if dryRun {
		a.ui.DryRun(s.Plan)
	} else {
		a.ui.Out.Line("\nCreated %s. Edit it, then try it out with: loadout check %s", s.Name, quote.Path(typed))
	}
	return nil
}
