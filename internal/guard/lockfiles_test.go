package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/git"
)

// standIns puts two scripts on PATH, as cargo and uv.
func standIns(t *testing.T, cargo, uv string) {
	bin := testrepo.Dir(t, map[string]string{"cargo": "#!/bin/sh\n" + cargo, "uv": "#!/bin/sh\n" + uv})
	for _, name := range []string{"cargo", "uv"} {
		testrepo.Must(t, os.Chmod(filepath.Join(bin, name), 0o700))
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestAReviewersCheckLeavesAnOutdatedLockfileAlone(t *testing.T) {
	standIns(t, `grep -q current "${6%.toml}.lock"`, "grep -q current uv.lock")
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

func TestAPackageManagerThatOnlyTheUsersProfileFindsIsAskedToo(t *testing.T) {
	repo := added(t, map[string]string{"Cargo.toml": "", "Cargo.lock": "old"}, "core")
	home := testrepo.Dir(t, map[string]string{".cargo/bin/cargo": "#!/bin/sh\nexit 1"})
	testrepo.Must(t, os.Chmod(filepath.Join(home, ".cargo/bin/cargo"), 0o700))
	t.Setenv("HOME", home)
	t.Setenv("PATH", t.TempDir())
	if v := open(repo).Judge(t.Context(), as("pr-reviewer", bash("cargo check"))); v.Rule != "agent-lockfile" {
		t.Errorf("%+v", v)
	}
}

// The stand-ins call the lockfile current, and leave a mark if they are where a real one would find a program of the repo's.
func TestThePackageManagerIsAskedWhereItCannotRunTheReposCode(t *testing.T) {
	standIns(t, "if [ -e .cargo ]; then : >mark; fi; [ -f \"$6\" ]",
		"if [ -e .venv ] || [ -e new/build.py ]; then : >mark; fi; [ -f new/pyproject.toml ] && [ -f uv.lock ]")
	repo := added(t, map[string]string{
		"Cargo.toml": "", "Cargo.lock": "", ".cargo/config.toml": "build.rustc-wrapper = './wrap'", "src/lib.rs": "",
		"pyproject.toml": "[project]", "uv.lock": "", ".venv/bin/python": "", "new/pyproject.toml": "", "new/build.py": "", "Makefile": "lint:\n\tuv run ruff check\n",
	}, "core")
	testrepo.Must(t, git.Init(t.Context(), repo))
	for _, line := range []string{"cargo check", "cd src && cargo test", "make lint"} {
		v := open(repo).Judge(t.Context(), as("pr-reviewer", bash(line)))
		if _, err := os.Stat(filepath.Join(repo, "mark")); v.Rule != "" || err == nil {
			t.Errorf("%s: %+v, and looking for the mark gives %v", line, v, err)
		}
	}
	testrepo.Write(t, repo, map[string]string{".cargo/config.toml": "[patch.crates-io]\nserde.path = '../serde'"})
	if v := open(repo).Judge(t.Context(), as("pr-reviewer", bash("cd src && cargo test"))); v.Rule != "agent-lockfile" {
		t.Errorf("with a patch that Cargo was not shown: %+v", v)
	}
}
