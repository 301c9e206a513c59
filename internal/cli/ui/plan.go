package ui

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/project"
	"loadout/internal/render"
	"loadout/internal/text"
)

// Action names what a change does to its file.
func Action(c plan.Change) string {
	switch {
	case c.Delete:
		return "delete"
	case c.Existed:
		return "change"
	}
	return "create"
}

// Draft prints what a draft would do. Files that it creates are listed only if listNew is true.
func (u *UI) Draft(d *project.Draft, listNew bool) {
	var rows [][2]string
	for _, change := range d.Resolved.Changes {
		rows = append(rows, batteryRow(change))
	}
	u.section("Batteries", rows)
	u.Plan(d.Plan, slices.Concat(d.Notices, d.Offered()), listNew)
	u.clients(d.ClientNews())
}

// Plan prints the files that a plan changes, those that stay as the user has them, and notices.
func (u *UI) Plan(p *plan.Plan, notices []string, listNew bool) {
	out := u.Out
	var lines strings.Builder
	signs := map[string]string{"create": out.paint(green, "+"), "change": out.paint(yellow, "~"), "delete": out.paint(red, "-")}
	for _, c := range p.Changes {
		if !c.IsLock() && (listNew || c.Existed) {
			lines.WriteString("  " + signs[Action(c)] + " " + c.Path + "\n")
		}
	}
	if lines.Len() > 0 {
		out.heading("Files")
		_, _ = io.WriteString(out, lines.String())
	}
	var notes []string
	for _, note := range p.Notes {
		notes = append(notes, place(note.Path, note.Entry)+": "+note.Message)
	}
	out.bullets("Your own files and edits", notes)
	out.bullets("Ignored by git, so each teammate gets these with `loadout update`", p.Ignored)
	out.bullets("Notes", notices)
}

func batteryRow(m resolve.VersionChange) [2]string {
	label, about := "+ "+m.Name, m.Summary
	switch {
	case m.To == "":
		label, about = "- "+m.Name, "removed"
	case m.From == m.To:
		label = "~ " + m.Name
		about = "changed, at " + m.To
	case m.From != "":
		label = "~ " + m.Name
		about = m.From + " → " + m.To
	}
	var remarks []string
	if m.Why != "" {
		remarks = append(remarks, m.Why)
	}
	if m.Source != "" {
		remarks = append(remarks, strings.TrimSuffix(fmt.Sprintf("from %s at %.7s", m.Source, m.Commit), " at "))
	}
	remarks = append(remarks, slices.DeleteFunc(settings(m.Options), isUnset)...)
	if len(remarks) > 0 {
		about += " (" + strings.Join(remarks, ", ") + ")"
	}
	return [2]string{label, about}
}

func isUnset(pair string) bool { return strings.IndexByte(pair, '=') == len(pair)-1 }

func settings(options map[string]string) []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, name+"="+options[name])
	}
	return pairs
}

func place(path, entry string) string {
	if entry == "" {
		return path
	}
	return path + " (" + strings.NewReplacer("~1", "/", "~0", "~").Replace(entry) + ")"
}

// Conflict prints both sides of a conflict.
func (u *UI) Conflict(c plan.Conflict) {
	u.Out.heading("Conflict in " + place(c.Path, c.Entry))
	u.Out.Line("%s", visible(strings.TrimSuffix(c.Sides, "\n")))
}

// Diff returns a change as a unified diff.
func Diff(c plan.Change) string {
	from, to := "a/"+c.Path, "b/"+c.Path
	if !c.Existed {
		from = "/dev/null"
	}
	if c.Delete {
		to = "/dev/null"
	}
	if text.IsBinary(c.Old) || text.IsBinary(c.New) {
		return fmt.Sprintf("Binary files %s and %s differ\n", from, to)
	}
	return udiff.Unified(from, to, string(c.Old), string(c.New))
}

// Diffs prints every change but those to the lock.
func (u *UI) Diffs(p *plan.Plan) {
	var out strings.Builder
	styles := map[byte]style{'+': green, '-': red, '@': cyan}
	for _, c := range p.Changes {
		if c.IsLock() {
			continue
		}
		if slices.Contains(host.AllLockfiles(), c.Path) { // thousands of lines that nobody reads
			out.WriteString(c.Path + ": the tested versions of the packages in package.json\n")
			continue
		}
		for line := range strings.Lines(visible(Diff(c))) {
			if st, marked := styles[line[0]]; marked {
				line = u.Out.paint(st, strings.TrimSuffix(line, "\n")) + "\n"
			}
			out.WriteString(line)
		}
	}
	u.Out.Line("\n%s", out.String())
}

// DryRun prints what a plan would write.
func (u *UI) DryRun(p *plan.Plan) {
	u.Diffs(p)
	u.Out.Line("A dry run: nothing was written.")
}

// Wires prints the lines that the user pastes into their own code.
func (u *UI) Wires(wires []host.Wire) {
	for _, w := range wires {
		if w.New {
			u.Out.heading("To connect " + w.Module + ", create " + w.File + " with:")
		} else {
			u.Out.heading("To connect " + w.Module + ", paste into " + w.File + ":")
		}
		u.Out.Line("    %s", strings.ReplaceAll(strings.TrimSpace(w.Lines), "\n", "\n    "))
	}
}

// Done prints the end of a command that changed a project.
func (u *UI) Done(d *project.Draft, todo []string) {
	u.Out.Line("\n%s", u.Out.paint(green, "Done."))
	u.Out.bullets("Left to do", todo)
	u.Wires(d.Wires)
}

// NextStep is a command for the user to run, and what it gives.
type NextStep struct{ Command, About string }

// Created prints the end of a create.
func (u *UI) Created(d *project.Draft, dir string, next []NextStep, command string) {
	out, c := u.Out, render.ContentsOf(d.Rendered.Batteries, false)
	what := d.Rendered.Facts.Name
	if dir != what {
		what += " in " + dir
	}
	out.Line("\n%s %s", out.paint(green, "Created"), what)
	out.Line("  %s", out.wrapped(count(len(d.Rendered.Records), "battery", "batteries")+"; for Claude Code, "+layerSummary(c)+".", 2))
	out.heading("Next")
	column := 16
	for _, step := range next {
		if step.About != "" {
			column = max(column, len(step.Command)+2)
		}
	}
	for _, step := range next {
		comment := ""
		if step.About != "" {
			comment = strings.Repeat(" ", column-len(step.Command)) + out.paint(dim, "# "+step.About)
		}
		out.Line("  %s%s", out.paint(cyan, step.Command), comment)
	}
	out.bullets("For the other coding agents", d.ClientSteps())
	out.heading("The same project again")
	out.Line("  %s", command)
}

func layerSummary(c render.Contents) string {
	return fmt.Sprintf("%s, %s, %s, %s and %s",
		count(len(c.Agents), "agent", "agents"),
		count(len(c.Rules), "rule file", "rule files"),
		count(len(c.Skills), "skill", "skills"),
		count(len(c.Hooks), "hook", "hooks"),
		count(len(c.Servers), "MCP server", "MCP servers"))
}
