package tasks

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

//go:embed programs.txt
var programsText string

// programs is programs.txt, by section.
type programs struct {
	sections map[string][]string
	effects  map[string]Effect // what the patterns say of each command line that was looked up
}

func (r *Repo) section(name string) []string {
	if r.programs == nil {
		r.programs = &programs{sections: map[string][]string{}, effects: map[string]Effect{}}
		current := ""
		for line := range strings.SplitSeq(strings.ReplaceAll(programsText, "\n  ", " "), "\n") {
			if strings.HasPrefix(line, "[") {
				current = strings.Trim(line, "[]")
			} else if line != "" && line[0] != '#' {
				r.programs.sections[current] = append(r.programs.sections[current], line)
			}
		}
	}
	return r.programs.sections[name]
}

// checkPrefix reports whether a command is a read-only check by its arguments, and returns what goes before its program's name.
func (r *Repo) checkPrefix(c *shell.Command) (prefix string, isCheck bool) {
	for _, prefix := range []string{"npx ", "vendor/bin/", ""} {
		if policy.Allows(r.section(strings.TrimSpace("checks "+prefix)), c) {
			return prefix, true
		}
	}
	return "", false
}

// Program returns what one program does with its arguments, and for one that is not read-only, why.
func (r *Repo) Program(c *shell.Command) (effect Effect, reason string) {
	c = r.normalized(c)
	switch effect = r.byArguments(c); effect {
	case Writes:
		return Writes, "changes files"
	case Unknown:
		return Unknown, "is not known to be read-only"
	default:
	}
	for _, condition := range r.conditions(c) {
		files, settings, hasSettings := strings.Cut(condition, " : ")
		if !hasSettings && r.findAbove(c.Dir, files) == "" && !r.ignoresLockfile(c.Dir, files) {
			return Writes, "would write " + files
		}
		if file := r.findSetting(c.Dir, strings.Fields(files), settings); hasSettings && file != "" {
			return Writes, "can change files, by a setting in " + r.Relative(file)
		}
	}
	return ReadOnly, ""
}

// ignoresLockfile reports whether a .gitignore names a lockfile, as libraries' often do. It is then part of the build's output.
func (r *Repo) ignoresLockfile(dir, name string) bool {
	ignores := []string{".gitignore"}
	return r.findSetting(dir, ignores, name+"|/"+name) != "" && r.findSetting(dir, ignores, "*!*"+name) == ""
}

// isReadOnlyAnywhere reports whether a step is nothing but checks, joined by &&, whose arguments alone make them read-only.
func (r *Repo) isReadOnlyAnywhere(step shell.Step) bool {
	commands := strings.Split(step.Code, "&&")
	for i, line := range commands {
		words := shell.Literal(line).Fields()
		if len(words) == 0 || strings.ContainsAny(line, "$`<>|;&()\\\n") || strings.Contains(line, `"-`) || strings.Contains(line, "'-") {
			return false
		}
		c := &shell.Command{Name: words[0].Text, Args: words[1:]}
		if i == len(commands)-1 {
			c.Args = append(c.Args, step.Args...)
		}
		if _, isCheck := r.checkPrefix(c); !isCheck || r.byArguments(c) != ReadOnly || runners(c.Name) != nil || r.conditions(c) != nil {
			return false
		}
	}
	return true
}

// conditions returns the lines of [settings] and [lockfiles] that are for a command, without their patterns.
func (r *Repo) conditions(c *shell.Command) (found []string) {
	for _, line := range slices.Concat(r.section("settings"), r.section("lockfiles")) {
		if pattern, rest, _ := strings.Cut(line, " : "); strings.Contains(pattern, c.Name) && policy.Stops([]string{pattern}, c) {
			found = append(found, rest)
		}
	}
	return found
}

// byArguments looks a command up in the patterns. The packages of a monorepo mostly run the same few commands, so it remembers.
func (r *Repo) byArguments(c *shell.Command) Effect {
	writes := r.section("writes")
	key := strings.Join(append(shell.Texts(c.Args), c.Name), "\x00")
	isPlain := !slices.ContainsFunc(c.Args, func(v shell.Value) bool { return v.Glob || v.MayBeFlag })
	effect, known := r.programs.effects[key]
	if known && isPlain {
		return effect
	}
	switch prefix, isCheck := r.checkPrefix(c); {
	case policy.Allows(r.section("utilities"), c):
		effect = ReadOnly
	case policy.Stops(writes, c):
		effect = Writes
	// Many programs read more arguments from @file. In JavaScript, such a word is a package.
	case isCheck && (prefix == "npx " || !slices.ContainsFunc(c.Args, func(v shell.Value) bool { return strings.HasPrefix(v.Text, "@") })):
		effect = ReadOnly
	default:
		effect = Unknown
	}
	if isPlain {
		r.programs.effects[key] = effect
	}
	return effect
}

// findSetting returns one of the files, in dir or above it, that has a line which matches.
func (r *Repo) findSetting(dir string, files []string, pattern string) string {
	for at := range upwards(dir) {
		key := at + "\x00" + pattern
		if _, known := r.settings[key]; !known {
			r.settings[key] = ""
			for _, name := range files {
				data, _ := r.read(path.Join(at, name)) // a file that is not there sets nothing
				for line := range strings.Lines(string(data)) {
					line = strings.Join(strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\n'\"", c) }), "")
					if !policy.Word("#*|//*", line) && policy.Word(pattern, line) {
						r.settings[key] = path.Join(at, name)
					}
				}
			}
		}
		if r.settings[key] != "" {
			return r.settings[key]
		}
	}
	return ""
}

// normalized returns a command in the form that programs.txt has.
func (r *Repo) normalized(c *shell.Command) *shell.Command {
	plain := *c
	switch {
	case c.Is("cargo", "gotestsum"): // what follows "--" is options too, and "+nightly" only picks a toolchain
		plain.Args = slices.DeleteFunc(slices.Clone(c.Args), func(v shell.Value) bool { return v.Known() && policy.Word("--|+*", v.Text) })
	case c.Is("tsc", "tsgo", "vue-tsc") && isInTask(c): // whoever types the command can give it --noEmit
		o := shell.Parse(c.Args, "-p --project")
		project := shell.Resolve(c.Dir, cmp.Or(cmp.Or(flagValues(o, "-p", "--project")...), r.findAbove(c.Dir, "tsconfig.json")))
		if !hasFlag(o, "--noEmit") && len(flagValues(o, "-p", "--project")) < 2 && r.emitsNothing(project, hasFlag(o, "-b", "--build"), 0) {
			plain.Args = append(slices.Clone(c.Args), shell.Literal("--noEmit"))
		}
	}
	return &plain
}

func isInTask(c *shell.Command) bool {
	return c.Parent != nil && (c.Parent.Followed || isInTask(c.Parent))
}

type tsconfig struct {
	Extends         any
	CompilerOptions struct{ NoEmit *bool }
	Files, Include  []string
	References      []struct{ Path string }
}

// emitsNothing reports whether a TypeScript project has noEmit on, and in a build, each project that it refers to as well.
func (r *Repo) emitsNothing(project string, isBuild bool, depth int) bool {
	if r.isFolder(project) {
		project += "/tsconfig.json"
	}
	var config tsconfig
	if _, err := r.readJSON(project, &config); err != nil || depth > 4 {
		return false
	}
	for _, reference := range config.References {
		if isBuild && !r.emitsNothing(shell.Resolve(path.Dir(project), reference.Path), true, depth+1) {
			return false
		}
	}
	noEmit := r.noEmit(project, config, 0)
	return noEmit != nil && *noEmit || config.Files != nil && len(config.Files)+len(config.Include) == 0
}

// noEmit returns that option of a tsconfig.json, which may come from one that it extends. It is nil if none sets it.
func (r *Repo) noEmit(file string, config tsconfig, depth int) *bool {
	value := config.CompilerOptions.NoEmit
	for _, name := range slices.Backward(asTexts(config.Extends)) {
		if value != nil {
			break
		}
		var base tsconfig
		found := r.extendedFile(path.Dir(file), name)
		if _, err := r.readJSON(found, &base); err != nil || depth > 4 {
			return new(false)
		}
		value = r.noEmit(found, base, depth+1)
	}
	return value
}

// extendedFile finds the file that a tsconfig.json in dir extends: by its path, in an installed package, or in a member of the workspace.
func (r *Repo) extendedFile(dir, name string) string {
	place := shell.Resolve(dir, name)
	if !strings.HasPrefix(name, ".") {
		place = r.findAbove(dir, "node_modules/"+name, "node_modules/"+name+".json")
	}
	if place == "" {
		for _, member := range r.workspaceAround(dir).members {
			if rest, inside := strings.CutPrefix(name+"/", member.Name+"/"); inside {
				place = path.Join(member.dir, rest)
			}
		}
	}
	if r.isFolder(place) {
		return place + "/tsconfig.json"
	}
	return cmp.Or(r.find(path.Dir(place), path.Base(place)), place+".json")
}

// ChangesPrograms reports whether a variable changes what a shell or a later program does, exported or not.
func ChangesPrograms(name string) bool {
	return policy.Word("PATH|IFS|HOME|ENV|SHELL*|BASH*|PS4|CDPATH|GLOBIGNORE|LD_*|DYLD_*|GIT_*|*PAGER|LESS*|EDITOR|VISUAL|"+
		"NODE_*|npm_config_*|NPM_CONFIG_*|XDG_*|PSQL*|PGOPTIONS|PGSYSCONFDIR|*_CONFIG_PATH|TMPDIR|PWD|OLDPWD|path|cdpath|fpath|"+
		"GOFLAGS|GOENV|GOROOT|GOCACHE*|GOTOOLCHAIN|CGO_*|CC|PYTHON*|PYTEST_*|UV_*|POETRY_*|RUFF_*|MYPY*|VIRTUAL_ENV|MAKE*|CARGO_*|RUST*", name)
}

// MayCauseWrites reports whether a variable that a task sets could turn a read-only program into one that writes.
// A task is the team's own text, so any other variable is taken to be what its checks need.
func MayCauseWrites(name string, value shell.Value) bool {
	const (
		switches = "UPDATE*|*_UPDATE|*_UPDATE_*|*SNAPSHOT*|*GOLDEN*|*BLESS*|REGEN*|*OVERWRITE*|FIX|*_FIX|FIX_*|*AUTOFIX*|WRITE|*_WRITE|*RECORD*"
		options  = "GOFLAGS|MAKEFLAGS|MAKEFILES|NODE_OPTIONS|PYTEST_ADDOPTS|RUBYOPT|*_OPTS|MAVEN_ARGS|TF_CLI_ARGS*|BASH_ENV|LD_PRELOAD|" +
			"NPM_CONFIG_*|RUFF_OUTPUT_FILE|GIT_CONFIG*|GIT_EXTERNAL_DIFF|JUST_JUSTFILE|JUST_SHELL*|JUST_WORKING*|COMPOSER"
		harmless = "0|false|no|off|--max-old-space-size=*|--max_old_space_size=*|--experimental-*|--no-*|--enable-source-maps|" +
			"--silent|--warn-*|-mod=readonly|-mod=vendor|-tags=*|-trimpath|-count=*|-race|-v|-q|-Xm*|-W*"
	)
	if name = strings.ToUpper(name); name == "NO_UPDATE_NOTIFIER" || !policy.Word(switches+"|"+options, name) {
		return strings.Contains(name, shell.Hole) && value.Secret == ""
	}
	return slices.ContainsFunc(strings.Fields(value.Text), func(word string) bool { return !policy.Word(harmless, word) })
}
