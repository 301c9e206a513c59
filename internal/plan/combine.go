package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"loadout/internal/text"
)

// The labels on conflict markers.
const (
	OursLabel   = "ours (your version)"
	TheirsLabel = "theirs (the battery's version)"
)

// combine merges text that both sides changed. If it cannot be settled, the
// conflict goes into the plan.
func (b *builder) combine(name, entry string, base, ours, theirs []byte) (merged []byte, settled bool, err error) {
	if text.IsBinary(ours) || text.IsBinary(theirs) {
		return either(b.choose(name, entry, "(binary)", "(binary)"), ours, theirs)
	}
	isJSON := strings.HasSuffix(name, ".json") && json.Valid(theirs) && json.Valid(ours)
	side := b.Settle(name, entry)
	merged, clean, err := b.Merge(base, ours, theirs, side)
	switch {
	case err != nil:
		return nil, false, fmt.Errorf("cannot merge your edits to %s: %w", name, err)
	case clean && isJSON && !json.Valid(merged):
		return either(b.choose(name, entry, string(ours), string(theirs)), ours, theirs)
	case clean:
		return merged, true, nil
	}
	canMark := !strings.HasSuffix(name, ".json") && !inFrontmatter(merged, ours, theirs)
	if side == Markers && canMark {
		b.note(name, entry, "it now holds conflict markers: settle them by hand")
		return merged, true, nil
	}
	b.plan.Conflicts = append(b.plan.Conflicts, Conflict{name, entry, markedParts(merged), canMark})
	return nil, false, nil
}

// choose settles a conflict that has no middle way: it returns Ours, Theirs or Unsettled.
func (b *builder) choose(name, entry, ours, theirs string) Side {
	if side := b.Settle(name, entry); side == Ours || side == Theirs {
		return side
	}
	sides := fmt.Sprintf("<<<<<<< %s\n%s\n=======\n%s\n>>>>>>> %s\n",
		OursLabel, strings.TrimSuffix(ours, "\n"), strings.TrimSuffix(theirs, "\n"), TheirsLabel)
	b.plan.Conflicts = append(b.plan.Conflicts, Conflict{Path: name, Entry: entry, Sides: sides})
	return Unsettled
}

func either(side Side, ours, theirs []byte) ([]byte, bool, error) {
	if side == Theirs {
		return theirs, true, nil
	}
	return ours, side == Ours, nil
}

func inFrontmatter(merged, ours, theirs []byte) bool {
	fence := []byte("---\n")
	above, _, _ := bytes.Cut(merged, []byte("<<<<<<< "+OursLabel))
	return (bytes.HasPrefix(ours, fence) || bytes.HasPrefix(theirs, fence)) && !bytes.Contains(above, []byte("\n---\n"))
}

// markedParts drops the lines on which the two sides agree.
func markedParts(merged []byte) string {
	var out strings.Builder
	inside := false
	for line := range strings.Lines(string(merged)) {
		inside = inside || strings.HasPrefix(line, "<<<<<<< "+OursLabel)
		if inside {
			out.WriteString(line)
		}
		inside = inside && !strings.HasPrefix(line, ">>>>>>> "+TheirsLabel)
	}
	return out.String()
}
