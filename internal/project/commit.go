package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/git"
)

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
