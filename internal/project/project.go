// Package project holds the use cases. Each makes a selection, runs it through
// the one pipeline, and returns a draft that a front end can show and apply.
package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"loadout/internal/apply"
	"loadout/internal/catalog"
	"loadout/internal/git"
	"loadout/internal/lock"
	"loadout/internal/render"
	"loadout/internal/repopath"
)

// Env is what the use cases know of the world outside the project.
type Env struct {
	Dir     string // where the command runs, as an absolute path
	Home    string
	Catalog *catalog.Catalog
	// Tell passes on a line of progress.
	Tell func(message string)
}

// Project is a folder that a command works on. It is locked until Close.
type Project struct {
	Root  string
	State lock.State

	env      Env
	disk     fs.FS          // nil while the folder does not exist
	session  *apply.Session // likewise
	renderer *render.Renderer
}

// Open returns the project that env.Dir is in.
func Open(ctx context.Context, env Env) (*Project, error) {
	root := FindRoot(env)
	if isHome(env, root) {
		return nil, errHome(root)
	}
	return open(ctx, env, root)
}

// FindRoot returns the nearest folder upward with .loadout, else the git root,
// else env.Dir. The search never settles on the home folder, and does not
// leave a git repo for a project that the repo happens to lie in.
func FindRoot(env Env) string {
	repo := git.Root(env.Dir)
	for dir := env.Dir; !isHome(env, dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, lock.Dir)); (err == nil && info.IsDir()) || dir == repo {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return env.Dir
}

func isHome(env Env, dir string) bool {
	home, homeErr := os.Stat(env.Home)
	info, err := os.Stat(dir)
	return homeErr == nil && err == nil && os.SameFile(home, info)
}

func errHome(dir string) error {
	return fmt.Errorf("%s is your home folder, where .claude holds the settings of all your projects\nUse a folder of the project's own", dir)
}

// open locks an existing folder, undoes what a killed run left, and reads the lock.
func open(ctx context.Context, env Env, root string) (*Project, error) {
	p := &Project{Root: root, env: env, disk: repopath.Dir(root), renderer: render.New()}
	var err error
	if p.session, err = apply.Open(ctx, root, p.tellWaiting); err != nil {
		return nil, err
	}
	recovery, err := p.session.Recover()
	if recovery.RolledBack && err == nil {
		env.Tell("An earlier run did not finish; its changes are rolled back.")
	}
	if len(recovery.Kept) > 0 {
		env.Tell("Edited since, and left as they are: " + strings.Join(recovery.Kept, ", "))
	}
	if err == nil {
		p.State, err = lock.Read(p.disk)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Project) tellWaiting() { p.env.Tell("Waiting for another Loadout run in this folder…") }

// Close releases the project's lock.
func (p *Project) Close() error {
	if p.session == nil {
		return nil
	}
	return p.session.Close()
}

// Stage gets a draft that will most likely be applied ready, and changes nothing.
func (p *Project) Stage(d *Draft) {
	if p.session != nil && len(d.Plan.Conflicts) == 0 {
		p.session.Stage(d.Plan)
	}
}

// Apply writes a draft. One with an open conflict is refused.
func (p *Project) Apply(ctx context.Context, d *Draft) error {
	switch {
	case len(d.Plan.Conflicts) > 0:
		return ErrConflict
	case p.session == nil:
		return apply.Create(ctx, p.Root, d.Plan, p.tellWaiting)
	}
	return p.session.Apply(ctx, d.Plan)
}

// ErrConflict means that the user and a battery changed the same lines.
var ErrConflict = errors.New("your edits conflict with the new version, so nothing was written\n" +
	"Run it again with --conflict ours to keep yours, --conflict theirs to take the battery's,\n" +
	"or --conflict markers to settle them by hand (not in JSON, env files or frontmatter)")
