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
	// isTable means that the first line is a header.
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
	// madeFeatures means that the header of that table is ours, and goes with its last key.
	madeFeatures bool
}

func openTOML(name string, data []byte, shapes []Shape) (*tomlDocument, error) {
	d := &tomlDocument{name: name, style: text.StyleOf(data)}
	d.madeFeatures = slices.ContainsFunc(shapes, func(s Shape) bool { return slices.Contains(s.Made, "/"+featureTable) })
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
	d, err := openTOML(name, fragment, nil)
	if err != nil {
		return nil, err
	}
	for _, s := range d.statements {
		switch {
		case s.isHeader && s.id == "/"+featureTable:
			continue
		case s.isSplitTable() || (s.isInSplitTable() && !s.inTable):
			return nil, fmt.Errorf("%s:%d: write features under [%s], and each server under [%s.NAME]",
				name, text.LineAt([]byte(d.source), s.start), featureTable, serverTable)
		}
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == s.id })
		if i < 0 {
			value, _ := d.Value(s.id)
			i, entries = len(entries), append(entries, Entry{ID: s.id, Value: value, toml: &tomlEntry{keys: s.entryKeys(), isTable: s.isHeader}})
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
		if s.id != id {
			continue
		}
		value, comments = d.values[s.keys[0]], comments+s.comments
		if table, isTable := value.(map[string]any); isTable && len(s.entryKeys()) == 2 {
			value = table[s.keys[1]]
		}
	}
	encoded, err := json.Marshal(value)
	if err != nil { // JSON has no nan or inf
		encoded = fmt.Append(nil, value)
	}
	return string(encoded) + comments, value != nil
}

func (d *tomlDocument) Put(entry Entry, follows func(id string) bool) error {
	e := entry.toml
	written := strings.ReplaceAll(strings.Join(e.lines, "\n"), "\n", d.style.EOL)
	if old := d.find(entry.ID); old >= 0 {
		if s := d.statements[old]; (s.isHeader && e.isTable) || (!s.inTable && len(e.keys) == 1 && !e.isTable) {
			d.removeFrom(old+1, entry.ID)
			return d.splice(s.start, s.end, written)
		}
		d.removeFrom(0, entry.ID)
	}
	if len(e.keys) == 1 {
		return d.putLines(written, e.isTable, follows)
	}
	table := e.keys[0]
	made := d.find("/" + table)
	_, isTable := d.values[table].(map[string]any)
	switch {
	case made >= 0 && !isTable:
		return fmt.Errorf("%s:%d: %s must be a table\nChange it and run the command again",
			d.name, text.LineAt([]byte(d.source), d.statements[made].start), table)
	case made >= 0 && !d.statements[made].isHeader: // an inline table cannot be added to from outside
		if e.isTable {
			written = TOMLKey(e.keys[1]) + " = { " + strings.Join(e.lines[1:], ", ") + " }"
		}
		return d.putInBraces(written, d.statements[made], follows)
	case e.isTable:
		return d.putLines(written, true, follows)
	case made >= 0:
		at := d.lineEnd(d.statements[d.lastUnder(made)].end)
		return d.splice(at, at, written+d.style.EOL)
	case slices.ContainsFunc(d.statements, func(s statement) bool { return s.keys[0] == table && !s.inTable }): // dotted keys forbid a header
		return d.putLines(table+"."+written, false, follows)
	}
	d.madeFeatures = true
	return d.putLines("["+table+"]"+d.style.EOL+written, true, follows)
}

func (d *tomlDocument) find(id string) int {
	return slices.IndexFunc(d.statements, func(s statement) bool { return s.id == id })
}

// lastUnder returns the last statement under a header, or the header itself if it has none.
func (d *tomlDocument) lastUnder(header int) int {
	for header+1 < len(d.statements) && !d.statements[header+1].isHeader {
		header++
	}
	return header
}

// putLines adds a table, with a blank line above it, or else top-level keys.
func (d *tomlDocument) putLines(written string, isTable bool, follows func(id string) bool) error {
	next := slices.IndexFunc(d.statements, func(s statement) bool {
		return s.isHeader == isTable && s.inTable == isTable && !s.inBraces && follows(s.id)
	})
	at := len(d.source)
	switch {
	case next >= 0 && isTable:
		at = d.withBlankLineAbove(d.above(d.statements[next].start, isComment))
	case next >= 0:
		at = d.above(d.statements[next].start, isComment)
	case !isTable:
		at = d.endOfTopLevel()
	}
	if isTable {
		written = d.style.EOL + written
	}
	return d.splice(at, at, written+d.style.EOL)
}

func (d *tomlDocument) putInBraces(member string, table statement, follows func(id string) bool) error {
	at, separator := table.end-1, ""
	for _, s := range d.statements {
		switch {
		case !s.inBraces || s.keys[0] != table.keys[0]:
		case follows(s.id):
			return d.splice(s.start, s.start, member+", ")
		default:
			at, separator = s.end, ", "
		}
	}
	return d.splice(at, at, separator+member)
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

// RemoveAll removes entries from a document. TOML is then parsed again once, and not for each of them.
func RemoveAll(doc Document, ids []string) {
	if d, isTOML := doc.(*tomlDocument); isTOML {
		d.remove(ids...)
		return
	}
	for _, id := range ids {
		doc.Remove(id)
	}
}

func (d *tomlDocument) Remove(id string) { d.remove(id) }

func (d *tomlDocument) remove(ids ...string) {
	d.removeFrom(0, ids...)
	if header := d.find("/" + featureTable); d.madeFeatures && header >= 0 && d.statements[header].isHeader && d.lastUnder(header) == header {
		d.removeFrom(0, "/"+featureTable)
	}
}

// removeFrom takes out the entries' statements, from the one at an index on. The comments around them stay.
func (d *tomlDocument) removeFrom(first int, ids ...string) {
	for _, s := range slices.Backward(d.statements[first:]) {
		if !slices.Contains(ids, s.id) {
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

func (d *tomlDocument) Shape([]Entry) (shape Shape) {
	if d.madeFeatures {
		shape.Made = []string{"/" + featureTable}
	}
	return shape
}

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
