// Package trust finds what in a plan needs the user's consent: all that comes
// from outside the binary and is not plain Markdown. It looks at what would be
// written, so it asks again exactly when such a part changes.
package trust

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"loadout/internal/claude"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repopath"
	"loadout/internal/source"
	"loadout/internal/text"
)

// Item is one part that could run, grant or send something.
type Item struct {
	Battery string `json:"battery"`
	Source  string `json:"source"`
	Path    string `json:"path"`
	Entry   string `json:"entry,omitempty"`
	Text    string `json:"text"` // verbatim; of Markdown, only the parts that act
	// Code marks a source file of the app, which is too much to show unasked.
	Code bool `json:"code"`
}

// Items returns what needs consent in a plan that takes a project from the old records to the next.
func Items(p *plan.Plan, old lock.State, next []*lock.Record) []Item {
	var items []Item
	records := map[string]*lock.Record{}
	for _, r := range next {
		records[r.Name] = r
		was := old.Record(r.Name)
		if was == nil {
			was = &lock.Record{}
		}
		items = append(items, recordItems(was, r)...)
	}
	for _, c := range p.Contributions {
		r := records[c.Battery]
		item := Item{Battery: r.Name, Source: r.Source, Path: c.Path, Entry: c.Entry, Text: string(c.New)}
		switch {
		case slices.Contains(r.Replaced, c.Path):
			item.Source = "the preset"
		case r.Source == source.Builtin:
			continue
		}
		switch {
		case len(c.Old) > 0 && string(c.Old) == item.Text:
			continue
		case text.IsBinary(c.New):
			item.Text, item.Code = "", true
		case path.Ext(c.Path) == ".md":
			if item.Text = acting(c.New); item.Text == "" || item.Text == acting(c.Old) {
				continue
			}
		default:
			item.Code = c.Entry == "" && r.App && isAppCode(c.Path)
		}
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Battery, b.Battery) })
	return items
}

func isAppCode(name string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".css", ".svg"}, path.Ext(name)) && !strings.Contains("/"+name, "/.") &&
		!strings.Contains("/"+name, "/scripts/") && !strings.Contains(name, ".config.")
}

// recordItems returns what acts through a record and not through a file of the battery's own.
func recordItems(old, r *lock.Record) (items []Item) {
	add := func(from, where, entry string, was, is any) {
		before, _ := json.Marshal(was) // records hold only what JSON does
		after, _ := json.MarshalIndent(is, "", "  ")
		if compact, _ := json.Marshal(is); string(before) != string(compact) {
			items = append(items, Item{Battery: r.Name, Source: from, Path: where, Entry: entry, Text: string(after)})
		}
	}
	for _, name := range r.Omitted {
		if path.Ext(name) != ".md" && !repopath.Under(name, claude.SkillDir) && !slices.Contains(old.Omitted, name) {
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
		if slot, was := r.Defines[name], old.Defines[name]; slot.Wire == nil && (slot.File != was.File || slot.Template != was.Template) {
			items = append(items, Item{Battery: r.Name, Source: r.Source, Path: slot.File, Entry: "template", Text: slot.Template})
		}
	}
	if len(r.Commands) > 0 {
		add(r.Source, "the project's commands", r.Routes, []any{old.Commands, old.Routes}, []any{r.Commands, r.Routes})
	}
	return items
}

// grants lists the frontmatter keys with which Markdown runs something or widens what may be done.
const grants = "hooks allowed-tools allowedTools permissionMode mcpServers memory initialPrompt shell"

// acting returns the parts of a Markdown file that are more than words: the
// frontmatter if it has hooks or grants, inline shell, and imports of other kinds of file.
func acting(data []byte) string {
	if strings.HasPrefix(string(data), "#!") {
		return string(data) // it is written as an executable
	}
	var parts []string
	d := claude.ReadDocument(data)
	if hasGrants(d) {
		parts = append(parts, strings.TrimSpace(actingHead(d)))
	}
	parts = append(parts, inlineShell(string(data))...)
	for _, imported := range claude.Imports(d) {
		if name := strings.TrimRight(imported.Path, ".,;:!?)"); path.Ext(name) != ".md" && strings.ContainsAny(name, "./~") {
			parts = append(parts, "@"+imported.Path)
		}
	}
	return strings.Join(parts, "\n")
}

// inlineShell returns the commands that Claude Code runs as it loads a skill.
// It takes !`…` for one only after white space, so `done!` is a word.
func inlineShell(body string) (commands []string) {
	for i := 0; i < len(body); i++ {
		closer := "`"
		switch rest := body[i:]; {
		case strings.HasPrefix(rest, "```!"):
			closer = "```"
		case !strings.HasPrefix(rest, "!`") || endsInWord(body[max(0, i-20):i]):
			continue
		}
		start := i + len(closer) + 1
		command, _, _ := strings.Cut(body[start:], closer)
		commands, i = append(commands, body[i:start]+command+closer), start-1
	}
	return commands
}

// endsInWord is false where the body starts, and after a placeholder such as $1, which may end in a space.
func endsInWord(s string) bool {
	word := s[strings.LastIndexFunc(s, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf })+1:]
	return word != "" && word[0] < utf8.RuneSelf && !strings.Contains(word, "$") && !strings.HasSuffix(word, claude.Fence)
}

func hasGrants(d claude.Document) bool {
	for _, key := range strings.Fields(grants) {
		// What does not parse here might in the client, so there the word is enough.
		if d.Fields.Get(key) != nil || (d.Fault != nil && strings.Contains(d.Head, key)) {
			return true
		}
	}
	return (d.Fault != nil && strings.Contains(d.Head, `\`)) || d.Fields.Get("<<") != nil
}

// actingHead returns frontmatter without its one-line description, so that new wording asks for no new consent.
func actingHead(d claude.Document) string {
	lines := strings.Split(d.Head, "\n")
	if description := d.Fields.Get("description"); description != nil && d.Fault == nil {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "description: "+description.Text })
	}
	return strings.Join(lines, "\n")
}
