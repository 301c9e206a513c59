package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/quote"
)

// keepsLockfile denies a check that would first bring its lockfile up to date.
// Only the package manager can tell, since a changed feature or marker is enough. It is asked offline, in a form that writes nothing.
func (j *judgement) keepsLockfile(c *shell.Command) {
	lockfile := j.tasks.RefreshedLockfile(c)
	if lockfile == "" || j.verdict.Decision == Deny || j.lockfiles[lockfile] {
		return
	}
	j.lockfiles[lockfile] = true
	question := exec.CommandContext(j.ctx, "uv", "lock", "--check", "--offline", "--no-python-downloads", "--no-build")
	locked := "export UV_NO_SYNC=1; " + j.call.Command
	if c.Is("cargo") {
		question = exec.CommandContext(j.ctx, "cargo", "update", "--workspace", "--locked", "--offline")
		words := append([]string{"cargo"}, shell.Texts(c.Args)...)
		words = slices.Insert(words, slices.Index(append(words, "--"), "--"), "--locked")
		for i := range words {
			words[i] = quote.Word(words[i])
		}
		locked = "cd " + quote.Word(c.Dir) + " && " + strings.Join(words, " ")
	}
	question.Dir, question.Env = c.Dir, append(os.Environ(), "RUSTUP_AUTO_INSTALL=0")
	if (!c.Is("cargo") && uvWouldBuild(lockfile)) || j.mayBeOutdated(question) {
		j.stop(Verdict{Deny, "agent-lockfile", j.agent.Name + " cannot run `" + c.String() + "`, which could rewrite " + j.short(lockfile) +
			": it is not known to be up to date", "run `" + locked + "`, and report a lockfile that is out of date."}, lockfile)
	}
}

// mayBeOutdated asks the package manager. After any other failure, such as a broken manifest, the check itself stops before it writes.
func (j *judgement) mayBeOutdated(question *exec.Cmd) bool {
	answer, err := question.CombinedOutput()
	return err != nil && (j.ctx.Err() != nil ||
		policy.Word("*--locked*|*--check*|*offline*|*network*|*download*|*not installed*|*build*", strings.ToLower(string(answer))))
}

// uvWouldBuild reports whether one of the repo's packages leaves its metadata to a build backend.
// To answer a question, uv would then run that code, even with --no-build, and the code can write.
func uvWouldBuild(lockfile string) bool {
	lock, _ := os.ReadFile(lockfile) // uv reports one that cannot be read
	for line := range strings.Lines(string(lock)) {
		kind, rest, _ := strings.Cut(line, ` = "`)
		if !slices.Contains([]string{"source = { editable", "source = { directory", "source = { virtual"}, kind) {
			continue
		}
		folder, _, _ := strings.Cut(rest, `"`)
		manifest, _ := os.ReadFile(filepath.Join(filepath.Dir(lockfile), folder, "pyproject.toml")) // without one, setup.py is run
		compact := "\n" + strings.NewReplacer(" ", "", "\t", "").Replace(string(manifest))
		if !strings.Contains(compact, "[project]") || strings.Contains(compact, "\ndynamic=") {
			return true
		}
	}
	return false
}
