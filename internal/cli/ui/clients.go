package ui

import (
	"strings"

	"loadout/internal/client"
)

// clients prints how each other client enforces the agents' limits, and what it cannot take over unchanged.
func (u *UI) clients(translations []client.Translation) {
	for _, t := range translations {
		var lines []string
		for _, group := range []struct {
			hold  client.Hold
			about string
		}{
			{client.NoLimits, "Without limits, as in Claude Code"},
			{client.ByClient, "Held to their limits by " + t.Title},
			{client.ByGuard, "Held to their limits by the guard"},
		} {
			var names []string
			for _, a := range t.Agents {
				if a.Hold == group.hold {
					names = append(names, a.Name)
				}
			}
			if len(names) > 0 {
				lines = append(lines, group.about+": "+strings.Join(names, ", ")+".")
			}
		}
		about := map[client.Hold]string{client.FewerTools: " has fewer tools: ", client.LeftOut: " is left out: ", client.UsersOwn: " is not derived: "}
		for _, a := range t.Agents {
			if a.Why != "" {
				lines = append(lines, a.Name+about[a.Hold]+a.Why+".")
			}
		}
		u.Out.bullets("In "+t.Title, append(lines, t.Notes...))
	}
}
