package policy

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loadout/internal/guard/shell"
)

// Word reports whether s is one of the alternatives in "a|b*", where * is any text.
func Word(pattern, s string) bool {
	for alternative := range strings.SplitSeq(pattern, "|") {
		if wildcard(alternative, s) {
			return true
		}
	}
	return false
}

func wildcard(pattern, s string) bool {
	head, rest, open := strings.Cut(pattern, "*")
	if !open {
		return pattern == s
	}
	s, ok := strings.CutPrefix(s, head)
	for ok && strings.Contains(rest, "*") {
		head, rest, _ = strings.Cut(rest, "*")
		_, s, ok = strings.Cut(s, head)
	}
	return ok && strings.HasSuffix(s, rest)
}

// Names reports whether name matches one of the patterns, and none that starts with "!".
func Names(patterns []string, name string) bool {
	return listed(patterns, func(pattern string) bool { return Word(pattern, name) })
}

// Paths is Names for a slash-separated path. * stays within a folder and **
// crosses them; a pattern without a slash is for the file's name at any depth,
// and one that starts with a slash or "~" is for the path from there.
func Paths(patterns []string, name string) bool {
	return listed(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			return doublestar.MatchUnvalidated(pattern, name[strings.LastIndexByte(name, '/')+1:])
		}
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, "/"+name)
	})
}

func listed(patterns []string, matches func(string) bool) bool {
	found := false
	for _, pattern := range patterns {
		if exception, negated := strings.CutPrefix(pattern, "!"); negated && matches(exception) {
			return false
		} else if !negated && !found {
			found = matches(pattern)
		}
	}
	return found
}

// pattern is a command pattern, less its program.
type pattern struct {
	operands  []string
	required  [][]string // of each, one flag must be there; "--flag=value" asks for that value
	optional  []string
	forbidden []string
	valued    string
	closed    bool // no flag but those that it names
	ends      bool // no operand but those that it names
}

func parse(source string, c *shell.Command) (p pattern, forProgram bool) {
	program, rest, _ := strings.Cut(strings.TrimSpace(source), " ")
	if !Word(program, c.Name) {
		return p, false
	}
	for word := range strings.FieldsSeq(rest) {
		flags := strings.Split(strings.Trim(word, "![]"), "|")
		switch {
		case word == "$":
			p.ends = true
			continue
		case word == "!-*":
			p.closed = true
			continue
		case strings.HasPrefix(word, "!-"):
			p.forbidden = append(p.forbidden, flags...)
		case strings.HasPrefix(word, "[-"):
			p.optional = append(p.optional, flags...)
		case strings.HasPrefix(word, "-"):
			p.required = append(p.required, flags)
		default:
			p.operands = append(p.operands, word)
			continue
		}
		for _, flag := range flags {
			if name, _, valued := strings.Cut(flag, "="); valued {
				p.valued += " " + name
			} else if len(flag) > 2 && flag[1] != '-' {
				p.valued += " " + flag + shell.Whole
			}
		}
	}
	return p, true
}

// isFlag matches "--name", "--name=" and "--name=value". loosely, the start of a long name counts for the whole.
func isFlag(spec string, f shell.Flag, loosely bool) bool {
	name, value, _ := strings.Cut(spec, "=")
	return (name == f.Name || (loosely && f.Is(name))) && (value == "" || wildcard(strings.ToLower(value), strings.ToLower(f.Value.Text)))
}

func anyFlag(specs []string, flags []shell.Flag, loosely bool) bool {
	return slices.ContainsFunc(flags, func(f shell.Flag) bool {
		return slices.ContainsFunc(specs, func(spec string) bool { return isFlag(spec, f, loosely) })
	})
}

func (p pattern) flagsFit(flags []shell.Flag, loosely bool) bool {
	return !anyFlag(p.forbidden, flags, true) &&
		!slices.ContainsFunc(p.required, func(specs []string) bool { return !anyFlag(specs, flags, loosely) })
}

func (p pattern) namesAll(flags []shell.Flag) bool {
	named := slices.Concat(append(p.required, p.optional)...)
	return !slices.ContainsFunc(flags, func(f shell.Flag) bool {
		isCount := strings.Trim(f.Name, "-0123456789") == "" // as in -20
		return !isCount && !anyFlag(named, []shell.Flag{f}, false)
	})
}

// Stops reports whether one of a rule's patterns covers c. In doubt it does:
// a word after an unknown flag may be that flag's value, or the subcommand.
func Stops(patterns []string, c *shell.Command) bool {
	return slices.ContainsFunc(patterns, func(source string) bool {
		p, forProgram := parse(source, c)
		if !forProgram {
			return false
		}
		o := shell.Parse(c.Args, p.valued)
		wanted, afterFlag := p.operands, false
		for _, arg := range c.Args {
			switch isFlag := strings.HasPrefix(arg.Text, "-"); {
			case isFlag:
				afterFlag = !strings.Contains(arg.Text, "=")
				continue
			case len(wanted) > 0 && Word(wanted[0], arg.Text):
				wanted = wanted[1:]
			case !afterFlag && (len(wanted) > 0 || p.ends):
				return false
			}
			afterFlag = false
		}
		return len(wanted) == 0 && p.flagsFit(o.Flags, true) && !anyFlag([]string{"--help"}, o.Flags, false)
	})
}

// Allows reports whether one of an allow list's patterns covers c. In doubt it does not.
func Allows(patterns []string, c *shell.Command) bool {
	return slices.ContainsFunc(patterns, func(source string) bool {
		p, forProgram := parse(source, c)
		return forProgram && p.allows(c.Args)
	})
}

func (p pattern) allows(args []shell.Value) bool {
	var flags []shell.Flag
	wanted := p.operands
	// Only flags that the pattern knows may come before a subcommand: another could take it for its value.
	for len(wanted) > 0 && wanted[0] != "*" {
		o := shell.ParseLeading(args, p.valued)
		if len(o.Operands) == 0 || !p.namesAll(o.Flags) || !o.Operands[0].Known() || !Word(wanted[0], o.Operand(0)) {
			return false
		}
		flags = append(flags, o.Flags...)
		args = o.After(1)
		wanted = wanted[1:]
	}
	o := shell.Parse(args, p.valued)
	flags = append(flags, o.Flags...)
	if p.ends && (len(o.Operands) > len(wanted) ||
		slices.ContainsFunc(o.Operands, func(v shell.Value) bool { return v.Glob || v.Crafted })) {
		return false
	}
	if p.closed || len(p.forbidden) > 0 {
		if hidesFlag(args, p.valued) || (p.closed && !p.namesAll(flags)) {
			return false
		}
		// A "--" that is an unknown flag's value ends nothing.
		if i := slices.Index(shell.Texts(args), "--"); i > 0 && strings.HasPrefix(args[i-1].Text, "-") {
			flags = append(flags, shell.Parse(args[i+1:], p.valued).Flags...)
		}
	}
	return p.flagsFit(flags, false)
}

// hidesFlag reports whether an argument that is not known, or that seems to be
// a flag's value, could turn out to be a flag.
func hidesFlag(args []shell.Value, valued string) bool {
	if slices.ContainsFunc(shell.Parse(args, valued).Flags, func(f shell.Flag) bool { return strings.Contains(f.Name, shell.Hole) }) {
		return true
	}
	for i, arg := range args {
		if arg.Text == "--" {
			break
		}
		isValue := i > 0 && slices.Contains(strings.Fields(valued), args[i-1].Text)
		if (arg.Crafted && !arg.Known()) || (isValue && strings.HasPrefix(arg.Text, "-")) {
			return true
		}
	}
	return false
}
