package tasks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// justToken matches the next token of a justfile, outside the body of a recipe.
const justToken = `^(?:[ \t]|\\\n|#.*)*('''[\s\S]*?'''|"""[\s\S]*?"""|` + "```[\\s\\S]*?```|`[^`]*`|" +
	`'[^']*'|"(?:\\[\s\S]|[^"\\])*"|[\w-]+(?:::[\w-]+)*|:=|==|!=|&&|[\s\S]|$)`

type justParameter struct {
	name               string
	fallback           []string // the tokens of its default
	variadic, exported bool
}

type justRecipe struct {
	at           shell.Step
	attributes   []string // tokens
	parameters   []justParameter
	dependencies []string // tokens
	body         []string // lines
}

// justfile is a justfile with its imports. Each module is a justfile of its own.
type justfile struct {
	*plan
	token     *regexp.Regexp
	at        shell.Step
	recipes   map[string][]*justRecipe // several where each is for one system
	names     []string                 // of the recipes, in the order written
	aliases   map[string]string
	modules   map[string]string   // name to file
	settings  map[string][]string // tokens
	variables map[string][]string // tokens
	values    map[string]string
	exported  []string
	depth     int
}

func justNames() []string { return []string{"justfile", "Justfile", ".justfile", "JUSTFILE"} }

func (p *plan) readJustfile(file string) *justfile {
	j := &justfile{plan: p, token: regexp.MustCompile(justToken), at: shell.Step{Dir: path.Dir(file), File: file, Line: 1},
		recipes: map[string][]*justRecipe{}, aliases: map[string]string{}, modules: map[string]string{},
		settings: map[string][]string{}, variables: map[string][]string{}, values: map[string]string{}}
	j.parse(file, nil)
	if tokens := j.settings["working-directory"]; tokens != nil {
		j.at.Dir = shell.Resolve(j.at.Dir, j.evaluate(tokens, nil))
	}
	return j
}

func (p *plan) justTasks(dir string) (all []Task) {
	if file := p.find(dir, justNames()...); file != "" {
		j := p.readJustfile(file)
		for _, name := range j.names {
			if recipe := j.recipes[name][0]; name[0] != '_' && !slices.Contains(recipe.attributes, "private") {
				all = append(all, Task{Runner: "just", Name: name, File: recipe.at.File, Line: recipe.at.Line})
			}
		}
	}
	return all
}

// tokens returns the tokens of one statement, which ends at a line break outside brackets, and the text after it.
func (j *justfile) tokens(source string) (tokens []string, rest string) {
	for depth := 0; source != ""; {
		match := j.token.FindStringSubmatch(source)
		source = source[len(match[0]):]
		switch token := match[1]; {
		case token == "\n" && depth <= 0, token == "":
			return tokens, source
		case token != "\n":
			depth += strings.Count("([{", token) - strings.Count(")]}", token)
			tokens = append(tokens, token)
		}
	}
	return tokens, ""
}

func (j *justfile) parse(file string, importers []string) {
	data, err := j.read(file)
	if err != nil {
		j.unreadable(file, err)
	}
	var attributes []string
	for rest, line := string(data), 1; rest != "" && !slices.Contains(importers, file) && !j.tooComplex(len(importers), 0); {
		start := rest
		var t []string
		switch t, rest = j.tokens(rest); {
		case len(t) == 0:
		case t[0] == "[":
			attributes = append(attributes, t...)
		case j.declaration(file, t, importers):
			attributes = nil
		default:
			recipe := &justRecipe{at: shell.Step{File: file, Line: line}, attributes: attributes}
			for attributes = nil; rest != "" && strings.IndexByte(" \t\n", rest[0]) >= 0; {
				var code string
				code, rest, _ = strings.Cut(rest, "\n")
				recipe.body = append(recipe.body, code)
			}
			j.header(recipe, t)
		}
		line += strings.Count(start[:len(start)-len(rest)], "\n")
	}
}

// declaration takes in a statement, and reports false if it is the first line of a recipe.
func (j *justfile) declaration(file string, t, importers []string) bool {
	equals := slices.Index(t, ":=")
	if equals < 0 && slices.Contains(t, ":") || len(t) < 2 {
		return false
	}
	last := t[len(t)-1]
	switch {
	case equals == 1 || equals == 2 && (t[0] == "export" || t[0] == "eager"):
		if j.variables[t[equals-1]] = t[equals+1:]; t[0] == "export" {
			j.exported = append(j.exported, t[1])
		}
	case t[0] == "alias":
		j.aliases[t[1]] = last
	case t[0] == "set" && last != "false":
		j.settings[t[1]] = t[min(3, len(t)):]
	case t[0] == "import":
		if imported := shell.Resolve(path.Dir(file), j.evaluate([]string{last}, nil)); t[1] != "?" || j.exists(imported) {
			j.parse(imported, append(importers, file))
		}
	case t[0] == "mod":
		name, place := last, last
		if strings.ContainsAny(last, `'"`) {
			name, place = t[len(t)-2], j.evaluate([]string{last}, nil)
		}
		place = shell.Resolve(path.Dir(file), place)
		j.modules[name] = cmp.Or(j.find(path.Dir(place), path.Base(place)+".just"), j.find(place, append(justNames(), "mod.just")...), place)
	case t[0] != "set" && t[0] != "unexport":
		j.unseen("a statement in %s", j.Relative(file))
	}
	return true
}

// header takes in a recipe's first line: its name, parameters and dependencies.
func (j *justfile) header(recipe *justRecipe, t []string) {
	if t[0] == "@" {
		t = t[1:]
	}
	colon := slices.Index(t, ":")
	if colon < 1 {
		j.unseen("line %d of %s", recipe.at.Line, j.Relative(recipe.at.File))
		return
	}
	recipe.at.Task, recipe.dependencies = t[0], t[colon+1:]
	var next justParameter
	for rest := t[1:colon]; len(rest) > 0; {
		switch token := rest[0]; token {
		case "*", "+":
			next.variadic, rest = true, rest[1:]
		case "$":
			next.exported, rest = true, rest[1:]
		default:
			if next.name, rest = token, rest[1:]; len(rest) > 1 && rest[0] == "=" {
				next.fallback, rest = cutTerm(rest[1:])
			}
			recipe.parameters, next = append(recipe.parameters, next), justParameter{}
		}
	}
	if j.recipes[t[0]] == nil {
		j.names = append(j.names, t[0])
	}
	j.recipes[t[0]] = append(j.recipes[t[0]], recipe)
}

// just follows the recipes on just's command line.
func (p *plan) just() bool {
	const valued = "-f -d --justfile --working-directory --color"
	o := p.understood(shell.ParseLeading(p.command.Args, valued), valued+" -q -v -n -l -u --quiet --verbose --dry-run --list --summary --unsorted --unstable --yes")
	if hasFlag(o, "-n", "--dry-run", "-l", "--list", "--summary") {
		return true
	}
	file := cmp.Or(p.findAbove(p.command.Dir, justNames()...), p.command.Dir+"/justfile")
	for _, given := range flagValues(o, "-f", "--justfile") {
		file = shell.Resolve(p.command.Dir, given)
	}
	j, words := p.readJustfile(file), shell.Texts(o.Operands)
	if hasFlag(o, "-d", "--working-directory") {
		j.at.Dir = p.folder(o, "-d", "--working-directory")
	}
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		if j.values[name] = value; ChangesPrograms(name) {
			p.unseen("just with the variable %s, which changes what its commands do", name)
		}
	}
	for words = j.invoke(words); len(words) > 0; {
		words = j.invoke(words)
	}
	return true
}

// invoke adds the recipe that the first word names, with the arguments that it takes, and returns the other words.
func (j *justfile) invoke(words []string) (rest []string) {
	if j.tooComplex(j.depth, 0) {
		return nil
	}
	for _, name := range sortedKeys(j.variables) {
		j.variable(name) // just computes them all before any recipe
	}
	if len(words) == 0 {
		words = j.names[:min(1, len(j.names))]
		for _, name := range j.names {
			if slices.Contains(j.recipes[name][0].attributes, "default") {
				words = []string{name}
			}
		}
	}
	name, inner, _ := strings.Cut(cmp.Or(j.aliases[cmp.Or(words...)], cmp.Or(words...)), "::")
	if file := j.modules[name]; file != "" {
		module := j.readJustfile(file)
		module.depth = j.depth + 1
		return module.invoke(append(strings.Fields(inner), words[1:]...))
	}
	if j.recipes[name] == nil {
		j.unseen("the recipe %s, which the justfile does not have", name)
	}
	for _, recipe := range j.recipes[name] {
		if !slices.Contains(recipe.attributes, "windows") || len(j.recipes[name]) == 1 {
			rest = j.follow(recipe, words[1:])
		}
	}
	return rest
}

// follow adds a recipe's dependencies and its body, and returns the words that it does not take as arguments.
func (j *justfile) follow(recipe *justRecipe, words []string) (rest []string) {
	j.depth++
	defer func() { j.depth-- }()
	step, scope := recipe.at, map[string]string{}
	_, exportAll := j.settings["export"]
	for _, name := range sortedKeys(j.variables) {
		if exportAll || slices.Contains(j.exported, name) {
			step.Env = append(step.Env, variable(name, j.variable(name)))
		}
	}
	step.Parameters = []shell.Value{shell.Literal(step.Task)}
	for _, parameter := range recipe.parameters {
		taken := words[:min(1, len(words))]
		if parameter.variadic {
			taken = words
		}
		if words = words[len(taken):]; len(taken) == 0 && parameter.fallback != nil {
			taken = []string{j.evaluate(parameter.fallback, scope)}
		}
		for _, word := range taken {
			step.Parameters = append(step.Parameters, shell.Value{Text: word, MayBeFlag: isComputed(word)})
		}
		if scope[parameter.name] = strings.Join(taken, " "); exportAll || parameter.exported {
			step.Env = append(step.Env, variable(parameter.name, scope[parameter.name]))
		}
	}
	if j.firstVisit(append(shell.Texts(step.Parameters), step.File, strings.Join(recipe.body, "\n"))...) {
		j.dependencies(recipe.dependencies, scope)
		j.body(recipe, step, scope)
	}
	return words
}

func (j *justfile) dependencies(tokens []string, scope map[string]string) {
	for len(tokens) > 0 {
		call := tokens[:1]
		if tokens[0] == "(" {
			call, tokens = cutBrackets(tokens)
		} else {
			tokens = tokens[1:]
		}
		if len(call) == 0 || call[0] == "&&" {
			continue
		}
		words := []string{call[0]}
		for rest := call[1:]; len(rest) > 0; {
			var value string
			value, rest = j.expression(rest, scope)
			words = append(words, value)
		}
		j.invoke(words)
	}
}

func (j *justfile) body(recipe *justRecipe, step shell.Step, scope map[string]string) {
	step.Dir = j.at.Dir
	if i := slices.Index(recipe.attributes, "working-directory"); i >= 0 && i+2 < len(recipe.attributes) {
		step.Dir = shell.Resolve(step.Dir, j.evaluate(recipe.attributes[i+2:i+3], nil))
	} else if slices.Contains(recipe.attributes, "no-cd") {
		step.Dir = j.command.Dir
	}
	source := strings.TrimSpace(strings.Join(recipe.body, "\n"))
	lines, interpreter := strings.Split(strings.ReplaceAll(source, "\\\n", ""), "\n"), "sh"
	if setting := j.settings["shell"]; len(setting) > 1 {
		interpreter = j.evaluate(setting[1:2], nil)
	}
	if first, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") {
		lines, interpreter = []string{source}, first[2:]
	}
	if !namesShell(interpreter) || slices.ContainsFunc(recipe.attributes, func(a string) bool { return policy.Word("script|env|arg", a) }) {
		j.unseen("the recipe %s, which is not plain shell code", step.Task)
		return
	}
	for _, line := range lines {
		step.Code = j.interpolate(strings.TrimLeft(line, " \t@-"), scope)
		j.add(step)
	}
}
