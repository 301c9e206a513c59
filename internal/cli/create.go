package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/ui"
	"loadout/internal/host"
	"loadout/internal/project"
	"loadout/internal/quote"
	"loadout/presets"
)

// creation holds the choices for one run of create, from its flags and then from the answers.
type creation struct {
	*writer
	folder, name, preset, manager string
	with, without                 []string
	noGit                         bool
}

func (a *app) createCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create [DIR]",
		Short: "Create a project from a preset",
		Long: `Create a project from a preset, install its packages, set it up and commit it.

In a terminal, what you leave out is asked. Otherwise, or with --yes, defaults apply.
DIR may exist and hold other files; a file of yours is never overwritten.`,
		Example: `  loadout create my-app
  loadout create my-app --yes --pm pnpm --set posthog.region=eu
  loadout create site --preset minimal --with posthog,sentry
  loadout create . --without stripe --name "Field Notes"`,
		Args: atMost(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	c := &creation{writer: a.writer(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&c.preset, "preset", "", "the `preset` to start from (default "+presets.Default+")")
	flags.Var(names{&c.with}, "with", "add batteries; one that does the job of the preset's, such as a design, replaces it")
	flags.Var(names{&c.without}, "without", "leave batteries out")
	flags.StringVar(&c.name, "name", "", "the project's `name` (default: the folder's)")
	flags.BoolVar(&c.noGit, "no-git", false, "do not run git init or commit")
	addOneOf(cmd, &c.manager, "pm", "package manager (default: the workspace's, else the one that launched Loadout, else the first on PATH)", host.OfferedManagers()...)
	completeFlag(cmd, "preset", a.complete(presetNames))
	completeFlag(cmd, "with", a.complete(batteryNames))
	completeFlag(cmd, "without", a.complete(batteryNames))
	cmd.RunE = a.run(func(ctx context.Context, env project.Env, args []string) error {
		if len(args) > 0 {
			c.folder = args[0]
		}
		return c.create(ctx, env)
	})
	return cmd
}

func (c *creation) create(ctx context.Context, env project.Env) error {
	// A wrong name or folder is refused now, so that nobody answers the questions for nothing.
	preset, err := env.Catalog.Preset(cmp.Or(c.preset, presets.Default))
	if err != nil {
		return err
	}
	if _, err := env.Catalog.Batteries(c.with); err != nil {
		return err
	}
	if c.folder == "" {
		if err := c.askName(env); err != nil {
			return err
		}
	}
	p, err := project.New(ctx, env, cmp.Or(c.folder, host.PackageName(cmp.Or(c.name, host.DefaultName))))
	if err != nil {
		return err
	}
	recipe := resolve.Recipe{Preset: preset, With: c.with, Without: c.without, Manager: host.Manager(c.manager)}
	if c.asks() {
		err = c.interview(env, p.Repo, &recipe)
	}
	if err == nil {
		recipe.Title, err = host.Title(cmp.Or(c.name, c.folderName(env)))
	}
	if err == nil {
		c.folder = cmp.Or(c.folder, host.PackageName(recipe.Title))
		err = c.write(ctx, env, p, recipe)
	}
	return errors.Join(err, p.Close())
}

// folderName returns the name that the folder suggests for the project.
func (c *creation) folderName(env project.Env) string {
	if c.folder == "" {
		return host.DefaultName
	}
	return filepath.Base(absolute(env, c.folder))
}

func (c *creation) write(ctx context.Context, env project.Env, p *project.Project, recipe resolve.Recipe) error {
	d, err := p.Create(ctx, recipe, c.choices())
	if err != nil {
		return err
	}
	facts, with := d.Rendered.Facts, ""
	if facts.PM != "" {
		with = ", with " + facts.PM
	} else if c.manager != "" {
		d.Notices = append(d.Notices, "--pm "+c.manager+" is not used: this project has no JavaScript packages.")
	}
	if !c.json {
		c.ui.Out.Line("Project %s in %s, from the preset %s%s.", facts.Name, c.folder, recipe.Preset.Name, with)
	}
	if proceed, err := c.present(p, d, false, "Create it?"); !proceed {
		return err
	}
	options := c.applyOptions()
	options.FirstCommit = !c.noGit
	outcome, err := p.Apply(ctx, d, options)
	if err != nil {
		return err
	}
	left := outcome.Left
	if p.Root != env.Dir {
		left = slices.Insert(left, 0, "cd "+quote.Path(c.folder))
	}
	if err = c.summarise(p, d, left, c.command(env, recipe, d)); err == nil && outcome.StepErr != nil {
		err = fmt.Errorf("%w\nThe project is kept. To resume: %s", outcome.StepErr, strings.Join(left, " && "))
	}
	return errors.Join(err, outcome.CommitErr)
}

func (c *creation) summarise(p *project.Project, d *project.Draft, left []string, command string) error {
	if c.json {
		r := c.resultOf(p, d, true, slices.Concat(left, d.ClientSteps()))
		r.Command = command
		return c.ui.JSON(r)
	}
	var next []ui.NextStep
	for _, step := range left {
		next = append(next, ui.NextStep{Command: step})
	}
	if dev := d.Rendered.Facts.Commands["dev"]; dev != "" {
		next = append(next, ui.NextStep{Command: dev, About: "the app, with no account or key"})
	}
	next = append(next, ui.NextStep{Command: "claude", About: "Claude Code, with this project's agents"})
	c.ui.Created(d, c.folder, next, command)
	return nil
}

// command returns the command line that makes the same choices without a question.
func (c *creation) command(env project.Env, r resolve.Recipe, d *project.Draft) string {
	return project.CreateCommand{
		Set:        c.set,
		Recipe:     r,
		Dir:        c.dir,
		Folder:     c.folder,
		FolderName: c.folderName(env),
		PresetRef:  c.preset,
		Trust:      c.trust,
		NoInstall:  c.noInstall,
		NoGit:      c.noGit,
	}.Line(d)
}
