package merge

import (
	"cmp"
	"slices"
	"strings"
)

// tomlEdits are the changes since a document was last parsed.
type tomlEdits struct {
	splices []splice
	removed []int           // indexes of statements
	edited  map[string]bool // by an entry's id
	// isRemoving means that whole entries are going, which an entry that is added cannot be placed beside.
	isRemoving bool
	// An entry that lastAdded does not follow cannot go ahead of the statement at place, so the search for its own starts there.
	lastAdded string
	place     int
}

type splice struct {
	start, end int
	with       string
}

func (d *tomlDocument) splice(start, end int, with string) {
	d.splices = append(d.splices, splice{start, end, with})
}

func (d *tomlDocument) cut(statements []int) {
	d.removed, d.isRemoving = append(d.removed, statements...), true
}

func (d *tomlDocument) flush() {
	if len(d.splices)+len(d.removed) > 0 {
		_ = d.parse(d.editedSource()) // with or without whole entries, TOML is still valid
	}
	d.isRemoving = false
}

func (d *tomlDocument) editedSource() string {
	splices, cutUpTo := slices.Clone(d.splices), 0
	for _, i := range slices.Compact(slices.Sorted(slices.Values(d.removed))) {
		start, end := d.extent(d.statements[i], cutUpTo)
		splices, cutUpTo = append(splices, splice{start: start, end: end}), end
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	at := 0
	for _, s := range splices {
		out.WriteString(d.source[at:max(at, s.start)])
		out.WriteString(s.with)
		at = max(at, s.end)
	}
	return out.String() + d.source[at:]
}

// extent returns the text that goes with a statement: its line, or in braces a comma that is still there. Comments stay.
func (d *tomlDocument) extent(s statement, cutUpTo int) (start, end int) {
	before, after := strings.TrimRight(d.source[:s.start], " \t"), strings.TrimLeft(d.source[s.end:], " \t")
	switch {
	case s.inBraces && strings.HasSuffix(before, ",") && len(before) > cutUpTo:
		return len(before) - 1, s.end
	case s.inBraces && after[0] == ',':
		return s.start, len(d.source) - len(strings.TrimPrefix(after[1:], " "))
	case s.inBraces || after[0] == '#':
		return s.start, len(d.source) - len(after)
	case s.isHeader:
		return d.withBlankLineAbove(s.start), d.lineEnd(s.end)
	}
	return len(before), d.lineEnd(s.end)
}
