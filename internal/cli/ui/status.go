package ui

import (
	"strings"

	"loadout/internal/catalog/source"
	"loadout/internal/plan"
	"loadout/internal/project"
)

// Status prints a project's batteries, the user's edits and what an update would do.
func (u *UI) Status(s *project.Status) {
	if len(s.Batteries) == 0 {
		u.Out.Line("No battery is installed in %s. `loadout add` offers those that fit.", s.Root)
		return
	}
	u.Out.Line("Project in %s", s.Root)
	var rows [][2]string
	var edits, enforced, conflicts []string
	waiting, deleted := len(s.Pending)+len(s.Conflicts) > 0, false
	for _, b := range s.Batteries {
		rows = append(rows, [2]string{b.Name, describe(b)})
		waiting = waiting || b.Update != ""
		for _, e := range b.Edits {
			if e.Enforced {
				enforced = append(enforced, place(e.Path, e.Entry)+": "+e.State+", and "+b.Name+" enforces it")
				continue
			}
			edits = append(edits, place(e.Path, e.Entry)+": "+e.State)
			waiting = waiting || e.State == plan.NeverCloned
			deleted = deleted || e.State == plan.Deleted
		}
	}
	for _, c := range s.Conflicts {
		conflicts = append(conflicts, place(c.Path, c.Entry))
	}
	u.section("Batteries", rows)
	u.Out.bullets("Your changes", edits)
	if deleted {
		u.Out.Line("  `loadout update --restore` brings back what is deleted, for example by a git merge.")
	}
	u.Out.bullets("Changes that are not allowed", enforced)
	if len(enforced) > 0 {
		u.Out.Line("  `loadout update --restore` puts these back, and keeps your version beside each.")
	}
	u.Out.bullets("An update would change", s.Pending)
	u.Out.bullets("An update would conflict in", conflicts)
	u.Out.bullets("Notes", s.Notices)
	u.Wires(s.Unwired)
	switch {
	case waiting:
		u.Out.Line("\nRun `loadout update`, or `loadout update --dry-run` to see the diff.")
	case s.Current:
		u.Out.Line("\nUp to date.")
	}
}

func describe(b project.BatteryStatus) string {
	parts := []string{b.Version}
	switch b.Update {
	case "":
	case b.Version:
		parts = append(parts, "an update is waiting: its source has changed")
	default:
		parts = append(parts, "an update is waiting: "+b.Update)
	}
	if b.Source != source.Builtin {
		parts = append(parts, "from "+b.Source)
	}
	if b.LayerOnly {
		parts = append(parts, "layer only")
	}
	if !b.Chosen {
		parts = append(parts, "needed by another")
	}
	return strings.Join(append(parts, settings(b.Options)...), ", ")
}
