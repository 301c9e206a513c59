// Package git runs the user's own git.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrMissing means that git is not on PATH.
var ErrMissing = errors.New("git is not installed, or not on PATH")

// Root returns the nearest folder, from dir upward, that holds a .git, or "".
func Root(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	// Set by a git hook, these would point at another repository.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_OBJECT_DIRECTORY"
	})
	return cmd
}

func run(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	cmd := command(ctx, dir, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return output(ctx, cmd)
}

func output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrMissing
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // a helper that git started may outlive it
		return out, fmt.Errorf("git: %s: %w", strings.TrimSpace(stderr.String()), err)
	}
	return out, nil
}

// look runs a command that only reads. It takes no lock, and starts no file monitor, which is a program that the repo could name.
func look(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return run(ctx, dir, "", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
}

// list splits the output of a command with -z. It ignores the error, since without git or a repo the list is empty.
func list(out []byte, _ error) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Ignored returns those of the paths that git ignores.
func Ignored(ctx context.Context, dir string, paths []string) map[string]bool {
	if len(paths) == 0 {
		return nil
	}
	// Without --no-index, git reads the index, which grows with the repo.
	return setOf(list(run(ctx, dir, strings.Join(paths, "\x00"), "check-ignore", "--no-index", "--stdin", "-z")))
}

// IgnoredBeforeInit is Ignored for a folder that is in no repository. Git needs one, so it gets an empty one elsewhere.
func IgnoredBeforeInit(ctx context.Context, dir string, paths []string) map[string]bool {
	empty, err := os.MkdirTemp("", "loadout-git-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(empty)
	_, _ = run(ctx, empty, "", "init", "--quiet", "--bare", "--template=") // without git, nothing is ignored
	return setOf(list(run(ctx, dir, strings.Join(paths, "\x00"), "--git-dir", empty, "--work-tree", ".", "check-ignore", "--no-index", "--stdin", "-z")))
}

// Unshared returns those of the files that no other clone has, because git ignores them and they were never added.
func Unshared(ctx context.Context, dir string, files []string) map[string]bool {
	// Reading the index takes longer the larger the repo, so ask first whether any of them is ignored at all.
	ignored := Ignored(ctx, dir, files)
	if len(ignored) == 0 {
		return nil
	}
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	return setOf(list(look(ctx, dir, slices.AppendSeq(args, maps.Keys(ignored))...)))
}

// Init makes dir a repository, on the user's default branch or else on main.
func Init(ctx context.Context, dir string) error {
	args := []string{"init", "--quiet"}
	if _, err := run(ctx, dir, "", "config", "init.defaultBranch"); err != nil {
		args = append([]string{"-c", "init.defaultBranch=main"}, args...)
	}
	_, err := run(ctx, dir, "", args...)
	return err
}

// HasIdentity reports whether the user has told git who they are. One that git
// would guess from the machine's name does not count.
func HasIdentity(ctx context.Context, dir string) bool {
	for _, who := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := run(ctx, dir, "", "-c", "user.useConfigOnly=true", "var", who); err != nil {
			return false
		}
	}
	return true
}

// Commit commits the given files and folders, except what git ignores.
func Commit(ctx context.Context, dir, message string, paths []string) error {
	ignored := Ignored(ctx, dir, paths)
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return ignored[name] })
	if _, err := run(ctx, dir, strings.Join(paths, "\x00"), "--literal-pathspecs", "add", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return err
	}
	_, err := run(ctx, dir, "", "commit", "--quiet", "--message", message)
	return err
}

// Branch returns the branch that a ref such as HEAD or refs/remotes/origin/HEAD names, or "".
func Branch(ctx context.Context, dir, ref string) string {
	out, _ := run(ctx, dir, "", "symbolic-ref", "--quiet", ref)
	name := strings.TrimPrefix(strings.TrimSpace(string(out)), "refs/heads/")
	return strings.TrimPrefix(name, strings.TrimSuffix(ref, "HEAD"))
}
