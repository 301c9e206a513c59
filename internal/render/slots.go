package render

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/lock"
	"loadout/internal/repopath"
	"loadout/internal/suggest"
)

// entries renders the strings in the battery's slot entries.
func (j *job) entries() error {
	j.out.Slots = map[string][]catalog.Entry{}
	for slot, entries := range j.battery.App.Slots {
		for _, entry := range entries {
			entry = maps.Clone(entry)
			for field, value := range entry {
				if s, isText := value.(string); isText {
					s, err := j.expand(field, s, j.context)
					if err != nil {
						return j.battery.Fault(err, "app", "slots", slot)
					}
					entry[field] = cmp.Or(j.imports[s], s)
				}
			}
			j.out.Slots[slot] = append(j.out.Slots[slot], entry)
		}
	}
	return nil
}

func (j *job) definitions(host *catalog.Battery) error {
	j.out.Defines = map[string]catalog.Slot{}
	for name, slot := range j.battery.App.Defines {
		slot.Wire = nil // our own code imports it
		j.out.Defines[name] = slot
	}
	for name := range j.out.Slots {
		if host == nil || host.App.Defines[name].Wire == nil {
			continue
		}
		slot := host.App.Defines[name]
		file, err := j.expand("wire.file", slot.Wire.File, j.context)
		lines, linesErr := j.expand("wire.lines", slot.Wire.Lines, j.context)
		file = path.Clean(file)
		if err := cmp.Or(err, linesErr, repopath.Check(file)); err != nil {
			return host.Fault(err, "app", "defines", name, "wire")
		}
		slot.Wire = &catalog.Wire{File: file, Lines: lines}
		j.out.Defines[name] = slot
	}
	for name, slot := range j.out.Defines {
		slot.File = j.context.Project.place(slot.File)
		if err := repopath.Check(slot.File); err != nil {
			return fmt.Errorf("slot %s: %w", name, err)
		}
		j.out.Defines[name] = slot
	}
	return nil
}

// Wiring holds, by path, the means to render each slot's file. It is for one goroutine.
type Wiring map[string]func() ([]byte, error)

// Render returns a slot's file, and nil for a path that is none.
func (w Wiring) Render(name string) ([]byte, error) {
	if w[name] == nil {
		return nil, nil
	}
	return w[name]()
}

// Wiring returns the slots' files, from the records alone. If only is not nil, it picks the slots.
func (r *Renderer) Wiring(records []*lock.Record, project Project, only map[string]bool) (Wiring, error) {
	s := r.scope()
	files := Wiring{}
	done := map[string]bool{}
	for _, definer := range records {
		for _, name := range slices.Sorted(maps.Keys(definer.Defines)) {
			slot := definer.Defines[name]
			if done[name] && slot.Wire == nil {
				return nil, fmt.Errorf("battery %s defines the slot %s, which another battery defines too\nRename one of the two",
					definer.Name, name)
			}
			if done[name] || (only != nil && !only[name]) {
				continue
			}
			done[name] = true
			files[slot.File] = func() ([]byte, error) {
				entries, err := gather(records, name, slot)
				if err != nil {
					return nil, err
				}
				data, err := s.execute("slot "+name, slot.Template, nil, map[string]any{"Entries": entries, "Project": project})
				if err != nil {
					return nil, fmt.Errorf("battery %s: %w", definer.Name, err)
				}
				return data, nil
			}
		}
	}
	return files, nil
}

// gather returns a slot's entries in their order, checked against its fields.
func gather(records []*lock.Record, name string, slot catalog.Slot) ([]catalog.Entry, error) {
	entries, owners := []catalog.Entry{}, map[string]string{}
	for _, record := range records {
		for _, given := range record.Slots[name] {
			entry, err := typed(given, slot.Fields)
			if err != nil {
				return nil, fmt.Errorf("battery %s, slot %s: %w", record.Name, name, err)
			}
			for field, kind := range slot.Fields {
				id, _ := entry[field].(string)
				if id == "" || !strings.HasPrefix(kind, "identifier") {
					continue
				}
				if owner, taken := owners[id]; taken {
					return nil, fmt.Errorf("batteries %s and %s both put %s into the slot %s\nRename one of the two", owner,
						record.Name, id, name)
				}
				owners[id] = record.Name
			}
			entries = append(entries, entry)
		}
	}
	order := func(e catalog.Entry) float64 { n, _ := e["order"].(float64); return n }
	slices.SortStableFunc(entries, func(a, b catalog.Entry) int { return cmp.Compare(order(a), order(b)) })
	return entries, nil
}

// typed returns the entry with every field present and of its declared kind.
func typed(given catalog.Entry, fields map[string]string) (catalog.Entry, error) {
	entry := catalog.Entry{"order": float64(catalog.DefaultOrder)}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		value := given[field]
		if n, isInt := value.(int); isInt {
			value = float64(n) // as it reads back from a record
		}
		kind := strings.TrimSuffix(fields[field], "?")
		if field == "order" {
			kind = "number"
		}
		if kind == "" {
			return nil, suggest.Unknown("field", field, slices.Sorted(maps.Keys(fields)))
		}
		if !isKind(value, kind) {
			return nil, fmt.Errorf("%s: %q is not of the kind %s", field, fmt.Sprint(value), kind)
		}
		entry[field] = value
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		kind, optional := strings.CutSuffix(fields[field], "?")
		switch {
		case entry[field] != nil:
		case !optional:
			return nil, fmt.Errorf("an entry lacks its %s", field)
		case kind == "boolean":
			entry[field] = false
		case kind == "list":
			entry[field] = []any{}
		case kind == "number":
			entry[field] = float64(0)
		default:
			entry[field] = ""
		}
	}
	return entry, nil
}

func isKind(value any, kind string) bool {
	switch value := value.(type) {
	case string:
		return kind == "string" || (strings.Contains(kind, "|") && slices.Contains(strings.Split(kind, "|"), value)) ||
			(kind == "identifier" && isIdentifier(value))
	case bool:
		return kind == "boolean"
	case float64:
		return kind == "number"
	case []any:
		return kind == "list" && !slices.ContainsFunc(value, func(v any) bool { return !isKind(v, "string") })
	}
	return false
}

func isIdentifier(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
	return s != "" && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789") == ""
}
