package shell

import (
	"path"
	"slices"
	"strings"
)

// The flags that a package manager takes before a script's name.
const (
	managerValued = "-C --dir --cwd --prefix --filter -F --workspace --loglevel --reporter --env-file"
	managerPlain  = "-s --silent -q --quiet -r --recursive --if-present --workspaces -w --workspace-root --parallel --stream " +
		"--no-bail -y --yes --no --no-install --offline --prefer-offline --bun -b --color --no-color"
)

// subcommands are the package managers' own: any other word is a script or an installed program.
const subcommands = `access add approve-builds audit bin build cache ci config create dedupe deploy doctor env explain fetch fund
	get global help i import info init install licenses link list ll ln login logout ls node outdated pack patch pkg pm prefix
	prune publish query rb rebuild remove repl rm root search self-update set setup show store un uninstall unlink unpublish
	up update upgrade version view whoami why workspaces`

// packageManager follows a script's run, or a package's program, through any of the managers.
func (r *runner) packageManager(name string, args []Value, s state, io streams) {
	if slices.Contains([]string{"npx", "bunx", "pnpx"}, name) {
		r.packageProgram(args, true, s, io)
		return
	}
	valued := managerValued
	if name == "npm" {
		valued += " -w"
	}
	o := ParseLeading(args, valued)
	if name == "yarn" && o.Operand(0) == "workspace" {
		o = ParseLeading(o.After(2), valued)
	}
	word, rest := o.Operand(0), o.After(1)
	isOwn := slices.Contains(strings.Fields(subcommands), word) && (word != "build" || name == "bun")
	if word == "" || isOwn || (name == "bun" && o.Has("-e", "--eval", "-p", "--print")) {
		r.program(name, args, s, io)
		return
	}
	s = r.managerFlags(o.Flags, s)
	switch {
	case word == "exec" && name == "bun":
		r.source(Join(" ", rest...), s, io)
	case word == "exec" || word == "x" || word == "dlx":
		r.packageProgram(rest, word != "exec" || name == "npm", s, io)
	case word == "run" || word == "run-script":
		o = ParseLeading(rest, valued)
		r.script(name, o.Operands, r.managerFlags(o.Flags, s), io)
	case name == "npm" && word == "t":
		r.script(name, append([]Value{Literal("test")}, rest...), s, io)
	case name == "npm" && word != "test" && word != "start":
		r.program(name, args, s, io)
	default:
		r.script(name, o.Operands, s, io)
	}
}

func (r *runner) managerFlags(flags []Flag, s state) state {
	for _, f := range flags {
		switch {
		case slices.Contains([]string{"-C", "--dir", "--cwd", "--prefix"}, f.Name):
			s.dir = Resolve(s.dir, f.Value.Text)
		case !slices.Contains(strings.Fields(managerValued+" "+managerPlain), f.Name):
			r.Unseen("the package manager's option " + f.Name)
		}
	}
	return s
}

func (r *runner) packageProgram(args []Value, downloads bool, s state, io streams) {
	o := ParseLeading(args, managerValued+" -p --package -c --call")
	s = r.managerFlags(o.Flags, s)
	if calls := o.Values("-c", "--call"); len(calls) > 0 {
		r.source(Join(" ", append(calls, o.Operands...)...), s, io)
		return
	}
	if len(o.Operands) == 0 {
		r.Unseen("a package runner's own shell")
		return
	}
	program := o.Operands[0]
	if at := strings.LastIndexByte(program.Text, '@'); at > 0 {
		if strings.ContainsAny(program.Text[at:], ":/") {
			r.Unseen("a package that goes by another's name")
		}
		program.Text = program.Text[:at]
	}
	if downloads {
		r.Fetch(s.dir, program.Text)
	}
	if strings.HasPrefix(program.Text, "@") { // a scoped package keeps its scope: anyone can publish its last part
		r.program(program.Text, o.After(1), s, io)
		return
	}
	r.run(append([]Value{program}, o.After(1)...), s, io)
}

// script follows a script by its name. All but npm also run installed programs that way.
func (r *runner) script(manager string, args []Value, s state, io streams) {
	if len(args) == 0 {
		r.program(manager, []Value{Literal("run")}, s, io)
		return
	}
	name, rest := args[0].Text, args[1:]
	if i := slices.Index(Texts(rest), "--"); i >= 0 {
		rest = slices.Concat(rest[:i], rest[i+1:])
	}
	if manager == "bun" && path.Ext(name) != "" {
		r.program(manager, args, s, io)
		return
	}
	body, isScript := r.Script(s.dir, name)
	if !isScript && manager != "npm" {
		r.run(args, s, io)
		return
	}
	r.program(Script, append(args[:1:1], rest...), s, io)
	if body != "" && s.lookup(Script+name) == nil {
		s = s.with(Script+name, Value{}, false).with("@", List(append([]Value{}, rest...)), false)
		r.source(Literal(body+` "$@"`), s, io)
	}
}
