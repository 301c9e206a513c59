package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// The stand-ins answer in the words of cargo and uv, by what the lockfile says.
func TestAReviewersCheckLeavesAnOutdatedLockfileAlone(t *testing.T) {
	bin := testrepo.Dir(t, map[string]string{
		"cargo": "#!/bin/sh\ngrep -q current Cargo.lock || { echo 'error: cannot update the lock file because --locked was passed' >&2; exit 101; }\n",
		"uv":    "#!/bin/sh\ngrep -q current uv.lock || { echo 'The lockfile needs to be updated, but `--check` was provided' >&2; exit 1; }\n",
	})
	for _, name := range []string{"cargo", "uv"} {
		testrepo.Must(t, os.Chmod(filepath.Join(bin, name), 0o700))
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	repo := added(t, map[string]string{
		"Cargo.toml": "", "pyproject.toml": "", "Makefile": "lint:\n\tuv run ruff check\nclippy:\n\tcargo clippy -- -D warnings\n",
	}, "core")
	for line, locked := range map[string]string{
		"cargo check": "cargo check --locked", "make clippy": "cargo clippy --locked -- -D warnings", "make lint": "export UV_NO_SYNC=1; make lint",
	} {
		testrepo.Write(t, repo, map[string]string{"Cargo.lock": "current", "uv.lock": "current"})
		if v := open(repo).Judge(t.Context(), as("pr-reviewer", bash(line))); v.Rule != "" {
			t.Errorf("%s with a current lockfile: %s", line, v.Message())
		}
		testrepo.Write(t, repo, map[string]string{"Cargo.lock": "old", "uv.lock": "old"})
		v := open(repo).Judge(t.Context(), as("pr-reviewer", bash(line)))
		if v.Rule != "agent-lockfile" || !strings.Contains(v.Instead, locked+"`") {
			t.Fatalf("%s with an old lockfile: %+v", line, v)
		}
		if second := open(repo).Judge(t.Context(), as("pr-reviewer", bash(strings.Split(v.Instead, "`")[1]))); second.Rule != "" {
			t.Errorf("what %s offers: %s", line, second.Message())
		}
	}
}

func TestUvIsNotAskedWhereItWouldRunTheReposCode(t *testing.T) {
	bin := testrepo.Dir(t, map[string]string{"uv": "#!/bin/sh\n: >asked\n"})
	testrepo.Must(t, os.Chmod(filepath.Join(bin, "uv"), 0o700))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for manifest, builds := range map[string]bool{"[project]\nname = 'a'\n": false, "[project]\ndynamic = ['dependencies']\n": true, "": true} {
		repo := added(t, map[string]string{
			"pyproject.toml": manifest, "uv.lock": "[[package]]\nsource = { editable = \".\" }\n", "Makefile": "lint:\n\tuv run ruff check\n",
		}, "core")
		v := open(repo).Judge(t.Context(), as("pr-reviewer", bash("make lint")))
		if _, err := os.Stat(filepath.Join(repo, "asked")); (v.Rule == "agent-lockfile") != builds || (err == nil) == builds {
			t.Errorf("%q: rule %q, and looking for uv's mark gives %v", manifest, v.Rule, err)
		}
	}
}
