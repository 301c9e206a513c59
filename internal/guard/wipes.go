package guard

import (
	"os"

	"loadout/internal/guard/shell"
)

// wipes finds the files that a program deletes or overwrites whole. copies does so for cp and mv.
func (j *judgement) wipes(c *shell.Command) {
	switch o := shell.Parse(c.Args, "-s --size"); {
	case c.Remote:
	case c.Is("test", "["): // as in `test -f .env || cp .env.example .env`
		for _, arg := range c.Args {
			j.spared[j.short(shell.Resolve(c.Dir, arg.Text))] = true
		}
	case c.Is("rm", "grm", "unlink", "shred", "truncate", "rimraf"), c.Is("tee") && !o.Has("-a", "--append"):
		for _, target := range o.Operands {
			j.Wipe(target, c.Dir)
		}
	}
}

// Wipe is part of shell.Observer. It stops the loss of a secret file, which git cannot bring back.
func (j *judgement) Wipe(target shell.Value, dir string) {
	for _, full := range j.expand(target, dir) {
		if !j.isSecret(full) {
			continue
		}
		name := j.locate(full, dir)
		_, inside := j.inRepo(name)
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || (!inside && j.isScratch(name)) {
			continue
		}
		if !j.spared[j.short(full)] && !j.spared[j.short(name)] {
			j.stop(Verdict{Ask, "secret-lost", "this wipes out " + j.short(name) + ", whose keys may be stored nowhere else",
				"append the lines that are missing with >>, or copy the file aside first."}, name)
		}
	}
}
