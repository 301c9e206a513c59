package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/claude"
	"loadout/internal/plan"
)

// ToDo says what is left for the user once a draft is applied. Call it before applying.
func (p *Project) ToDo(d *Draft) []string {
	var todo []string
	arrived := slices.DeleteFunc(slices.Clone(d.rendered), func(b plan.Battery) bool {
		old := p.State.Record(b.Record.Name)
		return old != nil && old.App == b.Record.App
	})
	brought := contentsOf(arrived, false)
	if len(brought.Env) > 0 {
		todo = append(todo, fmt.Sprintf("New in %s.env.example: %s.", d.Facts.App, strings.Join(brought.Env, ", ")))
	}
	if len(brought.Agents) > 0 && !exists(filepath.Join(p.Root, claude.AgentDir)) {
		todo = append(todo, "Restart Claude Code: a running session does not notice a repo's first agent.")
	}
	if len(brought.Servers) > 0 {
		todo = append(todo, "Start Claude Code anew and connect with /mcp to: "+strings.Join(brought.Servers, ", ")+".")
	}
	if len(arrived) > 0 && (d.Facts.App != "" || p.env.Dir != p.Root) {
		todo = append(todo, "Start Claude Code in "+p.Root+": from a subfolder it does not read .claude/settings.json.")
	}
	return todo
}
