package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"loadout/internal/host"
)

// Step is a command that runs in a project once its files are written, such as the install.
type Step struct {
	Command  string // as the user would type it at the project's root
	dir      string
	words    []string // the program and its arguments
	lockfile *Lockfile
}

// Install returns the step that installs the repo's packages. isOwn says that Loadout created its app. lockfile may be nil.
func Install(repo *host.Repo, manager host.Manager, isOwn bool, lockfile *Lockfile) Step {
	install := []string{string(manager), "install"}
	if manager == host.Pnpm {
		install = append(install, "--no-frozen-lockfile") // its default changes when CI is set
	}
	if isOwn && manager == host.Pnpm && repo.InWorkspace() {
		// pnpm would fail on install scripts that the workspace's root has not decided on. It still does not run them.
		install = append(install, "--config.strict-dep-builds=false")
	}
	return Step{manager.Command(repo.InstallDir, "install"), filepath.Join(repo.Root, filepath.FromSlash(repo.InstallDir)), install, lockfile}
}

// Script returns the step that runs one of a stack's commands. With a manager that is the package script
// of this name. Without one it is the command line itself, split into words and never given to a shell.
func Script(manager host.Manager, name, command, dir string) Step {
	if manager != "" {
		return Step{Command: command, dir: dir, words: []string{string(manager), "run", name}}
	}
	words, _ := shellquote.Split(command) // Run reports a line that has no words
	return Step{Command: command, dir: dir, words: words}
}

// Run runs the step, and shows the program's own output on out.
func (s Step) Run(ctx context.Context, out io.Writer) error {
	if len(s.words) == 0 {
		return fmt.Errorf("`%s` is not a program with its arguments", s.Command)
	}
	program := func() error { return run(ctx, s.dir, out, s.words[0], s.words[1:]) }
	if s.lockfile != nil {
		return s.lockfile.during(ctx, program)
	}
	return program()
}

func run(ctx context.Context, dir string, out io.Writer, program string, args []string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(cmd.Environ(), "YARN_ENABLE_IMMUTABLE_INSTALLS=false")
	// Let it clean up after itself before it is killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 3 * time.Second
	err := cmd.Run()
	if errors.As(err, new(*exec.ExitError)) {
		// Ctrl-C reaches the program too, which can end before this process has seen the signal.
		select {
		case <-ctx.Done():
		case <-time.After(250 * time.Millisecond):
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound) && host.Manager(program).Known():
		return fmt.Errorf("%s is not installed, or not on PATH\nInstall it, and Node.js (nodejs.org) if that is missing too", program)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%s is not installed, or not on PATH\nInstall it", program)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("`%s %s` failed: %w", program, strings.Join(args, " "), err)
	}
	return nil
}
