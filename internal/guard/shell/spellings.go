package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// IsRunner reports whether a program runs scripts or other packages' programs, as npm and uv do.
func IsRunner(name string) bool {
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "npx", "bunx", "pnpx", "uv", "uvx", "pipx", "poetry", "pipenv", "pdm",
		"hatch", "bundle"}, name)
}

// recorder keeps the programs that a command line runs.
type recorder struct {
	Silent
	commands []*Command
}

func (r *recorder) Run(c *Command) Value {
	r.commands = append(r.commands, c)
	return Unknown()
}

// WithoutRunner returns what a command such as `npm run deploy` or `npx wrangler deploy` may stand for, without
// looking at the disk. `pnpm deploy:web` has two meanings: a package script, and an installed program.
func (c *Command) WithoutRunner() []*Command {
	if !IsRunner(c.Name) {
		return nil
	}
	seen := new(recorder)
	r := newRunner(seen)
	r.run(append([]Value{Literal(c.Name)}, c.Args...), state{dir: Hole}, streams{out: new([]Value)})
	meanings := slices.DeleteFunc(seen.commands, func(inner *Command) bool { return inner.Name == c.Name })
	namesProgram := slices.ContainsFunc(c.Args, func(v Value) bool { return v.Text == "exec" || v.Text == "dlx" || v.Text == "x" })
	if len(meanings) == 1 && meanings[0].Name != Script && c.Is("pnpm", "yarn", "bun") && !namesProgram {
		meanings = append(meanings, &Command{Name: Script, Args: append([]Value{Literal(meanings[0].Name)}, meanings[0].Args...)})
	}
	return meanings
}

// IsShell reports whether a program is one of the shells whose language this package follows.
func IsShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "ash"}, name)
}

// IsInterpreter reports whether a program runs code in a language other than the shell's.
func IsInterpreter(name string) bool {
	return slices.Contains([]string{"python", "py", "node", "nodejs", "bun", "deno", "tsx", "ts-node", "ruby", "perl", "php"},
		strings.TrimRight(name, "0123456789."))
}

// Interpreted returns the file or module that an interpreter runs, as if it had been started by itself:
// `./manage.py flush` for `python manage.py flush`. For any other command it returns nil.
func (c *Command) Interpreted() *Command {
	isShell := IsShell(c.Name) || c.Is("source", ".")
	if !isShell && !IsInterpreter(c.Name) {
		return nil
	}
	inner := *c
	inner.Parent = c
	if i := slices.Index(Texts(c.Args), "-m"); i >= 0 && i+1 < len(c.Args) && strings.HasPrefix(c.Name, "py") &&
		len(ParseLeading(c.Args[:i], "-W -X").Operands) == 0 {
		inner.Name, inner.Path, inner.Args = c.Args[i+1].Text, "", c.Args[i+2:]
		return &inner
	}
	valued, notRun := "-W -X -d -r -I --require --import --loader --env-file", []string{"-c", "-e", "-E", "-p", "-l", "--eval", "--print", "--check"}
	if isShell {
		valued, notRun = "-o -O", []string{"-c", "-n", "-s"}
	}
	o := ParseLeading(c.Args, valued)
	if c.Is("deno") && o.Operand(0) == "run" {
		o = ParseLeading(o.After(1), valued)
	}
	if len(o.Operands) == 0 || o.Operand(0) == "-" || o.Has(notRun...) {
		return nil
	}
	inner.Name, inner.Path, inner.Args = path.Base(o.Operand(0)), Resolve(c.Dir, o.Operand(0)), o.After(1)
	inner.Origin = o.Operands[0].Origin
	return &inner
}

// AsTyped returns each simple command in a command line, without quotes around its words, and again with its program's bare name.
func AsTyped(source string) (commands []string) {
	if nesting(source) > 10*maxDepth {
		return nil
	}
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(source)) {
		if err != nil {
			break
		}
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				words := make([]string, len(call.Args))
				for i, word := range call.Args {
					words[i] = strings.Trim(source[word.Pos().Offset():word.End().Offset()], `"'`)
				}
				commands = append(commands, strings.Join(words, " "), path.Base(words[0])+strings.Join(words, " ")[len(words[0]):])
			}
			return true
		})
	}
	return slices.Compact(commands)
}
