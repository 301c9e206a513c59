package ui

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"loadout/internal/doctor"
	"loadout/internal/plan"
)

// ReportOptions says how to print doctor's report.
type ReportOptions struct {
	Root     string
	All      bool // do not shorten long lists
	AfterFix bool
}

// How long a list may be before the report shortens it.
const (
	maxFindingsPerCode = 10
	maxHintsPerCode    = 3
	maxAgents          = 20
	maxContextFiles    = 5
	maxNames           = 8
)

// shown returns how many of a list's items to print.
func (o ReportOptions) shown(length, limit int) int {
	if o.All || length <= limit+1 { // a line that says "1 more" would save nothing
		return length
	}
	return limit
}

// printable replaces control characters, so that text from a repo cannot control the terminal or break a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '\uFFFD'
		}
		return r
	}, text)
}

// Report prints doctor's findings, the worst first, then the agents, the context and a line of totals.
func (u *UI) Report(r *doctor.Report, o ReportOptions) {
	buffer := bufio.NewWriter(u.Out)
	defer buffer.Flush()
	out := u.Out
	out.Writer = buffer
	out.Line("Checked %s", printable(o.Root))
	for _, group := range []struct {
		severity doctor.Severity
		heading  string
		style    style
		limit    int
	}{
		{doctor.Error, "Errors", red, maxFindingsPerCode},
		{doctor.Warning, "Warnings", yellow, maxFindingsPerCode},
		{doctor.Hint, "Hints", dim, maxHintsPerCode},
	} {
		if r.Count(group.severity) > 0 {
			out.heading(group.heading)
		}
		for _, same := range groupBy(r.Findings, func(f doctor.Finding) string { return string(f.Code) }) {
			if same[0].Severity == group.severity {
				out.findings(same, o.shown(len(same), group.limit), group.style)
			}
		}
	}
	out.agents(r.Agents, o)
	out.context(r.Context, o)
	for _, c := range r.Clients {
		out.client(c, o)
	}
	out.Line("\n%s", totals(r, o.AfterFix))
}

// groupBy groups items by a key, in the order in which the keys first appear.
func groupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// findings prints the first n findings of one code. Those with the same message share it.
func (s Stream) findings(findings []doctor.Finding, n int, st style) {
	for _, same := range groupBy(findings[:n], func(f doctor.Finding) string { return f.Message + f.Fix }) {
		for _, f := range same {
			s.Line("  %s  %s", s.paint(cyan, fmt.Sprintf("%s:%d", printable(f.File), f.Line)), s.paint(st, string(f.Code)))
		}
		s.Line("    %s", s.wrapped(printable(same[0].Message), 4))
		s.Line("    %s", s.paint(dim, s.wrapped("fix: "+printable(same[0].Fix), 4)))
	}
	if n < len(findings) {
		s.Line("  %d more of %s (--all lists them)", len(findings)-n, s.paint(st, string(findings[0].Code)))
	}
}

func totals(r *doctor.Report, afterFix bool) string {
	line := fmt.Sprintf("%s, %s, %s",
		count(r.Count(doctor.Error), "error", "errors"),
		count(r.Count(doctor.Warning), "warning", "warnings"),
		count(r.Count(doctor.Hint), "hint", "hints"))
	if len(r.Findings) == 0 {
		line = "No findings"
	}
	if r.Silenced > 0 {
		line += fmt.Sprintf("; %d silenced", r.Silenced)
	}
	fixable := slices.DeleteFunc(slices.Clone(r.Findings), func(f doctor.Finding) bool { return !f.Fixable })
	if len(fixable) > 0 && !afterFix {
		return fmt.Sprintf("%s. `loadout doctor --fix` has a repair for %d.", line, len(fixable))
	}
	return line + "."
}

// agents prints each agent's tools. Of many agents it prints only how many have each kind of access.
func (s Stream) agents(agents []doctor.Agent, o ReportOptions) {
	if len(agents) == 0 {
		return
	}
	if o.shown(len(agents), maxAgents) < len(agents) {
		s.heading(fmt.Sprintf("Agents: %d (--all lists each with its tools)", len(agents)))
		for _, same := range groupBy(agents, doctor.Agent.Access) {
			s.Line("  %7d  %s", len(same), same[0].Access())
		}
		return
	}
	var rows [][2]string
	for _, agent := range agents {
		tools := strings.Join(agent.ToolsByServer(), ", ")
		if agent.Inherits {
			tools = "no list, so " + tools
		} else if tools == "" {
			tools = "no tools"
		}
		rows = append(rows, [2]string{printable(agent.Name), printable(agent.Reach() + ": " + tools)})
	}
	s.heading("Agents")
	s.table(rows)
}

// client prints what another client loads, with its agents grouped by what they can do.
func (s Stream) client(c doctor.Client, o ReportOptions) {
	list := func(names []string) string {
		n := o.shown(len(names), maxNames)
		if n < len(names) {
			names = append(names[:n:n], fmt.Sprintf("%d more", len(names)-n))
		}
		return printable(cmp.Or(strings.Join(names, ", "), "none"))
	}
	guard := "does not run"
	if c.Guarded {
		guard = "runs"
	}
	rows := [][2]string{{"instructions", list(c.Instructions)}, {"skills", list(c.Skills)}, {"servers", list(c.Servers)}, {"guard", guard}}
	for _, same := range groupBy(c.Agents, doctor.Agent.Reach) {
		var names []string
		for _, agent := range same {
			names = append(names, agent.Name)
		}
		rows = append(rows, [2]string{"agents", printable(same[0].Reach()) + ": " + list(names)})
	}
	if len(c.AbsentAgents) > 0 {
		rows = append(rows, [2]string{"agents", "absent: " + list(c.AbsentAgents)})
	}
	s.heading("In " + c.Title + ", once the repo is trusted there")
	s.table(rows)
}

func (s Stream) context(c doctor.Context, o ReportOptions) {
	if len(c.Files) == 0 {
		return
	}
	s.heading(fmt.Sprintf("Always in context: %d characters, about %d tokens", c.Characters, c.Tokens()))
	n, rest := o.shown(len(c.Files), maxContextFiles), c.Characters
	for _, cost := range c.Files[:n] {
		s.Line("  %7d  %s", cost.Characters, printable(cost.File))
		rest -= cost.Characters
	}
	if n < len(c.Files) {
		s.Line("  %7d  %d more files (--all lists them)", rest, len(c.Files)-n)
	}
}

// Redacted returns a copy of a plan with its secrets hidden, for display.
func Redacted(p *plan.Plan) *plan.Plan {
	shown := &plan.Plan{}
	for _, c := range p.Changes {
		c.Old = []byte(doctor.Redact(string(c.Old)))
		c.New = []byte(doctor.Redact(string(c.New)))
		shown.Changes = append(shown.Changes, c)
	}
	return shown
}

// Fixes prints the repairs that doctor would make, and those that it leaves to the user.
func (u *UI) Fixes(fixes doctor.Fixes) {
	var repairs, withheld []string
	for _, f := range fixes.Repaired {
		repairs = append(repairs, printable(fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)))
	}
	for _, w := range fixes.Withheld {
		withheld = append(withheld, printable(w.Path+": "+w.Message))
	}
	u.Out.bullets("To repair", repairs)
	u.Out.bullets("Left for you to repair", withheld)
}

// Fixed says whether the repairs were written.
func (u *UI) Fixed(fixes doctor.Fixes, written bool) {
	switch {
	case written:
		u.Out.Line("\n%s\n", u.Out.paint(green, "Repaired "+count(len(fixes.Files), "file", "files")+"."))
	case len(fixes.Files) == 0:
		u.Out.Line("Nothing that --fix can repair.\n")
	default:
		u.Out.Line("A dry run: nothing was written.\n")
	}
}
