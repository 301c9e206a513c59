package guard

import (
	"os"
	"os/exec"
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
	question := exec.CommandContext(j.ctx, "uv", "lock", "--check", "--offline", "--no-python-downloads")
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
	// After any other failure, such as a broken manifest, the check itself stops before it writes.
	if answer, err := question.CombinedOutput(); err != nil &&
		(j.ctx.Err() != nil || policy.Word("*--locked*|*--check*|*offline*|*network*|*download*|*not installed*", strings.ToLower(string(answer)))) {
		j.stop(Verdict{Deny, "agent-lockfile", j.agent.Name + " cannot run `" + c.String() + "`, which could rewrite " + j.short(lockfile) +
			": it is not known to be up to date", "run `" + locked + "`, and report a lockfile that is out of date."}, lockfile)
	}
}
