// Package project holds the use cases, and runs each through the one pipeline:
// host, resolve, render, plan, clients, review, apply. A front end gets a Draft, shows it, and applies it.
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
	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/internal/repofs"
)

// Env is what the use cases know of the world outside the project.
type Env struct {
	Dir     string // where the command runs, as an absolute path
	Home    string
	Catalog *catalog.Catalog
	// Tell shows the user a line of progress.
	Tell func(message string)
}

// Dirs returns the folders that the search for a project starts from.
func (e Env) Dirs() host.Dirs { return host.Dirs{Current: e.Dir, Home: e.Home} }

// Project is a folder that a command works on. Other runs are kept out of it until Close.
type Project struct {
	Root string
	Repo *host.Repo

	env     Env
	session *apply.Session // nil while the folder does not exist
}

// Open returns the project that env.Dir is in.
func Open(ctx context.Context, env Env) (*Project, error) { return open(ctx, env, host.Read) }

func open(ctx context.Context, env Env, read func(context.Context, string, host.Dirs, *catalog.Catalog) (*host.Repo, error)) (*Project, error) {
	root, err := host.FindRoot(env.Dirs())
	if err != nil {
		return nil, err
	}
	p := &Project{Root: root, env: env}
	if err = p.lock(ctx); err == nil {
		p.Repo, err = read(ctx, root, env.Dirs(), env.Catalog)
	}
	return p.closeOn(err)
}

// New returns the place for a new project. dir may exist, and may hold other files.
func New(ctx context.Context, env Env, dir string) (*Project, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(env.Dir, dir)
	}
	p := &Project{Root: repofs.Real(filepath.Clean(dir)), env: env}
	info, err := os.Lstat(p.Root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err != nil:
		err = fmt.Errorf("cannot create a project there: %w\nChoose another folder", err)
	case !info.IsDir():
		err = fmt.Errorf("%s exists and is not a folder\nChoose another folder", p.Root)
	default:
		if err = host.CheckNotHome(p.Root, env.Dirs()); err == nil {
			err = p.lock(ctx)
		}
	}
	if err == nil {
		p.Repo, err = host.ReadNew(ctx, p.Root, env.Dirs())
	}
	if err == nil && p.Repo.Lock.Project != nil {
		err = fmt.Errorf("%s is a Loadout project already\nUse `loadout add` there, or choose another folder", p.Root)
	}
	return p.closeOn(err)
}

// lock keeps other runs out of the folder, and undoes what a killed run left half done.
func (p *Project) lock(ctx context.Context) (err error) {
	if p.session, err = apply.Open(ctx, p.Root, p.tellWaiting); err != nil {
		return err
	}
	recovery, err := p.session.Recover()
	if recovery.RolledBack && err == nil {
		p.env.Tell("An earlier run did not finish; its changes are rolled back.")
	}
	if len(recovery.Kept) > 0 {
		p.env.Tell("Edited since, and left as they are: " + strings.Join(recovery.Kept, ", "))
	}
	return err
}

func (p *Project) tellWaiting() { p.env.Tell("Waiting for another Loadout run in this folder…") }

func (p *Project) closeOn(err error) (*Project, error) {
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Close lets other runs into the folder.
func (p *Project) Close() error {
	if p.session == nil {
		return nil
	}
	return p.session.Close()
}

// Resolver returns the resolver for this repo. A front end uses it to ask about a selection before it calls Draft.
func (p *Project) Resolver() resolve.Resolver {
	return resolve.Resolver{Catalog: p.env.Catalog, Repo: p.Repo}
}
