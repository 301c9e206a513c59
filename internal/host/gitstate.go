package host

import (
	"context"
	"maps"
	"path"
	"slices"

	"loadout/internal/git"
	"loadout/internal/lock"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// Merge is a git merge, rebase or cherry-pick that has left conflicts in files of Loadout's.
type Merge struct {
	Conflicts map[string]git.Conflict // by path
	// Branches has the battery records of each commit that is being merged.
	Branches [][]*lock.Record
}

// readCheckout asks git for the files that a sparse checkout omits, and for links that are checked out as text.
func (r *Repo) readCheckout(ctx context.Context) error {
	if r.GitRoot == "" {
		return nil
	}
	r.Files.SetCheckout(git.ReadCheckout(ctx, r.GitRoot, r.Root))
	for _, name := range slices.Sorted(maps.Keys(r.Files.Checkout.Omitted)) {
		// Without the lock, every battery would seem not to be installed.
		if repofs.Under(name, lock.Dir) || !r.Files.OnDisk() {
			if _, err := r.Files.Locate(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// readMerge asks git only once a file has conflict markers, since git reads its whole index to answer.
func (r *Repo) readMerge(ctx context.Context) {
	if r.GitRoot == "" || !r.hasConflictMarkers() {
		return
	}
	r.Merge.Conflicts = git.Conflicts(ctx, r.Root)
	for _, files := range git.MergedCommits(ctx, r.Root, lock.Dir+"/*.json") {
		if state, err := lock.Read(files); err == nil {
			r.Merge.Branches = append(r.Merge.Branches, state.Records)
		}
	}
}

// hasConflictMarkers looks in the files that two branches' batteries can both change.
func (r *Repo) hasConflictMarkers() bool {
	names := map[string]bool{r.Lockfile(): true}
	if r.Lock.Derived.Theirs != nil {
		return true
	}
	for name := range r.Lock.Derived.Shared {
		names[name] = true
	}
	for _, record := range r.Lock.Records {
		if record.Theirs != nil {
			return true
		}
		for name := range record.Shared {
			names[name] = true
		}
		for _, slot := range record.Defines {
			names[slot.File] = true
		}
	}
	for name := range names {
		if data, _ := r.Files.ReadFile(name); text.ConflictLine(data) > 0 { // planning reports a file that cannot be read
			return true
		}
	}
	return false
}

// Lockfile returns the path of the package manager's lockfile.
func (r *Repo) Lockfile() string { return path.Join(r.InstallDir, r.Manager().Lockfiles()[0]) }

// Ignored returns those of the paths that git ignores, each as it is with links followed.
func (r *Repo) Ignored(ctx context.Context, paths []string) map[string]bool {
	if r.GitRoot == "" {
		return nil
	}
	return git.Ignored(ctx, r.Root, r.forGit(paths))
}

// Unshared returns the paths that a teammate's clone lacks: those that git ignores and does not track.
// In a folder that is not a git repo yet, its .gitignore decides.
func (r *Repo) Unshared(ctx context.Context, paths []string) map[string]bool {
	switch {
	case r.GitRoot != "":
		return git.Unshared(ctx, r.Root, r.forGit(paths))
	case r.Files.Has(".gitignore"):
		return git.IgnoredBeforeInit(ctx, r.Root, r.forGit(paths))
	}
	return nil
}

// forGit returns the paths with links followed, or none if the files are not on disk.
func (r *Repo) forGit(paths []string) (targets []string) {
	if !r.Files.OnDisk() {
		return nil
	}
	for _, name := range paths {
		if target, err := r.Files.Resolve(name); err == nil && repofs.Check(target) == nil { // planning refuses the others
			targets = append(targets, target)
		}
	}
	return targets
}
