package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/prompt"
	"loadout/internal/host/survey"
	"loadout/internal/project"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Give this repo the agents, rules and guard that fit it",
		Long: `Read this repo's manifests, scripts and CI, and install the layer that matches it: its exact
commands, the reviewers, the guard, and the batteries of its languages, frameworks and vendors.

It runs nothing from the repo, and installs no package and no app code. Running it
again changes nothing, unless the repo has changed. status, update and remove work on the result.`,
		Example: `  loadout init
  loadout init --dry-run
  loadout init --with dev-agents --without docker
  loadout init --command test="make check"
  loadout init --preset ../platform/preset.yaml`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	w := a.writer(cmd)
	request := resolve.Init{Commands: map[string]string{}}
	var preset string
	flags := cmd.Flags()
	flags.StringVar(&preset, "preset", "", "also apply the layer of a `PRESET`: a name, a path or a git URL")
	flags.Var(names{&request.With}, "with", "batteries to add to those that fit")
	flags.Var(names{&request.Without}, "without", "batteries to leave out")
	flags.Var(corrections(request.Commands), "command", `use this command from now on (repeatable); "" means none, and "auto" the one that init finds`)
	completeFlag(cmd, "with", a.complete(batteryNames))
	completeFlag(cmd, "without", a.complete(batteryNames))
	cmd.RunE = a.run(func(ctx context.Context, env project.Env, _ []string) (err error) {
		if preset != "" {
			if request.Preset, err = env.Catalog.Preset(preset); err != nil {
				return err
			}
		}
		p, err := project.OpenForInit(ctx, env)
		if err != nil {
			return err
		}
		return errors.Join(w.init(ctx, p, request), p.Close())
	})
	return cmd
}

func (w *writer) init(ctx context.Context, p *project.Project, request resolve.Init) error {
	w.noInstall = true
	found, err := p.Found(request)
	if err != nil {
		return err
	}
	if w.repo = &found.Repo; !w.json {
		w.ui.Found(found)
	}
	var chosen []string
	for _, o := range found.Proposals {
		chosen = append(chosen, o.Ref)
	}
	if w.asks() && !w.dryRun && len(chosen) > 0 {
		if chosen, err = w.askProposals(found.Proposals); err == nil {
			err = w.askCommands(found.Repo.Commands, request.Commands)
		}
		if err != nil {
			return err
		}
	}
	sel, err := p.Resolver().Init(request, chosen)
	if err != nil {
		return err
	}
	if w.dryRun || w.json {
		return w.askAndChange(ctx, p, sel)
	}
	before := p.Health(ctx)
	if err = w.askAndChange(ctx, p, sel); err == nil {
		w.ui.Summary(before, p.Health(ctx))
	}
	return err
}

// askProposals returns the batteries that the user leaves ticked.
func (w *writer) askProposals(proposals []resolve.Offer) (refs []string, err error) {
	var choices []prompt.Choice
	var all []string
	for _, o := range proposals {
		choices, all = append(choices, prompt.Choice{Value: o.Name, About: o.Summary}), append(all, o.Name)
	}
	w.ui.Out.Line("")
	ticked, err := w.prompter().MultiSelect("Batteries to add", choices, all)
	for _, o := range proposals {
		if slices.Contains(ticked, o.Name) {
			refs = append(refs, o.Ref)
		}
	}
	return refs, err
}

// askCommands lets the user correct commands, until they say that all are right.
func (w *writer) askCommands(found []survey.Command, corrected corrections) error {
	const done, none = "done", "none"
	for {
		choices, lines := []prompt.Choice{{Value: done, About: "the commands are right"}}, map[string]string{}
		for _, role := range catalog.Roles() {
			var all []string
			for _, c := range found {
				if c.Role == role {
					all = append(all, c.Line())
				}
			}
			line, isCorrected := corrected[role]
			if !isCorrected || line == resolve.Auto {
				line = strings.Join(all, "; ")
			}
			if lines[role] = line; line == "" {
				lines[role] = none
			}
			choices = append(choices, prompt.Choice{Value: role, About: lines[role]})
		}
		role, err := w.prompter().Select("Correct a command?", choices, done)
		if err != nil || role == done {
			return err
		}
		answer, err := w.prompter().Input("The "+role+" command, or none:", lines[role], func(line string) error {
			return corrections{}.Set(role + "=" + line)
		})
		switch answer = strings.TrimSpace(answer); {
		case err != nil:
			return err
		case answer == none:
			corrected[role] = ""
		case answer != lines[role]:
			corrected[role] = answer
		}
	}
}

// corrections is the --command flag.
type corrections map[string]string

func (corrections) String() string { return "" }
func (corrections) Type() string   { return "ROLE=COMMAND" }

func (c corrections) Set(pair string) error {
	role, line, hasLine := strings.Cut(pair, "=")
	switch role = strings.ToLower(strings.TrimSpace(role)); {
	case !hasLine || !slices.Contains(catalog.Roles(), role):
		return fmt.Errorf("write it as ROLE=COMMAND, where ROLE is one of %s", strings.Join(catalog.Roles(), ", "))
	case !survey.IsOneLine(line):
		return errors.New("a command is one line, with no backtick")
	}
	c[role] = strings.TrimSpace(line)
	return nil
}
