package guard

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"loadout/internal/git"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/quote"
)

// keepsLockfile denies a check that would first bring its lockfile up to date.
// Only the package manager can tell, since a changed feature or marker is enough.
func (j *judgement) keepsLockfile(c *shell.Command) {
	lockfile := j.tasks.RefreshedLockfile(c)
	if lockfile == "" || j.verdict.Decision == Deny || j.askedIn[c.Name+c.Dir] {
		return
	}
	j.askedIn[c.Name+c.Dir] = true
	isCurrent, locked := j.uvLockIsCurrent, "export UV_NO_SYNC=1; "+j.call.Command
	if c.Is("cargo") {
		words := append([]string{"cargo"}, shell.Texts(c.Args)...)
		words = slices.Insert(words, slices.Index(append(words, "--"), "--"), "--locked")
		for i := range words {
			words[i] = quote.Word(words[i])
		}
		isCurrent, locked = j.cargoLockIsCurrent, "cd "+quote.Word(c.Dir)+" && "+strings.Join(words, " ")
	}
	if !isCurrent(c.Dir, lockfile) {
		j.stop(Verdict{Deny, "agent-lockfile", j.agent.Name + " cannot run `" + c.String() + "`, which could rewrite " + j.short(lockfile) +
			": it is not known to be up to date", "run `" + locked + "`, and report a lockfile that is out of date."}, lockfile)
	}
}

// cargoLockIsCurrent asks from outside the repo, since the config and the toolchain file that Cargo finds there can name programs.
func (j *judgement) cargoLockIsCurrent(dir, _ string) bool {
	var manifest string
	for ; within(dir, j.root) && dir != path.Dir(dir); dir = path.Dir(dir) {
		if strings.Contains(readSmall(dir+"/.cargo/config.toml")+readSmall(dir+"/.cargo/config"), "patch") { // that would change the answer
			return false
		}
		if manifest == "" && exists(dir+"/Cargo.toml") {
			manifest = dir + "/Cargo.toml"
		}
	}
	return j.confirms("/", "cargo", "update", "--workspace", "--locked", "--offline", "--manifest-path", manifest)
}

// uvLockIsCurrent asks in a copy of the manifests. In the repo, uv would start its .venv and the build code of its packages.
func (j *judgement) uvLockIsCurrent(dir, lockfile string) bool {
	scratch, err := os.MkdirTemp("", "loadout-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(scratch)
	files, _ := git.Files(j.ctx, j.root) // without git, a workspace's members are missing, and uv says no
	lockfile = strings.TrimPrefix(lockfile, j.root+"/")
	for _, name := range append(files, lockfile, path.Join(path.Dir(lockfile), "pyproject.toml")) {
		if policy.Word("pyproject.toml|uv.toml|uv.lock", path.Base(name)) {
			if data, readErr := os.ReadFile(path.Join(j.root, name)); readErr == nil {
				err = errors.Join(err, os.MkdirAll(path.Join(scratch, path.Dir(name)), 0o700), os.WriteFile(path.Join(scratch, name), data, 0o600))
			}
		}
	}
	dir = scratch + strings.TrimPrefix(dir, j.root)
	return errors.Join(err, os.MkdirAll(dir, 0o700)) == nil &&
		j.confirms(dir, "uv", "lock", "--check", "--offline", "--no-cache", "--no-python-downloads", "--no-build")
}

// confirms reports whether a program succeeds, or is not installed, so that the check cannot start it either.
// It also looks where the installers put it: the agent's shell reads the user's profile, and so may have more on PATH than a hook.
func (j *judgement) confirms(dir, program string, args ...string) bool {
	for _, name := range []string{program, j.home + "/.cargo/bin/" + program, j.home + "/.local/bin/" + program} {
		if found, err := exec.LookPath(name); err == nil {
			question := exec.CommandContext(j.ctx, found, args...)
			question.Dir, question.Env = dir, append(os.Environ(), "RUSTUP_AUTO_INSTALL=0")
			return question.Run() == nil
		}
	}
	return true
}
