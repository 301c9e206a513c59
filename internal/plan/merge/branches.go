package merge

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/git"
	"loadout/internal/text"
)

// Sides returns two versions of a file that has conflict markers: one with
// our side of each conflict, and one with theirs.
func Sides(data []byte) (ours, theirs []byte) {
	const outside, first, base, second = 0, 1, 2, 3
	at := outside
	for line := range bytes.Lines(data) {
		switch {
		case at == outside && bytes.HasPrefix(line, []byte("<<<<<<< ")):
			at = first
		case at == first && bytes.HasPrefix(line, []byte("||||||| ")):
			at = base
		case (at == first || at == base) && chomp(string(line)) == "=======":
			at = second
		case at == second && bytes.HasPrefix(line, []byte(">>>>>>> ")):
			at = outside
		case at == outside:
			ours = append(ours, line...)
			theirs = append(theirs, line...)
		case at == first:
			ours = append(ours, line...)
		case at == second:
			theirs = append(theirs, line...)
		}
	}
	if at != outside { // some markers were deleted, so the sides cannot be told apart
		return data, data
	}
	return ours, theirs
}

// version is a shared file as one side of a git merge has it.
type version struct {
	Document
	entries []Entry
}

func openVersion(name string, data []byte) (v version, err error) {
	if v.Document, err = Open(name, data, nil); err != nil || len(bytes.TrimSpace(data)) == 0 || isTOML(name) {
		return v, err
	}
	p, isText := v.Document.(*paragraphs)
	if !isText {
		v.entries, err = jsonEntries(name, data)
		return v, err
	}
	for _, s := range p.spans {
		v.entries = append(v.entries, s.Entry)
	}
	return v, nil
}

// entry returns the zero Entry for one that is absent.
func (v version) entry(id string) Entry {
	if i := slices.IndexFunc(v.entries, func(e Entry) bool { return e.ID == id }); i >= 0 {
		return v.entries[i]
	}
	return Entry{}
}

// Branches is a shared file in the middle of a git merge. Git compares lines, so
// entries that are only neighbours conflict. Here each entry is merged on its own.
type Branches struct {
	Base, Ours, Theirs []byte
	// Rank has the entries that belong to batteries, each with its battery's place among them.
	Rank map[string]int
}

// BranchConflict means that both branches changed the same entry, or the same lines of the user's.
type BranchConflict struct {
	Lines string // those lines between markers, if they are known
}

func (BranchConflict) Error() string { return "both branches changed the same lines" }

// Merge returns the file with the changes of both branches.
func (b Branches) Merge(ctx context.Context, name string) ([]byte, error) {
	var versions [3]version
	for i, data := range [][]byte{b.Base, b.Ours, b.Theirs} {
		var err error
		if versions[i], err = openVersion(name, data); err != nil {
			return nil, BranchConflict{}
		}
	}
	added, ok := b.align(versions)
	if !ok {
		return nil, BranchConflict{}
	}
	merged, clean, err := git.Merge{Base: versions[0].Bytes(), Ours: versions[1].Bytes(), Theirs: versions[2].Bytes(),
		OursLabel: "this branch", TheirsLabel: "the other branch"}.Run(ctx)
	if err != nil {
		return nil, err
	}
	doc, err := Open(name, merged, nil)
	if !clean || err != nil || text.ConflictLine(merged) > 0 {
		return nil, BranchConflict{ConflictingLines(merged)}
	}
	for _, e := range added {
		if doc.Put(e, func(id string) bool { return b.Rank[id] > b.Rank[e.ID] }) != nil {
			return nil, BranchConflict{}
		}
	}
	return doc.Bytes(), nil
}

// ConflictingLines returns the parts of a merge that are between conflict markers, with the markers.
func ConflictingLines(merged []byte) string {
	return strings.Join(regexp.MustCompile(`(?ms)^<<<<<<< .*?^>>>>>>> [^\n]*\n?`).FindAllString(string(merged), -1), "")
}

// align makes the versions agree on each entry that only one branch changed, which
// leaves the rest for a merge by lines. It takes out and returns the batteries' new entries.
func (b Branches) align(versions [3]version) (added []Entry, ok bool) {
	base, ours, theirs := versions[0], versions[1], versions[2]
	done := map[string]bool{}
	for _, e := range slices.Concat(base.entries, ours.entries, theirs.entries) {
		was := base.entry(e.ID)
		winner, loser := ours.entry(e.ID), theirs.entry(e.ID) // the winner is the side that changed it
		if winner.Value == was.Value {
			winner, loser = loser, winner
		}
		_, owned := b.Rank[e.ID]
		switch {
		case done[e.ID] || winner.Value == was.Value || (was.ID == "" && !owned):
			continue
		case loser.Value != was.Value && loser.Value != winner.Value:
			if was.ID == "" || winner.ID == "" || loser.ID == "" {
				return nil, false
			}
			continue // the two edits may be to different lines of a block
		case was.ID == "":
			added = append(added, winner)
		}
		done[e.ID] = true
		for _, v := range versions {
			if was.ID == "" || winner.ID == "" {
				v.Remove(e.ID)
			} else if v.Put(winner, func(string) bool { return false }) != nil {
				return nil, false
			}
		}
	}
	return added, true
}
