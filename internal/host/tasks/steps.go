package tasks

import (
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// maxDepth limits how deeply includes, variables and dependencies may nest.
const maxDepth = 100

// plan gathers the steps that one call of a runner would take.
type plan struct {
	*Repo
	command *shell.Command
	steps   []shell.Step
	visited map[string]bool
	work    int

	readOnlyAnywhere map[string]bool // by a script and its arguments
}

func (r *Repo) newPlan(c *shell.Command) *plan {
	return &plan{Repo: r, command: c, visited: map[string]bool{}, readOnlyAnywhere: map[string]bool{}}
}

// runners returns the function that reads a program's steps, if it is a task runner.
// That function reports false for a use that runs no task, such as `composer install`.
func runners(program string) func(*plan) bool {
	switch program {
	case shell.Script:
		return (*plan).packageScript
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		return (*plan).runAll
	case "concurrently", "conc":
		return (*plan).concurrently
	case "turbo":
		return (*plan).turbo
	case "nx":
		return (*plan).nx
	case "lerna":
		return (*plan).lerna
	case "make", "gmake":
		return (*plan).make
	case "just":
		return (*plan).just
	case "task", "go-task":
		return (*plan).taskfile
	case "composer":
		return (*plan).composer
	case "sh", "bash":
		return (*plan).shellScript
	case "php", "node", "go", "corepack", "dotenvx", "env-cmd", "cross-env-shell":
		return (*plan).launcher
	}
	return nil
}

// Steps returns the shell code that a task runner would run, one level deep. isRunner is false for any other command.
func (r *Repo) Steps(c *shell.Command) (steps []shell.Step, isRunner bool) {
	follow := runners(c.Name)
	if follow == nil || c.Remote {
		return nil, false
	}
	p := r.newPlan(c)
	if !follow(p) {
		return nil, false
	}
	// A package script and a script file only pass their arguments on. The other runners read them.
	if !c.Is(shell.Script, "sh", "bash", "php", "node", "go") && slices.ContainsFunc(c.Args, func(v shell.Value) bool {
		return !v.Known() || v.Glob && c.Is("make", "gmake", "just", "task", "go-task")
	}) {
		p.unseen("%s with an argument that is only known when it runs", c.Name)
	}
	if !p.knowsFolder(c.Dir) {
		return p.steps[len(p.steps)-1:], true
	}
	return p.steps, true
}

// knowsFolder adds an unseen step for a folder that only running would tell, as after `cd packages/*`.
// The task files of the folders above say nothing about such a folder.
func (p *plan) knowsFolder(dir string) bool {
	if !strings.ContainsAny(dir, "*?["+shell.Hole+outputStart) || p.isFolder(dir) {
		return true
	}
	p.steps = append(p.steps, shell.Step{Dir: p.command.Dir, Unseen: "a task in a folder that is only known when it runs"})
	return false
}

func (p *plan) add(step shell.Step) {
	step.File = p.Relative(step.File)
	step.Task, step.Code = withSubstitutions(step.Task), withSubstitutions(step.Code)
	p.steps = append(p.steps, step)
}

// run adds a command that the runner starts directly, with no task file between.
func (p *plan) run(dir, code string, args ...shell.Value) {
	p.add(shell.Step{Dir: dir, Code: code, Args: args})
}

func (p *plan) unseen(format string, args ...any) {
	if what := fmt.Sprintf(format, args...); p.firstVisit("unseen", what) {
		p.steps = append(p.steps, shell.Step{Dir: p.command.Dir, Unseen: withSubstitutions(what)})
	}
}

func (p *plan) unreadable(file string, err error) {
	p.unseen("%s, which cannot be read (%v)", p.Relative(file), err)
}

// firstVisit reports whether this is the first call with this key.
func (p *plan) firstVisit(key ...string) bool {
	joined := strings.Join(key, "\x00")
	visited := p.visited[joined]
	p.visited[joined] = true
	return !visited
}

// tooComplex counts the work of producing size bytes, and reports whether the limit is passed.
// A few lines of variables that double each other would otherwise fill the memory.
func (p *plan) tooComplex(depth, size int) bool {
	if p.work += size + 32; depth <= maxDepth && p.work <= 32<<20 {
		return false
	}
	p.unseen("a task file that is too complex")
	return true
}

// options parses the runner's arguments. valued and plain list the flags that are understood, with and without a value.
func (p *plan) options(args []shell.Value, valued, plain string) shell.Options {
	return p.understood(shell.Parse(args, valued), valued+" "+plain)
}

// understood reports each flag that is not in the list as unseen, and returns o.
func (p *plan) understood(o shell.Options, flags string) shell.Options {
	known := strings.Fields(flags)
	for _, f := range o.Flags {
		if !slices.Contains(known, f.Name) && strings.Trim(f.Name, "-0123456789") != "" { // as in -j4
			p.unseen("%s's option %s", p.command.Name, f.Name)
		}
	}
	return o
}

// flagValues returns the values of flags, by their exact names.
func flagValues(o shell.Options, names ...string) (values []string) {
	for _, f := range o.Flags {
		if slices.Contains(names, f.Name) {
			values = append(values, f.Value.Text)
		}
	}
	return values
}

func hasFlag(o shell.Options, names ...string) bool { return flagValues(o, names...) != nil }

// folder returns the folder that the runner works in, after the flags that change it.
func (p *plan) folder(o shell.Options, names ...string) string {
	dir := p.command.Dir
	for _, next := range flagValues(o, names...) {
		dir = shell.Resolve(dir, next)
		p.knowsFolder(dir)
	}
	return dir
}

// splitAtDashes returns the operands before and after "--".
func splitAtDashes(o shell.Options) (before, after []shell.Value) {
	if o.Dashes < 0 {
		return o.Operands, nil
	}
	return o.Operands[:o.Dashes], o.Operands[o.Dashes:]
}

// The marks around a command whose output is part of a variable's value. The command is written between
// them in hex, so that it counts as one word and no character of it means anything to the task file.
const outputStart, outputEnd = "\uE001", "\uE002"

// output adds a command that computes a variable, and returns the text that stands for what it prints.
func (p *plan) output(at shell.Step, code string) string {
	if strings.TrimSpace(code) == "pwd" {
		return at.Dir
	}
	if at.Code = code; p.firstVisit("output", at.Dir, code) {
		p.add(at)
	}
	return marked(code)
}

func marked(code string) string { return outputStart + hex.EncodeToString([]byte(code)) + outputEnd }

// isComputed reports whether some of a value is only known when the task runs.
func isComputed(value string) bool { return strings.ContainsAny(value, outputStart+shell.Hole) }

// withSubstitutions turns each marked command into the shell's $(command).
func withSubstitutions(code string) string {
	parts := strings.Split(code, outputStart)
	for i, part := range parts[1:] {
		encoded, rest, _ := strings.Cut(part, outputEnd)
		if command, err := hex.DecodeString(encoded); err == nil {
			parts[i+1] = "$( " + withSubstitutions(string(command)) + "\n)" + rest
		} else {
			parts[i+1] = shell.Hole + rest
		}
	}
	return strings.Join(parts, "")
}

// variable returns NAME=value for a step's environment.
func variable(name, value string) shell.Value {
	if isComputed(value) {
		return shell.Value{Text: name + "=" + shell.Hole, MayBeFlag: true}
	}
	return shell.Literal(name + "=" + value)
}

// quoted returns words as a shell needs them.
func quoted(words ...string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`&|;<>(){}[]*?!#~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// namesShell reports whether a command, such as "/usr/bin/env bash -e", starts a shell whose code can be followed.
func namesShell(command string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return policy.Word("sh|bash|dash|zsh", path.Base(word))
	})
}

// shellScript follows `sh FILE`, and a script that is started by its path.
func (p *plan) shellScript() bool {
	o := shell.ParseLeading(p.command.Args, "")
	file := shell.Resolve(p.command.Dir, o.Operand(0))
	data, err := p.read(file)
	first, _, _ := strings.Cut(string(data), "\n")
	interpreter, hasShebang := strings.CutPrefix(first, "#!")
	isShell := namesShell(interpreter) && hasShebang || !hasShebang && path.Ext(file) == ".sh"
	if err != nil || !isShell || slices.ContainsFunc(o.Flags, func(f shell.Flag) bool { return !policy.Word("-e|-u", f.Name) }) {
		return false
	}
	p.add(shell.Step{Task: path.Base(file), File: file, Line: 1, Dir: p.command.Dir, Code: string(data), Parameters: o.Operands})
	return true
}

// launcher follows a program that only starts another: `php vendor/bin/phpunit`, `go tool staticcheck`, `corepack pnpm`.
func (p *plan) launcher() bool {
	c := p.command
	o := shell.ParseLeading(c.Args, "-d -f -e --file")
	command, flags := o.Operands, ""
	switch first := strings.TrimPrefix(o.Operand(0), "./"); {
	case c.Is("php") && policy.Word("vendor/bin/*|bin/phpunit", first):
		flags = "-d"
	case c.Is("node") && policy.Word("node_modules/.bin/*|node_modules/jest/bin/jest*", first):
		command = append([]shell.Value{shell.Literal(strings.TrimSuffix(path.Base(first), ".js"))}, o.After(1)...)
		flags = "--experimental-vm-modules --max-old-space-size --max_old_space_size --no-warnings --expose-gc"
	case c.Is("go") && first == "tool" && len(command) > 1:
		command = o.After(1)
	case c.Is("dotenvx") && first == "run":
		o = shell.ParseLeading(o.After(1), "-f")
		command, flags = o.Operands, "-f -q --quiet"
	case c.Is("corepack") && policy.Word("npm|pnpm|yarn", first), c.Is("env-cmd"):
		flags = "-f -e --file --silent"
	case c.Is("cross-env-shell"):
		p.run(c.Dir, strings.Join(shell.Texts(c.Args), " "))
		return true
	default:
		return false
	}
	p.understood(o, flags)
	p.run(c.Dir, "", command...)
	return true
}
