package host

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"loadout/internal/catalog/lockfiles"
	"loadout/internal/host/tasks"
)

// Manager is a JavaScript package manager, by the name of its command.
type Manager string

// The package managers.
const (
	Bun  Manager = "bun"
	Pnpm Manager = "pnpm"
	Yarn Manager = "yarn"
	NPM  Manager = "npm"
)

// OfferedManagers lists the managers that a new project can choose from, the preferred one first.
func OfferedManagers() []string { return []string{string(Bun), string(Pnpm), string(NPM)} }

func knownManagers() []Manager { return []Manager{Bun, Pnpm, Yarn, NPM} }

// DefaultManager returns the manager that launched this process, else the first on PATH.
func DefaultManager() Manager {
	if launcher, _, _ := strings.Cut(os.Getenv("npm_config_user_agent"), "/"); slices.Contains(OfferedManagers(), launcher) {
		return Manager(launcher)
	}
	for _, name := range OfferedManagers() {
		if Manager(name).Installed() {
			return Manager(name)
		}
	}
	return NPM
}

// Known reports whether m is one of the package managers.
func (m Manager) Known() bool { return slices.Contains(knownManagers(), m) }

// Installed reports whether the manager is on PATH.
func (m Manager) Installed() bool {
	_, err := exec.LookPath(string(m))
	return err == nil
}

// Lockfiles lists the files in which the manager pins versions, the usual one first.
func (m Manager) Lockfiles() []string {
	switch m {
	case Bun:
		return []string{"bun.lock", "bun.lockb"}
	case Pnpm:
		return []string{"pnpm-lock.yaml"}
	case Yarn:
		return []string{"yarn.lock"}
	}
	return []string{"package-lock.json", "npm-shrinkwrap.json"}
}

// AllLockfiles lists the lockfiles of every manager.
func AllLockfiles() (names []string) {
	for _, m := range knownManagers() {
		names = append(names, m.Lockfiles()...)
	}
	return names
}

// Command returns the command line that runs a subcommand, such as install or run, in
// folder, for a person who is at the repo's root.
func (m Manager) Command(folder, subcommand string) string {
	if folder == "" || folder == "." {
		return string(m) + " " + subcommand
	}
	folder = shellquote.Join(folder)
	switch m {
	case Bun:
		return "bun " + subcommand + " --cwd " + folder
	case Pnpm:
		return "pnpm -C " + folder + " " + subcommand
	case Yarn:
		return "yarn --cwd " + folder + " " + subcommand
	}
	return "npm --prefix " + folder + " " + subcommand
}

// Exec returns what goes before the command of an installed package.
func (m Manager) Exec() string {
	switch m {
	case Bun:
		return "bunx"
	case Pnpm:
		return "pnpm exec"
	case Yarn:
		return "yarn"
	}
	return "npx"
}

// Manager returns the repo's package manager, or "" if it has no JavaScript package.
func (r *Repo) Manager() Manager { return Manager(r.Project.PackageManager) }

// ManagerForNew returns the manager of a new project here, given the one that the user chose, if any.
func (r *Repo) ManagerForNew(chosen Manager) (Manager, error) {
	switch w := r.Workspace; {
	case r.InWorkspace() && chosen != "" && chosen != w.Manager:
		return "", fmt.Errorf("--pm %s: the folder is part of the %s workspace in %s\nLeave out --pm, or create the project outside the workspace",
			chosen, w.Manager, w.Root)
	case chosen != "":
		return chosen, nil
	case r.InWorkspace() || (w != nil && w.Manager != Yarn): // Yarn installs nothing in a folder that its workspace does not list
		return w.Manager, nil
	}
	return DefaultManager(), nil
}

// findManager looks from the app upward, and the nearest folder that names a manager decides.
// For a package of a workspace, only the workspace's root counts.
func (r *Repo) findManager() {
	stored, app := r.Manager(), path.Clean(r.Project.App)
	if !stored.Known() {
		stored = ""
	}
	r.Project.PackageManager, r.InstallDir = "", "."
	if !r.Created() && len(r.packages()) == 0 {
		return
	}
	var manager Manager
	switch {
	case r.InWorkspace():
		manager = r.Workspace.Manager
	case tasks.Includes(r.workspacePatterns(), app):
		manager = managerOf(r.Files, ".", r.Package, stored)
	default:
		r.InstallDir = app
	}
	for dir := app; manager == ""; dir = path.Dir(dir) {
		p, _ := ReadPackage(r.Files, dir) // the root's and the app's have been checked
		if manager = managerOf(r.Files, dir, p, stored); lockfileManager(r.Files, dir, "") != "" {
			r.InstallDir = dir
		}
		if dir == "." {
			break
		}
	}
	r.Project.PackageManager = string(cmp.Or(manager, stored, NPM))
}

// managerOf returns the manager that a folder names: in its package.json, else by a lockfile or pnpm's own file.
func managerOf(fsys fs.FS, dir string, p *Package, preferred Manager) Manager {
	if p != nil && p.namedManager().Known() {
		return p.namedManager()
	}
	if _, err := fs.Stat(fsys, path.Join(dir, PnpmWorkspaceFile)); err == nil {
		return cmp.Or(lockfileManager(fsys, dir, cmp.Or(preferred, Pnpm)), Pnpm)
	}
	return lockfileManager(fsys, dir, preferred)
}

// lockfileManager returns the manager whose lockfile is in dir, or "". Of several, it returns the preferred
// one, unless that is only the starter that create wrote, and the user has since installed with another manager.
func lockfileManager(fsys fs.FS, dir string, preferred Manager) Manager {
	var found []Manager
	for _, m := range append([]Manager{preferred}, knownManagers()...) {
		for _, name := range m.Lockfiles() {
			if _, err := fs.Stat(fsys, path.Join(dir, name)); err == nil && m != "" && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	if len(found) > 1 {
		data, _ := fs.ReadFile(fsys, path.Join(dir, found[0].Lockfiles()[0]))
		if format, ok := lockfiles.For(string(found[0])); ok && format.IsStarter(data) {
			return found[1]
		}
	}
	return cmp.Or(found...)
}
