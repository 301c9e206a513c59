package plan

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"unicode"

	"loadout/internal/text"
)

// isWrittenIn reports whether a slot's file holds anything of the user's, given its old and its next rendering.
func (b *builder) isWrittenIn(name string, f file, old, next []byte) bool {
	data := text.Clean(f.data)
	if bytes.Equal(data, old) || addsNothing(data, old) || addsNothing(data, next) {
		return false
	}
	var versions [3][]byte
	var unmerged bool
	if b.Unmerged != nil {
		versions, unmerged = b.Unmerged(f.path)
	}
	if !unmerged && text.ConflictLine(data) == 0 {
		return true
	}
	// A merge mixes in what no record tells of any longer: a removed battery's lines, and the form of an empty slot.
	bare, _ := b.BareWiring.Render(name) // a slot may demand an entry
	return hasOwnWords(data, slices.Concat(old, next, bare, droppedLines(versions)))
}

// addsNothing reports whether data is the generated text with at most some of it
// left out, and laid out as a formatter might: with other spaces, quotes and separators.
func addsNothing(data, generated []byte) bool {
	token := regexp.MustCompile(`[\pL\pN_]+|[^\s,;()'"]`)
	rest := token.FindAll(data, -1)
	for _, next := range token.FindAll(generated, -1) {
		if len(rest) > 0 && bytes.Equal(rest[0], next) {
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

// hasOwnWords tells an edit from what a git merge leaves behind, which is
// conflict markers and a mix of generated lines.
func hasOwnWords(data, generated []byte) bool {
	words := func(s []byte) iter.Seq[[]byte] {
		return bytes.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	known := map[string]bool{}
	for word := range words(generated) {
		known[string(word)] = true
	}
	for line := range bytes.Lines(data) {
		if len(line) > 7 && slices.Contains([]string{"<<<<<<< ", "||||||| ", ">>>>>>> "}, string(line[:8])) {
			continue
		}
		for word := range words(line) {
			if !known[string(word)] {
				return true
			}
		}
	}
	return false
}

// droppedLines returns the lines that both branches started with, and one has taken out.
func droppedLines(versions [3][]byte) (dropped []byte) {
	base, ours, theirs := versions[0], versions[1], versions[2]
	for line := range bytes.Lines(base) {
		if !bytes.Contains(ours, line) || !bytes.Contains(theirs, line) {
			dropped = append(dropped, line...)
		}
	}
	return dropped
}
