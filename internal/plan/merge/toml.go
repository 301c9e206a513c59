package merge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"loadout/internal/text"
)

// tomlEntry is an entry as its fragment spells it.
type tomlEntry struct {
	keys  []string
	lines []string // its statements
	// isTable means that the first line is a header. Otherwise the lines must stand above the file's first header.
	isTable bool
}

// tomlDocument is edited as text, and parsed again after each edit.
type tomlDocument struct {
	name  string
	style text.Style
	// source has no BOM, and always ends in a line break. addedEnding is set if the file itself does not.
	source, addedEnding string
	values              map[string]any
	statements          []statement
}

func openTOML(name string, data []byte) (*tomlDocument, error) {
	d := &tomlDocument{name: name, style: text.StyleOf(data)}
	d.source = string(data[len(d.style.BOM):])
	if d.source != "" && !strings.HasSuffix(d.source, "\n") {
		d.addedEnding = d.style.EOL
	}
	return d, d.splice(len(d.source), len(d.source), d.addedEnding)
}

func (d *tomlDocument) splice(start, end int, with string) (err error) {
	d.source = d.source[:start] + with + d.source[end:]
	if d.values, err = DecodeTOML(d.name, []byte(d.source)); err == nil {
		d.statements = statements(d.source)
	}
	return err
}

func tomlEntries(name string, fragment []byte) (entries []Entry, err error) {
	d, err := openTOML(name, fragment)
	if err != nil {
		return nil, err
	}
	for _, s := range d.statements {
		if s.id() == "/"+serverTable {
			return nil, fmt.Errorf("%s:%d: give each server a table of its own, as in [%s.NAME]", name, text.LineAt([]byte(d.source), s.start), serverTable)
		}
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == s.id() })
		if i < 0 {
			value, _ := d.Value(s.id())
			i, entries = len(entries), append(entries, Entry{ID: s.id(), Value: value, toml: &tomlEntry{keys: s.entryKeys(), isTable: s.inTable}})
		}
		entries[i].toml.lines = append(entries[i].toml.lines, d.source[s.start:s.end])
	}
	return entries, nil
}

// Value ends in the comments that are inside the entry's values, so that writing one counts as an edit.
func (d *tomlDocument) Value(id string) (string, bool) {
	var value any
	comments := ""
	for _, s := range d.statements {
		if s.id() != id {
			continue
		}
		value, comments = d.values[s.keys[0]], comments+s.comments
		if servers, isTable := value.(map[string]any); isTable && len(s.entryKeys()) == 2 {
			value = servers[s.keys[1]]
		}
	}
	encoded, err := json.Marshal(value)
	if err != nil { // JSON has no nan or inf
		encoded = fmt.Append(nil, value)
	}
	return string(encoded) + comments, value != nil
}

func (d *tomlDocument) Put(entry Entry, follows func(id string) bool) error {
	e, isServer := entry.toml, len(entry.toml.keys) == 2
	servers := slices.IndexFunc(d.statements, func(s statement) bool { return s.id() == "/"+serverTable })
	if _, isTable := d.values[serverTable].(map[string]any); isServer && servers >= 0 && !isTable {
		return fmt.Errorf("%s:%d: %s must be a table\nChange it and run the command again",
			d.name, text.LineAt([]byte(d.source), d.statements[servers].start), serverTable)
	}
	inBraces := isServer && servers >= 0 && !d.statements[servers].isHeader
	written := strings.ReplaceAll(strings.Join(e.lines, "\n"), "\n", d.style.EOL)
	if inBraces { // an inline table cannot be added to from outside
		written = TOMLKey(e.keys[1]) + " = { " + strings.Join(e.lines[1:], ", ") + " }"
	}
	if old := slices.IndexFunc(d.statements, func(s statement) bool { return s.id() == entry.ID }); old >= 0 {
		if s := d.statements[old]; s.inBraces || (s.isHeader && e.isTable) || (!s.inTable && !e.isTable) {
			d.removeFrom(entry.ID, old+1)
			return d.splice(s.start, s.end, written)
		}
		d.Remove(entry.ID)
	}
	next := slices.IndexFunc(d.statements, func(s statement) bool {
		return s.inBraces == inBraces && s.inTable == (e.isTable && !inBraces) && s.isHeader == s.inTable && follows(s.id())
	})
	if inBraces {
		return d.putInBraces(written, servers, next)
	}
	at := len(d.source)
	switch {
	case next >= 0:
		at = d.above(d.statements[next].start, isComment)
	case !e.isTable:
		at = d.endOfTopLevel()
	}
	if e.isTable {
		if written = d.style.EOL + written; next >= 0 {
			at = d.withBlankLineAbove(at)
		}
	}
	return d.splice(at, at, written+d.style.EOL)
}

// putInBraces adds a member to an inline table: ahead of the statement next, or else at its end.
func (d *tomlDocument) putInBraces(member string, table, next int) error {
	if next >= 0 {
		return d.splice(d.statements[next].start, d.statements[next].start, member+", ")
	}
	for _, s := range slices.Backward(d.statements) {
		if s.inBraces {
			return d.splice(s.end, s.end, ", "+member)
		}
	}
	closing := d.statements[table].end - 1
	return d.splice(closing, closing, member)
}

// endOfTopLevel returns where a new top-level key goes: after the last one, or else above the first table and its comment.
func (d *tomlDocument) endOfTopLevel() int {
	at := len(d.source)
	for _, s := range slices.Backward(d.statements) {
		switch {
		case s.isHeader:
			at = d.above(s.start, isComment)
		case !s.inTable && !s.inBraces:
			return d.lineEnd(s.end)
		}
	}
	return d.above(at, func(line string) bool { return strings.TrimSpace(line) == "" })
}

// isComment leaves out the directive that names a file's schema, which has to stay at the top.
func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.HasPrefix(line, "#:")
}

func (d *tomlDocument) lineStart(at int) int { return strings.LastIndexByte(d.source[:at], '\n') + 1 }
func (d *tomlDocument) lineEnd(at int) int   { return at + strings.IndexByte(d.source[at:], '\n') + 1 }

// above returns the start of the line that holds at, or of the lines right above it that pass a test.
func (d *tomlDocument) above(at int, test func(line string) bool) int {
	floor := 0 // the last line of a string can look like a comment
	for _, s := range d.statements {
		if s.end < at {
			floor = max(floor, d.lineEnd(s.end))
		}
	}
	for at = d.lineStart(at); at > floor && test(d.source[d.lineStart(at-1):at]); {
		at = d.lineStart(at - 1)
	}
	return at
}

func (d *tomlDocument) withBlankLineAbove(at int) int {
	if at > 0 && chomp(d.source[d.lineStart(at-1):at]) == "" {
		return d.lineStart(at - 1)
	}
	return at
}

func (d *tomlDocument) Remove(id string) { d.removeFrom(id, 0) }

// removeFrom takes out an entry's statements, from the one at an index on. The comments around them stay.
func (d *tomlDocument) removeFrom(id string, first int) {
	for _, s := range slices.Backward(d.statements[first:]) {
		if s.id() != id {
			continue
		}
		before, after := strings.TrimRight(d.source[:s.start], " \t"), strings.TrimLeft(d.source[s.end:], " \t")
		switch {
		case s.inBraces && strings.HasSuffix(before, ","):
			d.source = before[:len(before)-1] + d.source[s.end:]
		case s.inBraces && after[0] == ',':
			d.source = d.source[:s.start] + strings.TrimPrefix(after[1:], " ")
		case s.inBraces || after[0] == '#':
			d.source = d.source[:s.start] + after
		case s.isHeader:
			d.source = d.source[:d.withBlankLineAbove(s.start)] + d.source[d.lineEnd(s.end):]
		default:
			d.source = before + d.source[d.lineEnd(s.end):]
		}
	}
	_ = d.splice(0, 0, "") // without whole entries, TOML is still valid
}

func (*tomlDocument) Shape([]Entry) Shape { return Shape{} }

func (d *tomlDocument) Bytes() []byte {
	if d.addedEnding != "" {
		return []byte(d.style.BOM + chomp(d.source))
	}
	return []byte(d.style.BOM + d.source)
}

// TOMLKey writes a key, in quotes unless it needs none.
func TOMLKey(key string) string {
	if key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == "" {
		return key
	}
	return TOMLString(key)
}

// TOMLString writes a string on one line.
func TOMLString(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
