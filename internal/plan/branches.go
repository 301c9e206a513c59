package plan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"loadout/internal/git"
	"loadout/internal/host"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// This file settles the conflicts that a git merge of two branches leaves in Loadout's files.

const branchesMergedNote = "its git conflict is settled, with the changes of both branches"

// gitConflict returns git's versions of a file that has conflict markers. Markers in
// a file that git has no conflict in are an example, or Loadout's own, and are left alone.
func (b *builder) gitConflict(f repofs.File) (c git.Conflict, found bool) {
	c, found = b.Repo.Merge.Conflicts[f.Path]
	return c, found && text.ConflictLine(text.Clean(f.Data)) > 0
}

// isAsGitLeftIt reports whether a file in conflict holds git's merge of the two branches, and no edit made since.
func (b *builder) isAsGitLeftIt(f repofs.File, c git.Conflict) bool {
	merged, _, err := git.Merge{Base: text.Clean(c.Base), Ours: text.Clean(c.Ours), Theirs: text.Clean(c.Theirs)}.Run(b.ctx)
	wantOurs, wantTheirs := merge.Sides(merged)
	ours, theirs := merge.Sides(text.Clean(f.Data))
	return err == nil && bytes.Equal(ours, wantOurs) && bytes.Equal(theirs, wantTheirs)
}

// mergeBranches returns a shared file's bytes, with a git conflict in it settled entry by entry.
func (b *builder) mergeBranches(name string, f repofs.File) ([]byte, error) {
	c, found := b.gitConflict(f)
	if !found {
		return f.Data, nil
	}
	branches := merge.Branches{Base: text.Clean(c.Base), Rank: map[string]int{}}
	branches.Ours, branches.Theirs = merge.Sides(text.Clean(f.Data))
	if len(b.old.Derived.Shared[name].Entries) > 0 {
		if b.isAsGitLeftIt(f, c) { // outside the markers, git may have mixed two versions of one entry
			branches.Ours, branches.Theirs = text.Clean(c.Ours), text.Clean(c.Theirs)
		}
		branches.Base = b.withoutDerived(name, branches.Base, true)
		branches.Ours, branches.Theirs = b.withoutDerived(name, branches.Ours, false), b.withoutDerived(name, branches.Theirs, false)
	}
	for i, r := range b.old.Records {
		for id := range r.Shared[name].Entries {
			if _, taken := branches.Rank[id]; !taken {
				branches.Rank[id] = i
			}
		}
	}
	merged, err := branches.Merge(b.ctx, name)
	if conflict, ok := errors.AsType[merge.BranchConflict](err); ok {
		return nil, fmt.Errorf("%s:%d: a git conflict is still open here, and both branches changed the same lines\n%s"+
			"Settle those, keep the batteries' entries of both sides, and run the command again",
			name, text.ConflictLine(text.Clean(f.Data)), conflict.Lines)
	} else if err != nil {
		return nil, fmt.Errorf("cannot settle the git conflict in %s: %w", name, err)
	}
	b.note(name, "", branchesMergedNote)
	return inStyleOf(f, merged), nil
}

// takeOurSide settles a git conflict in a managed file for our side, if the other branch
// only had the file rendered again. The new rendering brings that branch's change back.
func (b *builder) takeOurSide(old oldFile, f repofs.File) repofs.File {
	c, found := b.gitConflict(f)
	r := b.old.Record(old.battery)
	if !found || r == nil || r.Theirs == nil || text.Hash(c.Theirs) != r.Theirs.Files[old.path].Hash {
		return f
	}
	ours, theirs := merge.Sides(f.Data)
	// The user may have written on the other side of the markers since the merge.
	known := slices.Concat([]byte("\n"), text.Clean(c.Theirs), []byte("\n"), text.Clean(ours))
	for line := range bytes.Lines(text.Clean(theirs)) {
		if !bytes.Contains(known, append([]byte("\n"), line...)) {
			return f
		}
	}
	b.write(f, ours, true)
	b.note(f.Path, "", branchesMergedNote)
	f.Data = ours
	return f
}

// settleLockfile takes our side of a conflict in bun's lockfile. bun discards a lockfile that has
// markers, and would pick every version anew. The install then adds the other branch's packages.
// npm, pnpm and Yarn merge their own lockfiles.
func (b *builder) settleLockfile() error {
	if b.Repo.Manager() != host.Bun || len(b.Repo.Merge.Conflicts) == 0 {
		return nil
	}
	f, err := b.read(b.Repo.Lockfile())
	if c, found := b.gitConflict(f); found {
		b.write(f, c.Ours, false) // all of it, since the parts that git merged may depend on what is between the markers
	}
	return err
}
