package tasks

import (
	"path"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// makeCondition is an open ifeq, ifneq, ifdef or ifndef.
type makeCondition struct {
	active  bool // the lines that follow count
	settled bool // no later branch can count
}

func (m *makefile) include(file string) {
	data, err := m.read(file)
	if err != nil {
		m.unreadable(file, err)
		return
	}
	m.files = append(m.files, file)
	m.variables["MAKEFILE_LIST"] = makeVariable{value: strings.Join(m.files, " "), expanded: true}
	source := string(data)
	if policy.Word(".env*|*.env", path.Base(file)) { // its values are secrets, which must not end up in a message
		source = ""
		for line := range strings.Lines(string(data)) {
			if name, _, found := strings.Cut(strings.TrimPrefix(line, "export "), "="); found && !strings.ContainsAny(name, "# \t$:") {
				source += name + " := $${FROM_FILE_" + name + "}\n"
			}
		}
	}
	outer := m.at
	m.at.File = file
	m.parse(source)
	m.at = outer
}

// parse takes in the lines of a Makefile.
func (m *makefile) parse(source string) {
	m.depth++
	defer func() { m.depth-- }()
	if m.tooComplex(m.depth, len(source)) {
		return
	}
	var conditions []makeCondition
	var recipe *[]shell.Step // of the last rule, while lines can still be added to it
	lines := strings.Split(source, "\n")
	for i := 0; i < len(lines); i++ {
		m.at.Line = i + 1
		line := lines[i]
		for ; strings.HasSuffix(line, `\`) && i+1 < len(lines) && !m.tooComplex(0, len(line)); i++ {
			line = line[:len(line)-1] + " " + strings.TrimLeft(lines[i+1], " \t")
		}
		active := !slices.ContainsFunc(conditions, func(c makeCondition) bool { return !c.active })
		prefix := (m.variables[".RECIPEPREFIX"].value + "\t")[:1]
		if code, inRecipe := strings.CutPrefix(line, prefix); inRecipe && recipe != nil {
			if active {
				*recipe = append(*recipe, m.step(code))
			}
			continue
		}
		line = strings.TrimSpace(line)
		statement, _, _ := cutOutside(line, "#")
		switch word, _ := firstWord(statement); {
		case statement == "":
		case policy.Word("ifeq|ifneq|ifdef|ifndef|else|endif", word):
			conditions = m.condition(conditions, statement, active)
		case policy.Word("define *|export define *|override define *", statement):
			end := i + 1
			for end < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[end]), "endef") {
				end++
			}
			if header := strings.TrimSpace(strings.Replace(statement, "define ", "", 1)); active {
				m.assign(strings.TrimSuffix(header, "=") + "=" + strings.ReplaceAll(strings.Join(lines[i+1:end], "\n"), "\\\n", " "))
			}
			i, recipe = end, nil
		case active:
			recipe = m.statement(statement, line)
		}
	}
}

func (m *makefile) step(code string) shell.Step {
	step := m.at
	step.Code = code
	return step
}

func firstWord(line string) (word, rest string) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line+" ", " \t(")
	return line[:end], strings.TrimSpace(line[end:])
}

// cutOutside cuts a line at the first of the characters that is neither escaped nor inside $(…).
func cutOutside(line, characters string) (before, after string, found bool) {
	for i, depth := 0, 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && strings.HasPrefix(line[i:], `\#`):
			i++
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return line[:i], line[i+1:], true
		case (c == '(' || c == '{') && (depth > 0 || i > 0 && line[i-1] == '$'):
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		}
	}
	return line, "", false
}

// condition returns the open conditions after a line that opens, continues or ends one.
func (m *makefile) condition(open []makeCondition, line string, active bool) []makeCondition {
	word, rest := firstWord(line)
	last := len(open) - 1
	switch {
	case word != "else" && word != "endif":
		holds := active && m.holds(word, rest)
		return append(open, makeCondition{active: holds, settled: holds || !active})
	case last < 0:
		return open
	case word == "endif":
		return open[:last]
	}
	holds := !open[last].settled && (rest == "" || m.holds(firstWord(rest)))
	open[last] = makeCondition{active: holds, settled: holds || open[last].settled}
	return open
}

func (m *makefile) holds(directive, test string) bool {
	if directive == "ifdef" || directive == "ifndef" {
		return m.isSet(m.value(m.expand(test))) == (directive == "ifdef")
	}
	var a, b string
	if inner, inParentheses := strings.CutPrefix(test, "("); inParentheses {
		a, b, _ = cutOutside(strings.TrimSuffix(inner, ")"), ",")
	} else if test != "" {
		a, b, _ = strings.Cut(test[1:], test[:1])
		b = strings.Trim(b, ` "'`)
	}
	if a, b = strings.TrimSpace(m.expand(a)), strings.TrimSpace(m.expand(b)); isComputed(a + b) {
		return m.guess()
	}
	return (a == b) == (directive == "ifeq")
}

func (m *makefile) isSet(value string) bool {
	if isComputed(value) {
		return m.guess()
	}
	return strings.TrimSpace(value) != ""
}

// guess answers a condition that depends on the machine. The Makefile is read again until each has had both answers.
func (m *makefile) guess() bool {
	m.guessed++
	return m.guesses>>(m.guessed-1)&1 == 1
}

// isAssignment reports whether a line's first colon or equals sign belongs to =, :=, ?= or their like.
func isAssignment(line string) bool {
	before, _, found := cutOutside(line, ":=")
	return found && strings.HasPrefix(strings.TrimLeft(line[len(before):], ":"), "=")
}

// statement takes in a line that is no recipe and no condition. whole has its comment too. For a rule it returns the recipe.
func (m *makefile) statement(line, whole string) *[]shell.Step {
	word, rest := firstWord(line)
	targets, after, isRule := cutOutside(line, ":")
	switch {
	case isAssignment(line):
		m.assign(strings.ReplaceAll(line, `\#`, "#"))
	case policy.Word("include|-include|sinclude", word):
		for _, pattern := range strings.Fields(m.expand(rest)) {
			files := m.glob(shell.Resolve(m.at.Dir, pattern))
			if isComputed(pattern) || word == "include" && len(files) == 0 && !policy.Word("*.env*", pattern) {
				m.unseen("the included file %s, which is not known or does not exist", pattern)
			} else if len(files) == 0 {
				m.files = append(m.files, shell.Resolve(m.at.Dir, pattern)) // a rule may make it
			}
			for _, file := range files {
				m.include(file)
			}
		}
	case word == "export":
		names := m.expand(rest)
		m.exportAll = m.exportAll || rest == "" || isComputed(names)
		for _, name := range strings.Fields(names) {
			if v := m.variables[name]; !isComputed(name) {
				v.exported = true
				m.variables[name] = v
			}
		}
	case policy.Word("unexport|vpath", word):
	case isRule:
		return m.rule(strings.Fields(m.expand(strings.TrimSuffix(targets, "&"))), strings.TrimPrefix(after, ":"), whole)
	case strings.TrimSpace(m.expand(line)) != "":
		m.unseen("line %d of %s", m.at.Line, m.Relative(m.at.File))
	}
	return nil
}

func (m *makefile) rule(targets []string, after, whole string) *[]shell.Step {
	recipe := new([]shell.Step)
	prerequisites, _, hasRecipe := cutOutside(after, ";")
	if isAssignment(prerequisites) {
		for _, target := range targets {
			m.settings[target] = append(m.settings[target], after)
		}
		return nil
	}
	if _, code, _ := cutOutside(whole, ";"); hasRecipe {
		*recipe = append(*recipe, m.step(code))
	}
	pattern, rest, isStatic := cutOutside(prerequisites, ":") // as in "a.o b.o: %.o: %.c"
	if isStatic {
		prerequisites = rest
	}
	rule := makeRule{prerequisites: strings.Fields(strings.ReplaceAll(m.expand(prerequisites), "|", " ")), recipe: recipe, at: m.at}
	for _, target := range targets {
		if target = strings.TrimPrefix(target, "./"); m.rules[target] == nil && target != "" {
			m.targets = append(m.targets, target)
		}
		if stem, _ := stemOf(strings.TrimSpace(m.expand(pattern)), target); isStatic {
			m.rules[target] = append(m.rules[target], rule.withStem(stem))
		} else {
			m.rules[target] = append(m.rules[target], rule)
		}
		m.exportAll = m.exportAll || target == ".EXPORT_ALL_VARIABLES"
	}
	return recipe
}

// assign takes in "[override] [export] NAME = value", with any of make's operators.
func (m *makefile) assign(line string) {
	left, value, _ := cutOutside(line, "=")
	left, value = strings.TrimSpace(left), strings.TrimLeft(value, " \t")
	bare := strings.TrimRight(left, ":+?!")
	words := strings.Fields(m.expand(bare))
	if len(words) == 0 {
		return
	}
	name, overrides := words[len(words)-1], slices.Contains(words, "override")
	v, defined := m.variables[name]
	v.exported = v.exported || slices.Contains(words, "export")
	switch operator := left[len(bare):]; {
	case operator == "?" && defined, v.fixed && !overrides:
		if operator == ":" {
			m.expand(value) // its $(shell) runs all the same
		}
	case operator == "+" && v.expanded:
		v.value = strings.TrimSpace(v.value + " " + m.expand(value))
	case operator == "+":
		v.value = strings.TrimSpace(v.value + " " + value)
	case operator == "!":
		v.value, v.expanded = m.output(m.at, m.expand(value)), true
	case strings.HasPrefix(operator, ":"):
		v.value, v.expanded = m.expand(value), true
	default:
		v.value, v.expanded = value, false
	}
	v.fixed = v.fixed || overrides
	m.variables[name] = v
}
