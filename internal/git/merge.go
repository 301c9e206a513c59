package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// Merge is one three-way text merge.
type Merge struct {
	Base, Ours, Theirs     []byte
	OursLabel, TheirsLabel string
	// Favour is "ours" or "theirs" to settle conflicts that way. Otherwise they get markers.
	Favour string
}

// Run merges with `git merge-file`.
func (m Merge) Run(ctx context.Context) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "loadout-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	for name, data := range map[string][]byte{"base": m.Base, "ours": m.Ours, "theirs": m.Theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, false, err
		}
	}
	args := []string{"merge-file", "--stdout", "-L", m.OursLabel, "-L", "base", "-L", m.TheirsLabel}
	if m.Favour == "ours" || m.Favour == "theirs" {
		args = append(args, "--"+m.Favour)
	}
	merged, err = run(ctx, dir, "", append(args, "ours", "base", "theirs")...)
	// An exit code of 1 to 127 counts the conflicts.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return merged, false, nil
	}
	return merged, err == nil, err
}

// Unmerged reports whether a merge, a rebase or the like has left the file in conflict.
// versions are the one that both sides started from, ours and theirs; one that does not exist is empty.
func Unmerged(ctx context.Context, dir, name string) (versions [3][]byte, unmerged bool) {
	if stages, err := run(ctx, dir, "", "--literal-pathspecs", "ls-files", "--unmerged", "--", name); err != nil || len(stages) == 0 {
		return versions, false
	}
	for i, stage := range []string{":1:./", ":2:./", ":3:./"} {
		versions[i], _ = run(ctx, dir, "", "cat-file", "blob", stage+name)
	}
	return versions, true
}
