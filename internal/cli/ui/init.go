package ui

import (
	"slices"
	"strings"

	"loadout/internal/project"
)

// Found prints what init found in a repo, and where.
func (u *UI) Found(f *project.Found) {
	u.Out.Line("Read %s", printable(f.Root))
	var rows [][2]string
	for _, name := range slices.Concat(f.Repo.Languages, f.Repo.Technologies) {
		rows = append(rows, [2]string{name, f.Evidence[name]})
	}
	rows = append(rows, [2]string{"package manager", strings.Join(f.Repo.PackageManagers, ", ")})
	u.section("Found", rows)
	rows = nil
	for _, c := range f.Repo.Commands {
		from := c.From
		if c.HasTrap() && c.Writes {
			from += "; rewrites files"
		}
		rows = append(rows, [2]string{c.Role, c.Line() + " (" + from + ")"})
	}
	u.section("Commands", rows)
}

// Summary prints doctor's totals, and how many of the errors the repo had before.
func (u *UI) Summary(before, now project.Health) {
	line := count(now.Errors, "error", "errors") + ", " + count(now.Warnings, "warning", "warnings") + "."
	if had := min(before.Errors, now.Errors); had > 0 {
		line += " The repo had " + count(had, "error", "errors") + " before."
	}
	if now != (project.Health{}) {
		line += " `loadout doctor` has the details."
	}
	u.Out.heading("Doctor")
	u.Out.Line("  %s", line)
}
