package guard

import (
	"loadout/internal/git"
	"loadout/internal/guard/shell"
)

// Short returns a real path as policies write it: from the repo's root, from "~", or absolute.
func (g *Guard) Short(name string) string { return g.short(name) }

// permission returns the verdict of the call's Permissions on reading or writing a file.
func (j *judgement) permission(kind Kind, full string) Verdict {
	if j.call.Permissions == nil {
		return Verdict{}
	}
	return j.call.Permissions(kind, j.short(j.locate(full, j.root)))
}

// permitCommands applies the call's Permissions to the commands as they are typed, which is how the rules are written.
func (j *judgement) permitCommands(source string) {
	if j.call.Permissions == nil {
		return
	}
	for _, command := range shell.AsTyped(source) {
		if v := j.call.Permissions(Run, command); v.Decision != Pass {
			j.stop(v, "")
		}
	}
}

// searchesSecrets stops a search tool that would show a line of a secret file below a folder.
// The tools search hidden files, and skip those that git ignores unless a glob or a switch selects them.
func (j *judgement) searchesSecrets(folder string) {
	c := &shell.Command{Name: "rg", Dir: j.call.Dir}
	for _, word := range []string{"-uu", "-i", "-C", "1", "-e", j.call.Query} {
		c.Args = append(c.Args, shell.Literal(word))
	}
	for _, glob := range j.call.Globs {
		c.Args = append(c.Args, shell.Literal("-g"), shell.Literal(glob))
	}
	secret := j.searchedSecret(c, shell.Parse(c.Args, "-C -e -g"), []shell.Value{shell.Literal(folder)})
	if secret != "" && (j.call.Globs != nil || j.call.NoIgnore || !git.Ignored(j.ctx, j.root, []string{secret})[secret]) {
		j.reveals(secret)
	}
}
