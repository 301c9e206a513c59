package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// A value's Secret is a file's path, a variable such as $TOKEN, or a command's output such as $(gh auth token).
const allVariables = "$(env)"

// isSecret reports whether a path is one that the policy lists as holding secrets.
func (j *judgement) isSecret(name string) bool {
	short := j.short(name)
	return policy.Paths(j.Policy.Secrets.Files, strings.ToLower(short)) && !strings.Contains(short, "node_modules/")
}

// secretAmong returns the first secret file that the words name, by its own name or through a link.
func (j *judgement) secretAmong(words []shell.Value, dir string) string {
	for _, word := range words {
		if word.Secret != "" && strings.HasPrefix(word.Text, "/dev/fd/") {
			return word.Secret
		}
		paths := j.expand(word, dir)
		if pattern := path.Base(word.Text); word.Glob && strings.Contains(pattern, "env") {
			// The files may be deeper down, or not made yet.
			for _, usual := range []string{".env", ".env.local"} {
				if matches, _ := path.Match(pattern, usual); matches && (pattern[0] == '.' || word.AnyDepth) {
					paths = append(paths, path.Join(path.Dir(paths[0]), usual))
				}
			}
		}
		for i, name := range paths {
			if copied := j.written[name].Secret; copied != "" {
				return copied
			}
			if (i > 0 || !word.Glob || len(paths) == 1) && (j.holdsSecrets(name) || j.linksToSecrets(name) || j.permission(Read, name).Decision != Pass) {
				return j.short(j.locate(path.Dir(name), dir) + "/" + path.Base(name))
			}
		}
	}
	return ""
}

func (j *judgement) linksToSecrets(name string) bool {
	target := j.locate(name, j.root)
	return target != name && j.holdsSecrets(target)
}

// reveals stops a call that would put a secret into the conversation.
func (j *judgement) reveals(secret string) {
	switch {
	case secret == "":
	case secret == allVariables:
		j.stop(Verdict{Ask, "secret-variable", "this would print every environment variable, secrets included",
			"print the one that you need with `printenv NAME`, or list the names with `env | cut -d= -f1`."}, "")
	case strings.HasPrefix(secret, "$("):
		j.stop(Verdict{Ask, "secret-variable", "`" + strings.Trim(secret, "$()") + "` would print a secret",
			`hand it to the program that needs it without showing it, as in NAME="$(…)" program.`}, "")
	case secret[0] == '$':
		j.stop(Verdict{Ask, "secret-variable", "this would print " + secret + ", which holds a secret",
			`check that it is set, without showing it: test -n "` + secret + `".`}, "")
	case !j.holdsSecrets(j.locate(j.absolute(secret), j.root)) && j.permission(Read, j.absolute(secret)).Decision != Pass:
		j.stop(j.permission(Read, j.absolute(secret)), j.absolute(secret))
	default:
		decision := Deny
		if j.guessed[secret] {
			decision = Ask
		}
		j.stop(Verdict{decision, "secret-file", "this would show what is in " + secret + ", which holds secrets",
			"read .env.example for the names, list them with `cut -d= -f1`, or source the file without printing it."}, j.absolute(secret))
	}
}

// absolute returns the full path for one that short has shortened.
func (j *judgement) absolute(short string) string {
	if rest, inHome := strings.CutPrefix(short, "~"); inHome {
		return j.home + rest
	}
	return shell.Resolve(j.root, short)
}

// readOrSearch judges one of the paths that a client's own tool reads or searches.
func (j *judgement) readOrSearch(name string) {
	if j.limitRead(name); j.call.NamesOnly {
		return
	}
	j.readTool(shell.Literal(name))
	for _, glob := range j.call.Globs {
		if glob = path.Base(glob); strings.Trim(glob, "*.") != "" && glob[0] != '!' {
			j.readTool(shell.Value{Text: name + "/" + glob, Glob: true, AnyDepth: true})
		}
	}
	if j.call.Kind == Search && j.call.Permissions != nil {
		j.searchesSecrets(name)
	}
}

func (j *judgement) readTool(name shell.Value) {
	if rest, inHome := strings.CutPrefix(name.Text, "~/"); inHome {
		name.Text = j.home + "/" + rest
	}
	j.reveals(j.secretAmong([]shell.Value{name}, j.call.Dir))
}

// Read is part of shell.Observer.
func (j *judgement) Read(name shell.Value, dir string) shell.Value {
	if strings.HasPrefix(name.Text, "/dev/tcp/") || strings.HasPrefix(name.Text, "/dev/udp/") {
		j.Unseen("a network connection")
	}
	if full := shell.Resolve(dir, name.Text); j.agent == nil && isSQLScript(j.short(full)) {
		return shell.Value{Text: cmp.Or(j.written[full].Text, readSmall(full), shell.Hole)}
	}
	full := shell.Resolve(dir, name.Text)
	return shell.Value{Text: shell.Hole, MayBeFlag: true, Secret: j.secretAmong([]shell.Value{name}, dir),
		Origin: j.written[full].Origin, Sources: []string{full}}
}

func (j *judgement) sourced(c *shell.Command) {
	secret := j.secretAmong(c.Args[:min(1, len(c.Args))], c.Dir)
	if c.Env[shell.Tracing].Text != "" {
		j.reveals(secret)
	}
	j.loadedSecrets = cmp.Or(secret, j.loadedSecrets)
	if secret == "" || len(c.Args) > 1 || !strings.HasPrefix(path.Base(c.Args[0].Text), ".env") {
		j.Unseen("a sourced script")
	}
}

// printedCredential names the output of a command that the policy lists as printing a secret, or returns "".
func (j *judgement) printedCredential(c *shell.Command) string {
	if !policy.Stops(j.Policy.Secrets.Commands, c) ||
		slices.ContainsFunc(j.Policy.Exceptions, func(e policy.Exception) bool { return e.Rule == "secret-variable" && e.CoversCommand(c) }) {
		return ""
	}
	return "$(" + c.String() + ")"
}

// environment returns what env and printenv print.
func (j *judgement) environment(c *shell.Command) shell.Value {
	out := shell.Unknown()
	names := shell.Parse(c.Args, "").Operands
	for _, name := range names {
		out.Secret = cmp.Or(out.Secret, c.Env[name.Text].Secret, j.Variable(name.Text).Secret)
	}
	if len(names) == 0 {
		out.Secret = j.loadedSecrets
		for _, name := range sortedKeys(c.Env) {
			out.Secret = cmp.Or(out.Secret, c.Env[name].Secret)
		}
		out.Secret = cmp.Or(out.Secret, allVariables)
	}
	return out
}
