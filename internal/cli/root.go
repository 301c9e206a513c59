// Package cli is the command line. It is the only importer of cobra.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/cli/prompt"
	"loadout/internal/cli/ui"
	"loadout/internal/project"
	"loadout/internal/version"
	"loadout/presets"
	"loadout/templates"
)

// Exit codes.
const (
	exitFailed    = 1
	exitUsage     = 2
	exitCancelled = 130
)

// app holds the global flags and the output streams.
type app struct {
	ui        *ui.UI
	dir       string
	json, yes bool
	// started is set once the command line has parsed: an error before that is wrong usage.
	started bool
}

// errReported fails a command that has printed its own findings.
var errReported = errors.New("reported")

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once. The first can arrive several times over, since npm and the launcher pass it on.
	context.AfterFunc(ctx, func() { time.AfterFunc(500*time.Millisecond, stop) })
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // or `loadout create | head` would die wherever it had got to
	a := &app{ui: ui.New(os.Stdout, os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, a.ui.OutputError())
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	case errors.Is(err, context.Canceled):
		_, howToResume, _ := strings.Cut(err.Error(), "\n")
		a.ui.Err.Line("%s", strings.TrimSpace("Cancelled. "+howToResume))
		return exitCancelled
	case !a.started:
		a.ui.Error(fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath()))
		return exitUsage
	}
	a.ui.Error(err)
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "loadout",
		Short: "Set up a repo, new or old, for its coding agents",
		Long: `Loadout gives a repo the layer that its coding agents need: instructions, agents, rules,
skills, hooks and MCP servers. init reads a repo that you have, and create makes a new app.
Each choice, such as stripe or codex, is a battery, which brings its part of the layer and the app.`,
		Example: `  loadout create my-app
  loadout init
  loadout show indie-saas
  loadout add posthog`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("loadout {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON, and ask nothing")
	flags.BoolVarP(&a.yes, "yes", "y", false, "ask nothing: take the defaults")
	_ = root.MarkPersistentFlagDirname("directory") // the flag exists
	root.AddCommand(a.createCommand(), a.initCommand(), a.builderCommand(), a.addCommand(), a.removeCommand(), a.updateCommand(), a.statusCommand(),
		a.guardCommand(), a.newCommand(), a.checkCommand(), a.doctorCommand(), a.listCommand(), a.showCommand(), a.versionCommand())
	return root
}

// run adapts a command's body to cobra.
func (a *app) run(body func(ctx context.Context, env project.Env, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.started = true
		env, err := a.env()
		if err != nil {
			return err
		}
		env.Catalog.Store = source.NewStore(cmd.Context(), env.Dir, a.asks(), a.ui.Progress)
		return body(cmd.Context(), env, args)
	}
}

// inProject adapts the body of a command that works on the project around it.
func (a *app) inProject(body func(ctx context.Context, p *project.Project, args []string) error) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, env project.Env, args []string) error {
		p, err := project.Open(ctx, env)
		if err != nil {
			return err
		}
		return errors.Join(body(ctx, p, args), p.Close())
	})
}

func (a *app) env() (project.Env, error) {
	dir, err := filepath.Abs(a.dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir + string(filepath.Separator))
	}
	if err != nil {
		return project.Env{}, fmt.Errorf("cannot work in %q: %w\nRun it in, or give -C, a folder that exists", filepath.Clean(a.dir), err)
	}
	home, _ := os.UserHomeDir() // without one, there is no home folder to keep out of
	cat, err := catalog.New(templates.FS(), presets.FS(), dir)
	return project.Env{Dir: dir, Home: home, Catalog: cat, Tell: a.ui.Progress}, err
}

// print prints a result as JSON with --json, and otherwise calls printText.
func (a *app) print(result any, printText func()) error {
	if a.json {
		return a.ui.JSON(result)
	}
	printText()
	return nil
}

// asks reports whether there is a person to ask.
func (a *app) asks() bool {
	return !a.yes && !a.json && a.ui.Out.Terminal && a.ui.Err.Terminal && term.IsTerminal(int(os.Stdin.Fd()))
}

func (a *app) prompter() prompt.Terminal { return prompt.New(a.ui.Err.Colour) }
