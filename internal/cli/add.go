package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/prompt"
	"loadout/internal/project"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [BATTERY...]",
		Short: "Add batteries to this repo",
		Long: `Add batteries, and what they require, to any repo. With no name, offer those that fit.

A battery's agents, rules, skills and settings always install. Its app code installs where
that is safe, and your own code is never edited. No other battery changes its version.`,
		Example: `  loadout add
  loadout add posthog sentry
  loadout add neon --layer-only
  loadout add posthog --app apps/web --dry-run
  loadout add ./batteries/house-rules`,
		ValidArgsFunction: a.complete(batteryNames),
	}
	w := a.writer(cmd)
	var request resolve.Addition
	var appDir string
	flags := cmd.Flags()
	flags.BoolVar(&request.LayerOnly, "layer-only", false, "install the agents, rules, skills and settings, and no app code")
	flags.StringVar(&appDir, "app", "", "the app's `DIR`, in a repo that has several")
	flags.BoolVar(&request.Replace, "replace", false, "remove an installed battery that does the same job, such as another design")
	_ = cmd.MarkFlagDirname("app") // the flag exists
	cmd.RunE = a.inProject(func(ctx context.Context, p *project.Project, args []string) (err error) {
		if err := p.Repo.ChooseApp(appDir); err != nil {
			return err
		}
		if request.Refs = splitNames(args...); len(request.Refs) == 0 {
			if request.Refs, err = w.offer(p); len(request.Refs) == 0 {
				return err
			}
			request.Replace = true // the list said what each one replaces, and the plan is shown before it is written
		}
		if w.asks() && !request.LayerOnly {
			if err := w.askApp(p); err != nil {
				return err
			}
		}
		sel, err := p.Resolver().Add(request)
		if err != nil {
			return err
		}
		return w.askAndChange(ctx, p, sel)
	})
	return cmd
}

// offer returns the batteries that a person picks. With nobody to ask, it only lists them.
func (w *writer) offer(p *project.Project) ([]string, error) {
	offers, err := p.Resolver().Offers()
	switch {
	case err != nil:
		return nil, err
	case w.json:
		return nil, w.ui.JSON(map[string]any{"offers": offers})
	case !w.asks() || len(offers) == 0:
		w.ui.Offers(offers)
		return nil, nil
	}
	var choices []prompt.Choice
	var fitting []string
	for _, o := range offers {
		if o.Found != "" {
			o.Summary = "found " + o.Found + ": " + o.Summary
			fitting = append(fitting, o.Name)
		}
		choices = append(choices, prompt.Choice{Value: o.Name, About: o.About()})
	}
	return w.prompter().MultiSelect("Batteries to add", choices, fitting)
}

// askApp asks which app batteries go into, if the repo has several.
func (w *writer) askApp(p *project.Project) error {
	apps := p.Repo.Apps
	if len(apps) < 2 {
		return nil
	}
	dir, err := w.prompter().Select("Which app?", prompt.Plain(apps), apps[0])
	if err != nil {
		return err
	}
	return p.Repo.ChooseApp(filepath.Join(p.Root, dir))
}
