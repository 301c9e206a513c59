// Package pm knows the JavaScript package managers.
package pm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// Manager is a package manager's command.
type Manager string

// Offered lists the managers that a new project can use, the preferred first.
func Offered() []string { return []string{"bun", "pnpm", "npm"} }

func known() []Manager { return []Manager{"bun", "pnpm", "yarn", "npm"} }

// Default returns the manager that launched this process, else the first on PATH.
func Default() Manager {
	if launcher, _, _ := strings.Cut(os.Getenv("npm_config_user_agent"), "/"); slices.Contains(Offered(), launcher) {
		return Manager(launcher)
	}
	for _, name := range Offered() {
		if Manager(name).Installed() {
			return Manager(name)
		}
	}
	return "npm"
}

// Installed reports whether the manager is on PATH.
func (m Manager) Installed() bool {
	_, err := exec.LookPath(string(m))
	return err == nil
}

// Lockfiles lists the files in which the manager pins versions.
func (m Manager) Lockfiles() []string {
	switch m {
	case "bun":
		return []string{"bun.lock", "bun.lockb"}
	case "pnpm":
		return []string{"pnpm-lock.yaml"}
	case "yarn":
		return []string{"yarn.lock"}
	}
	return []string{"package-lock.json", "npm-shrinkwrap.json"}
}

// Detect returns the manager of the package in app, and the folder that
// installs run in: the nearest one upward with a lockfile. Where lockfiles
// leave a choice or there is none, the first hint that names a manager decides.
func Detect(fsys fs.FS, app string, hints ...string) (m Manager, folder string) {
	var order []Manager
	for _, hint := range hints {
		if name, _, _ := strings.Cut(hint, "@"); slices.Contains(known(), Manager(name)) {
			order = append(order, Manager(name))
		}
	}
	for folder = path.Clean(app); ; folder = path.Dir(folder) {
		for _, m := range slices.Concat(order, known()) {
			for _, lockfile := range m.Lockfiles() {
				if _, err := fs.Stat(fsys, path.Join(folder, lockfile)); err == nil {
					return m, folder
				}
			}
		}
		if folder == "." {
			return append(order, "npm")[0], path.Clean(app)
		}
	}
}

// Command returns the words that run a subcommand, such as install or run, in
// folder, for a person who is at the repo's root.
func (m Manager) Command(folder, subcommand string) string {
	if folder == "" || folder == "." {
		return string(m) + " " + subcommand
	}
	folder = shellquote.Join(folder)
	switch m {
	case "bun":
		return "bun " + subcommand + " --cwd " + folder
	case "pnpm":
		return "pnpm -C " + folder + " " + subcommand
	case "yarn":
		return "yarn --cwd " + folder + " " + subcommand
	}
	return "npm --prefix " + folder + " " + subcommand
}

// Exec returns what goes before the command of an installed package.
func (m Manager) Exec() string {
	switch m {
	case "bun":
		return "bunx"
	case "pnpm":
		return "pnpm exec"
	case "yarn":
		return "yarn"
	}
	return "npx"
}

// Install installs the dependencies in dir, and shows the manager's own progress on out.
func (m Manager) Install(ctx context.Context, dir string, out io.Writer) error {
	if m == "pnpm" {
		return run(ctx, dir, out, string(m), "install", "--no-frozen-lockfile") // its default changes when CI is set
	}
	return run(ctx, dir, out, string(m), "install")
}

// InstallOwn is Install for a package that Loadout made.
//
// With no lockfile, npm reads the whole history of every optional peer, though it installs none of them. A pass that
// ignores peers spares it that. The usual install follows, so peers are still checked and a missing one is added.
func (m Manager) InstallOwn(ctx context.Context, dir string, out io.Writer) error {
	if _, err := os.Stat(filepath.Join(dir, "package-lock.json")); m == "npm" && err != nil {
		if err := run(ctx, dir, out, string(m), "install", "--legacy-peer-deps", "--no-audit", "--no-fund"); err != nil {
			return err
		}
	}
	return m.Install(ctx, dir, out)
}

// RunScript runs a package.json script in dir.
func (m Manager) RunScript(ctx context.Context, dir string, out io.Writer, script string) error {
	return run(ctx, dir, out, string(m), "run", script)
}

// RunLine runs the command of a stack that has no manager. It is split into words, and no shell sees it.
func RunLine(ctx context.Context, dir string, out io.Writer, line string) error {
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return fmt.Errorf("`%s` is not a program with its arguments", line)
	}
	return run(ctx, dir, out, words[0], words[1:]...)
}

func run(ctx context.Context, dir string, out io.Writer, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(cmd.Environ(), "YARN_ENABLE_IMMUTABLE_INSTALLS=false")
	// Let it clean up after itself before it is killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 3 * time.Second
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound) && slices.Contains(known(), Manager(program)):
		return fmt.Errorf("%s is not installed, or not on PATH\nInstall it, and Node.js (nodejs.org) if that is missing too", program)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%s is not installed, or not on PATH\nInstall it", program)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("`%s %s` failed: %w", program, strings.Join(args, " "), err)
	}
	return nil
}
