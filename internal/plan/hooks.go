package plan

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/merge"
)

// keepHookScripts spares a file that a remaining hook still runs, such as a
// hook that the user edited or wrote, and the files that such a script names.
func (b *builder) keepHookScripts() error {
	doomed := slices.DeleteFunc(slices.Sorted(maps.Keys(b.changes)), func(name string) bool {
		return !b.changes[name].Delete || merge.IsShared(name) || strings.HasSuffix(name, ".md")
	})
	if len(doomed) == 0 {
		return nil
	}
	hooks := b.remainingHooks()
	var spare func(name string)
	spare = func(name string) {
		script := b.changes[name].Old
		delete(b.changes, name)
		b.note(name, "", "a hook of yours still runs it, so it stays")
		for _, other := range doomed {
			if b.changes[other] != nil && path.Dir(other) == path.Dir(name) && bytes.Contains(script, []byte(path.Base(other))) {
				spare(other)
			}
		}
	}
	for _, name := range doomed {
		if b.changes[name] != nil && strings.Contains(hooks, name) {
			spare(name)
		}
	}
	return nil
}

// remainingHooks returns the text of all that may register a hook after this
// plan: both settings files, and the frontmatter of agents and skills that stay
// because they were edited. What cannot be read runs no hook.
func (b *builder) remainingHooks() string {
	var all strings.Builder
	for _, name := range []string{".claude/settings.json", ".claude/settings.local.json"} {
		f, _ := b.read(name)
		if doc, err := merge.Open(name, f.data, nil); err == nil {
			hooks, _ := doc.Value("/hooks")
			all.WriteString(hooks)
		}
	}
	for _, note := range b.plan.Notes {
		if strings.HasPrefix(note.Path, ".claude/") && strings.HasSuffix(note.Path, ".md") {
			f, _ := b.read(note.Path)
			frontmatter, _, _ := bytes.Cut(f.data, []byte("\n---"))
			all.Write(frontmatter)
		}
	}
	return all.String()
}
