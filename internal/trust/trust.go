// Package trust finds what in a plan needs the user's consent: all that comes
// from outside the binary and is not plain Markdown. It looks at what would be
// written, so it asks again exactly when such a part changes.
package trust

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog/source"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// Item is one part that could run, grant or send something.
type Item struct {
	Battery string `json:"battery"`
	Source  string `json:"source"`
	Path    string `json:"path"`
	Entry   string `json:"entry,omitempty"`
	Text    string `json:"text"` // verbatim; of Markdown, only the parts that run or grant something
}

// Items returns what needs consent in a plan, given the lock before it and the files after it.
func Items(p *plan.Plan, old lock.State, after *repofs.Tree) []Item {
	var items []Item
	records := map[string]*lock.Record{}
	for _, r := range p.Records {
		records[r.Name] = r
		was := old.Record(r.Name)
		if was == nil {
			was = &lock.Record{}
		}
		items = append(items, recordItems(was, r)...)
	}
	for _, c := range p.Contributions {
		r := records[c.Battery] // nil for a battery that the user removes
		if r == nil || (r.Source == source.Builtin && !slices.Contains(r.Replaced, c.Path)) {
			continue
		}
		item := Item{Battery: r.Name, Source: r.Source, Path: c.Path, Entry: c.Entry, Text: shown(c, after)}
		if slices.Contains(r.Replaced, c.Path) {
			item.Source = "the preset"
		}
		if item.Text != "" {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Battery, b.Battery) })
	return items
}

// shown returns what the user has to see of a contribution, or "" if it needs no consent.
func shown(c plan.Contribution, after *repofs.Tree) string {
	switch {
	case c.Removed && isProtection(c):
		return "(taken out) " + string(c.Old)
	case c.Removed || (len(c.Old) > 0 && bytes.Equal(c.Old, c.New)):
		return ""
	case text.IsBinary(c.New):
		return fmt.Sprintf("(%d bytes that are not text)", len(c.New))
	case path.Ext(c.Path) == ".md" && !repofs.Under(c.Path, ".github/workflows") && !isOtherClientsAgent(c.Path):
		return markdownChange(c, after)
	}
	return cmp.Or(string(c.New), "(empty)")
}

// isProtection reports whether a contribution may stop a tool call. Any part of another client's configuration may.
func isProtection(c plan.Contribution) bool {
	return claude.IsProtectionEntry(c.Path, c.Entry) || isPolicyFile(c.Path) ||
		isOtherClientsAgent(c.Path) || (isForOtherClient(c.Path) && path.Ext(c.Path) != ".md")
}

func isPolicyFile(name string) bool {
	return repofs.Under(name, policy.Dir) && path.Ext(name) == ".json"
}

// recordItems returns what a battery changes without a file of its own: slot entries, slot templates, commands, and files that a preset omits.
func recordItems(old, r *lock.Record) (items []Item) {
	add := func(from, where, entry string, was, is any) {
		before, _ := json.Marshal(was) // records hold only what JSON does
		after, _ := json.MarshalIndent(is, "", "  ")
		if compact, _ := json.Marshal(is); string(before) != string(compact) {
			items = append(items, Item{Battery: r.Name, Source: from, Path: where, Entry: entry, Text: string(after)})
		}
	}
	for _, name := range r.Omitted {
		if path.Ext(name) != ".md" && !repofs.Under(name, claude.SkillDir) && !slices.Contains(old.Omitted, name) {
			items = append(items, Item{Battery: r.Name, Source: "the preset", Path: name, Text: "(left out)"})
		}
	}
	if r.Source == source.Builtin {
		return items
	}
	for _, name := range slices.Sorted(maps.Keys(r.Slots)) {
		add(r.Source, "slot "+name, "", old.Slots[name], r.Slots[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Defines)) {
		slot, was := r.Defines[name], old.Defines[name]
		if slot.Wire == nil && (slot.File != was.File || slot.Template != was.Template) {
			items = append(items, Item{Battery: r.Name, Source: r.Source, Path: slot.File, Entry: "template", Text: slot.Template})
		}
	}
	if len(r.Commands) > 0 {
		add(r.Source, "the project's commands", r.Routes, []any{old.Commands, old.Routes}, []any{r.Commands, r.Routes})
	}
	return items
}
