package cli

import (
	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/ui"
	"loadout/internal/client"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/project"
	"loadout/internal/render"
	"loadout/internal/trust"
)

// result is what --json prints for a writing command.
type result struct {
	Root      string                  `json:"root"`
	Written   bool                    `json:"written"`
	Batteries []resolve.VersionChange `json:"batteries"`
	Changes   []change                `json:"changes"`
	Kept      []plan.Note             `json:"kept"`
	Conflicts []plan.Conflict         `json:"conflicts"`
	Ignored   []string                `json:"ignored"`
	Notices   []string                `json:"notices"`
	Clients   []client.Translation    `json:"clients,omitempty"`
	Trust     []trust.Item            `json:"trust"`
	Gained    []resolve.Offer         `json:"gained,omitempty"`
	Wires     []host.Wire             `json:"wires"`
	ToDo      []string                `json:"todo"`
	Repo      *render.Repo            `json:"repo,omitempty"`
	Command   string                  `json:"command,omitempty"`
}

type change struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	Diff   string `json:"diff,omitempty"`
}

// orEmpty makes a nil slice encode as [], and not as null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

func changesOf(p *plan.Plan, withDiffs bool) []change {
	changes := []change{}
	for _, c := range p.Changes {
		if c.IsLock() {
			continue
		}
		listed := change{Path: c.Path, Action: ui.Action(c)}
		if withDiffs {
			listed.Diff = ui.Diff(c)
		}
		changes = append(changes, listed)
	}
	return changes
}

func (w *writer) resultOf(p *project.Project, d *project.Draft, written bool, todo []string) result {
	return result{
		Root:      p.Root,
		Written:   written,
		Repo:      w.repo,
		Batteries: orEmpty(d.Resolved.Changes),
		Changes:   changesOf(d.Plan, w.dryRun),
		Kept:      orEmpty(d.Plan.Notes),
		Conflicts: orEmpty(d.Plan.Conflicts),
		Ignored:   orEmpty(d.Plan.Ignored),
		Notices:   orEmpty(d.Notices),
		Clients:   d.Clients,
		Trust:     orEmpty(d.Review.Consent),
		Gained:    d.Resolved.Gained,
		Wires:     orEmpty(d.Wires),
		ToDo:      orEmpty(todo),
	}
}
