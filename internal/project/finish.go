package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/claude"
	"loadout/internal/git"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/pm"
	"loadout/internal/repopath"
)

// Step is a command that makes a written draft ready to run.
type Step struct {
	Command string // as the user would type it at the root
	Run     func(ctx context.Context, out io.Writer) error
}

// Steps returns the install and the setup, where the draft calls for them.
// A script that a repo had before Loadout came is never one of them.
func (p *Project) Steps(d *Draft) []Step {
	manager, dir := d.site.manager, filepath.Join(p.Root, filepath.FromSlash(d.site.installIn))
	setup := slices.ContainsFunc(d.Records, func(r *lock.Record) bool { return r.Commands["setup"] != "" }) &&
		slices.ContainsFunc(d.Plan.Changes, changesApp)
	install := slices.ContainsFunc(d.Plan.Changes, func(c plan.Change) bool { return path.Base(c.Path) == "package.json" && !c.Delete })
	var steps []Step
	if manager == "" && d.site.ours() && d.Facts.Commands["install"] != "" && slices.ContainsFunc(d.Plan.Changes, changesApp) {
		steps = append(steps, p.Script(d, "install"))
	}
	if manager != "" && (install || (setup && !exists(filepath.Join(dir, "node_modules")))) {
		run := manager.Install
		if d.site.ours() {
			run = manager.InstallOwn
		}
		steps = append(steps, Step{manager.Command(d.site.installIn, "install"),
			func(ctx context.Context, out io.Writer) error { return run(ctx, dir, out) }})
	}
	if setup {
		steps = append(steps, p.Script(d, "setup"))
	}
	return steps
}

// Script returns the step that runs one of the stack's commands, such as setup or test.
func (p *Project) Script(d *Draft, name string) Step {
	line := d.Facts.Commands[name]
	return Step{line, func(ctx context.Context, out io.Writer) error {
		if d.site.manager == "" {
			return pm.RunLine(ctx, p.Root, out, line)
		}
		return d.site.manager.RunScript(ctx, p.Root, out, name)
	}}
}

// changesApp reports whether a change is to more than the layer and the lock.
func changesApp(c plan.Change) bool {
	return !c.IsLock() && path.Ext(c.Path) != ".md" && c.Path != claude.MCPFile && !strings.HasPrefix(c.Path, ".git") && !repopath.Under(c.Path, claude.Dir)
}

// FirstCommit is the git history that a new project starts with.
type FirstCommit struct {
	root    string
	paths   []string
	outputs []string // that the install and the setup may write
	// mixed lists the files that also hold what the user had, and so are not committed.
	mixed []string
}

// PrepareCommit notes which paths will be ours alone. Call it before the install.
func (p *Project) PrepareCommit(d *Draft) FirstCommit {
	c := FirstCommit{root: p.Root}
	for _, change := range d.Plan.Changes {
		if change.Existed {
			c.mixed = append(c.mixed, change.Path)
		} else {
			c.paths = append(c.paths, change.Path)
		}
	}
	outputs := d.site.manager.Lockfiles()
	for _, m := range d.members {
		outputs = append(outputs, m.Battery.App.Outputs...)
	}
	c.outputs = slices.DeleteFunc(outputs, c.exists)
	return c
}

func (c FirstCommit) exists(name string) bool { return exists(filepath.Join(c.root, name)) }

// Make runs git init and commits, as far as it may, and says what it did.
func (c FirstCommit) Make(ctx context.Context) (string, error) {
	if git.Root(c.root) != "" {
		return "The folder is in a git repository already, so nothing was committed.", nil
	}
	if err := git.Init(ctx, c.root); errors.Is(err, git.ErrMissing) {
		return "git is not installed, so there is no repository yet.", nil
	} else if err != nil {
		return "", fmt.Errorf("the project is written, but git init failed: %w", err)
	}
	if !git.HasIdentity(ctx, c.root) {
		return "Made a git repository. For a first commit, set git's user.name and user.email.", nil
	}
	written := slices.DeleteFunc(slices.Clone(c.outputs), func(name string) bool { return !c.exists(name) })
	if err := git.Commit(ctx, c.root, "Create the project with Loadout", slices.Concat(c.paths, written)); err != nil {
		return "", fmt.Errorf("the project is written, but its first commit failed: %w\nCommit it yourself with git commit", err)
	}
	if len(c.mixed) > 0 {
		return "Made a git repository and its first commit, without the files that hold lines of yours: " + strings.Join(c.mixed, ", "), nil
	}
	return "Made a git repository and its first commit.", nil
}
