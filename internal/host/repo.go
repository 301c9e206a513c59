// Package host describes the repo that a command works in: its root,
// its lock, its app, its workspace and package manager, and what git knows about it.
// It reads files and asks git. It never runs anything of the repo's.
package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"loadout/internal/catalog"
	"loadout/internal/git"
	"loadout/internal/host/survey"
	"loadout/internal/host/tasks"
	"loadout/internal/lock"
	"loadout/internal/repofs"
)

// Repo is a repo as it is before a command changes it. Its paths are relative to Root.
type Repo struct {
	Root  string
	Files *repofs.Tree
	Lock  lock.State
	// Project is the lock's project record, with the app and the package manager as they are now.
	// Where there is no lock yet, it is named after the folder.
	Project lock.Project

	Package *Package // the package.json at the root, or nil
	// App is the app that batteries go into, in a repo that Loadout did not create.
	App *App
	// Apps lists the folders of the apps to choose from, if there are several and none is chosen.
	Apps []string

	InstallDir string // where packages are installed
	// Workspace is set if Root is a package of a workspace that starts above it.
	Workspace *Workspace

	GitRoot string // absolute, or "" outside a git repo
	Merge   Merge

	catalog           *catalog.Catalog
	currentDir        string
	survey            func() (*survey.Survey, error)
	workspacePatterns func() []string
}

// Dirs are the folders that a command starts with, as absolute paths.
type Dirs struct{ Current, Home string }

// Read looks at the repo in root, which exists. The catalog's stacks say what an app looks like.
func Read(ctx context.Context, root string, dirs Dirs, cat *catalog.Catalog) (*Repo, error) {
	return read(ctx, root, dirs, cat, false)
}

// ReadForInit is Read, except that it skips a package.json that does not parse, which the survey then reports.
func ReadForInit(ctx context.Context, root string, dirs Dirs, cat *catalog.Catalog) (*Repo, error) {
	return read(ctx, root, dirs, cat, true)
}

func read(ctx context.Context, root string, dirs Dirs, cat *catalog.Catalog, forInit bool) (*Repo, error) {
	r := &Repo{Root: root, Files: repofs.Open(root), GitRoot: git.Root(root), catalog: cat, currentDir: dirs.Current}
	r.survey = sync.OnceValues(func() (*survey.Survey, error) { return r.readSurvey(ctx) })
	r.workspacePatterns = sync.OnceValue(func() []string { return tasks.WorkspacePatterns(r.Files) })
	if err := r.readCheckout(ctx); err != nil {
		return nil, err
	}
	var err error
	if r.Lock, err = lock.Read(r.Files); err != nil {
		return nil, err
	}
	if r.Lock.Project != nil {
		r.Project = *r.Lock.Project
	} else {
		title, _ := Title(filepath.Base(root)) // a folder name that cannot be a title gives "app"
		r.Project = lock.Project{Format: lock.Format, Name: PackageName(title), Title: cmp.Or(title, "app")}
	}
	if r.Package, err = ReadPackage(r.Files, "."); err == nil && !r.Created() {
		err = r.findApp()
	}
	if err != nil && (r.hasAppCode() || (!forInit && r.Project.Init == nil)) {
		return nil, err
	}
	r.Workspace = r.workspaceAbove(dirs.Home)
	r.findManager()
	r.readMerge(ctx)
	return r, nil
}

// ReadNew looks at the place for a new project. The folder need not exist.
func ReadNew(ctx context.Context, root string, dirs Dirs) (*Repo, error) {
	r := Empty(root)
	if _, err := os.Stat(root); err == nil {
		r.Files = repofs.Open(root)
	}
	r.GitRoot = git.Root(root)
	r.Workspace = r.workspaceAbove(dirs.Home)
	if err := r.readCheckout(ctx); err != nil {
		return nil, err
	}
	var err error
	r.Lock, err = lock.Read(r.Files)
	return r, err
}

// Empty returns a repo that has no files and no surroundings, for a project that is only previewed.
func Empty(root string) *Repo {
	return &Repo{Root: root, Files: repofs.New(root, nil), InstallDir: "."}
}

// Created reports whether Loadout created the repo.
func (r *Repo) Created() bool { return r.Project.Preset != "" }

// FindRoot returns the nearest folder upward that has a .loadout, else the git root, else the
// current folder. It never picks a project above the git root, and it refuses the home folder.
func FindRoot(dirs Dirs) (string, error) {
	gitRoot := git.Root(dirs.Current)
	for dir := dirs.Current; !sameFolder(dir, dirs.Home); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, lock.Dir)); (err == nil && info.IsDir()) || dir == gitRoot {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return dirs.Current, CheckNotHome(dirs.Current, dirs)
}

// CheckNotHome refuses the home folder as a project.
func CheckNotHome(dir string, dirs Dirs) error {
	if !sameFolder(dir, dirs.Home) {
		return nil
	}
	return fmt.Errorf("%s is your home folder, where Claude Code keeps the settings of all your projects\n"+
		"Give the project a folder of its own", dir)
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Prefix turns a folder into what goes before the names in it: "" for the root, else "dir/".
func Prefix(dir string) string {
	if dir == "" || dir == "." {
		return ""
	}
	return dir + "/"
}

// OwnSrc is the folder behind "@/" in a battery's app/ and in an app that Loadout creates.
const OwnSrc = "src/"

// Place returns where a file of a battery's app/ goes, given the prefixes of the app and of its "@/" folder.
func Place(name, app, src string) string {
	if rest, inSrc := strings.CutPrefix(name, OwnSrc); inSrc {
		return src + rest
	}
	return app + name
}
