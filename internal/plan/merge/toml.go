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

// tomlDocument is edited as text. A file can have any number of servers, so edits to them are collected, and it is parsed again once.
type tomlDocument struct {
	name  string
	style text.Style
	// source has no BOM, and always ends in a line break. addedEnding is set if the file itself does not.
	source, addedEnding string
	// madeFeatures means that the header of that table is ours, and goes with its last key.
	madeFeatures bool

	values     map[string]any
	statements []statement
	byID       map[string][]int // indexes of statements
	tomlEdits
}

func openTOML(name string, data []byte, shapes []Shape) (*tomlDocument, error) {
	d := &tomlDocument{name: name, style: text.StyleOf(data)}
	d.madeFeatures = slices.ContainsFunc(shapes, func(s Shape) bool { return slices.Contains(s.Made, "/"+featureTable) })
	d.source = string(data[len(d.style.BOM):])
	if d.source != "" && !strings.HasSuffix(d.source, "\n") {
		// The ending must not mend the file: it would turn a stray CR into a line break of ours.
		if _, err := DecodeTOML(name, data); err != nil {
			return nil, err
		}
		d.addedEnding = d.style.EOL
	}
	return d, d.parse(d.source + d.addedEnding)
}

func (d *tomlDocument) parse(source string) (err error) {
	d.source, d.byID, d.tomlEdits = source, map[string][]int{}, tomlEdits{edited: map[string]bool{}}
	if d.values, err = DecodeTOML(d.name, []byte(source)); err != nil {
		return err
	}
	d.statements = statements(source)
	for i, s := range d.statements {
		d.byID[s.id] = append(d.byID[s.id], i)
	}
	return nil
}

func tomlEntries(name string, fragment []byte) (entries []Entry, err error) {
	d, err := openTOML(name, fragment, nil)
	if err != nil {
		return nil, err
	}
	for i, s := range d.statements {
		switch {
		case s.isHeader && s.id == "/"+featureTable:
		case s.isSplitTable() || (s.isInSplitTable() && !s.inTable):
			return nil, fmt.Errorf("%s:%d: write features under [%s], and each server under [%s.NAME]",
				name, text.LineAt([]byte(d.source), s.start), featureTable, serverTable)
		case d.find(s.id) == i:
			e := &tomlEntry{keys: s.entryKeys(), isTable: s.isHeader}
			for _, part := range d.byID[s.id] {
				e.lines = append(e.lines, d.source[d.statements[part].start:d.statements[part].end])
			}
			value, _ := d.Value(s.id)
			entries = append(entries, Entry{ID: s.id, Value: value, toml: e})
		}
	}
	return entries, nil
}

// Value ends in the comments that are inside the entry's values, so that writing one counts as an edit.
func (d *tomlDocument) Value(id string) (string, bool) {
	if d.edited[id] {
		d.flush()
	}
	var value any
	comments := ""
	for _, i := range d.byID[id] {
		s := d.statements[i]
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
	e, isServer := entry.toml, entry.toml.keys[0] == serverTable
	if !isServer || d.isRemoving || d.edited[entry.ID] {
		d.flush()
	}
	if !d.replace(entry) {
		if d.find(entry.ID) >= 0 {
			d.flush()
			d.cut(d.byID[entry.ID])
		}
		if d.isRemoving || (d.lastAdded != "" && follows(d.lastAdded)) {
			d.flush()
		}
		if err := d.add(e, follows); err != nil {
			return err
		}
		d.lastAdded = entry.ID
	}
	if d.edited[entry.ID] = true; isServer {
		return nil
	}
	return d.parse(d.editedSource())
}

func (d *tomlDocument) written(e *tomlEntry, inBraces bool) string {
	if inBraces && e.isTable {
		return TOMLKey(e.keys[1]) + " = { " + strings.Join(e.lines[1:], ", ") + " }"
	}
	return strings.ReplaceAll(strings.Join(e.lines, "\n"), "\n", d.style.EOL)
}

// replace writes an entry where it is, and reports whether the file has it in a form that allows that.
func (d *tomlDocument) replace(entry Entry) bool {
	e, old := entry.toml, d.byID[entry.ID]
	if old == nil {
		return false
	}
	s := d.statements[old[0]]
	fits := (s.isHeader && e.isTable) || (s.inBraces && len(old) == 1) || (!s.inTable && len(e.keys) == 1 && !e.isTable)
	if fits {
		d.splice(s.start, s.end, d.written(e, s.inBraces))
		d.removed = append(d.removed, old[1:]...)
	}
	return fits
}

func (d *tomlDocument) add(e *tomlEntry, follows func(id string) bool) error {
	written, table := d.written(e, false), e.keys[0]
	made := d.find("/" + table)
	_, isTable := d.values[table].(map[string]any)
	switch {
	case len(e.keys) == 1:
		d.addLines(written, e.isTable, follows)
	case made >= 0 && !isTable:
		return fmt.Errorf("%s:%d: %s must be a table\nChange it and run the command again",
			d.name, text.LineAt([]byte(d.source), d.statements[made].start), table)
	case made >= 0 && !d.statements[made].isHeader: // an inline table cannot be added to from outside
		d.addInBraces(d.written(e, true), made, follows)
	case e.isTable:
		d.addLines(written, true, follows)
	case made >= 0:
		at := d.endOfLinesAbove(d.next(made+1, func(s statement) bool { return s.isHeader }))
		d.splice(at, at, written+d.style.EOL)
	case slices.ContainsFunc(d.statements, func(s statement) bool { return s.keys[0] == table && !s.inTable }): // dotted keys forbid a header
		d.addLines(table+"."+written, false, follows)
	default:
		d.madeFeatures = true
		d.addLines("["+table+"]"+d.style.EOL+written, true, follows)
	}
	return nil
}

func (d *tomlDocument) find(id string) int {
	if all := d.byID[id]; all != nil {
		return all[0]
	}
	return -1
}

// next returns the index of the first statement from an index on that passes a test, or their number if none does.
func (d *tomlDocument) next(from int, test func(statement) bool) int {
	for from < len(d.statements) && !test(d.statements[from]) {
		from++
	}
	return from
}

// addLines adds a table, with a blank line above it, or else top-level keys.
func (d *tomlDocument) addLines(written string, isTable bool, follows func(id string) bool) {
	d.place = d.next(d.place, func(s statement) bool {
		return s.isHeader == isTable && s.inTable == isTable && !s.inBraces && follows(s.id)
	})
	at := len(d.source)
	switch hasNext := d.place < len(d.statements); {
	case hasNext && isTable:
		at = d.withBlankLineAbove(d.commentAbove(d.place))
	case hasNext:
		at = d.commentAbove(d.place)
	case !isTable:
		at = d.endOfTopLevel()
	}
	if isTable {
		written = d.style.EOL + written
	}
	d.splice(at, at, written+d.style.EOL)
}

func (d *tomlDocument) addInBraces(member string, table int, follows func(id string) bool) {
	d.place = d.next(max(d.place, table+1), func(s statement) bool { return !s.inBraces || follows(s.id) })
	at := d.statements[d.place-1].end
	switch {
	case d.place < len(d.statements) && d.statements[d.place].inBraces:
		at, member = d.statements[d.place].start, member+", "
	case d.place > table+1:
		member = ", " + member
	case d.lastAdded != "":
		at, member = at-1, ", "+member
	default:
		at--
	}
	d.splice(at, at, member)
}

// endOfTopLevel returns where a new top-level key goes: after the last one, or else above the first table and its comment.
func (d *tomlDocument) endOfTopLevel() int {
	header, at := d.next(0, func(s statement) bool { return s.isHeader }), len(d.source)
	if header > 0 {
		return d.endOfLinesAbove(header)
	}
	if len(d.statements) > 0 {
		at = d.commentAbove(0)
	}
	return d.above(at, 0, func(line string) bool { return strings.TrimSpace(line) == "" })
}

// isComment leaves out the directive that names a file's schema, which has to stay at the top.
func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.HasPrefix(line, "#:")
}

func (d *tomlDocument) lineStart(at int) int { return strings.LastIndexByte(d.source[:at], '\n') + 1 }
func (d *tomlDocument) lineEnd(at int) int   { return at + strings.IndexByte(d.source[at:], '\n') + 1 }

// endOfLinesAbove returns the end of the line on which the statements before an index end.
func (d *tomlDocument) endOfLinesAbove(index int) int {
	for _, s := range slices.Backward(d.statements[:index]) {
		if !s.inBraces {
			return d.lineEnd(s.end)
		}
	}
	return 0
}

// commentAbove returns where a statement starts, with the comment above it. The last line of a string can look like one.
func (d *tomlDocument) commentAbove(index int) int {
	return d.above(d.statements[index].start, d.endOfLinesAbove(index), isComment)
}

// above returns the start of the line that holds at, or of the lines right above it that pass a test, up to floor.
func (d *tomlDocument) above(at, floor int, test func(line string) bool) int {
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

func (d *tomlDocument) Remove(id string) {
	if !d.isRemoving {
		d.flush()
	}
	d.cut(d.byID[id])
	d.edited[id] = true
	if strings.HasPrefix(id, "/"+serverTable+"/") {
		return
	}
	d.flush()
	if header := d.find("/" + featureTable); d.madeFeatures && header >= 0 && d.statements[header].isHeader &&
		d.next(header+1, func(s statement) bool { return s.isHeader }) == header+1 {
		d.cut([]int{header})
		d.flush()
	}
}

func (d *tomlDocument) Shape([]Entry) (shape Shape) {
	if d.madeFeatures {
		shape.Made = []string{"/" + featureTable}
	}
	return shape
}

func (d *tomlDocument) Bytes() []byte {
	if d.addedEnding != "" {
		return []byte(d.style.BOM + chomp(d.editedSource()))
	}
	return []byte(d.style.BOM + d.editedSource())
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
