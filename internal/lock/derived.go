package lock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// DerivedFile records what is derived for other clients. It is apart from the batteries' records,
// since any command can change it, and two clients can need the same file.
const DerivedFile = Dir + "/derived.json"

// Derived tells Loadout's derived files and entries from the user's, and from the user's edits to them.
type Derived struct {
	EmptyFolders []string          `json:"emptyFolders,omitempty"` // were there before, so a removal leaves them
	Files        map[string]string `json:"files,omitempty"`        // path → hash
	Format       int               `json:"format"`
	Shared       map[string]Shared `json:"shared,omitempty"`

	// Theirs is set while a git merge has left the file in conflict. The other fields then have the paths and entries of both branches.
	Theirs *Derived `json:"-"`
}

// IsEmpty reports whether nothing is derived.
func (d Derived) IsEmpty() bool { return len(d.Files)+len(d.Shared) == 0 }

// Wrote reports whether Loadout wrote the content that has this hash, as a file or, with an id, as an entry of it.
func (d Derived) Wrote(name, id, hash string) bool {
	recorded := d.Files[name]
	if id != "" {
		recorded = d.Shared[name].Entries[id]
	}
	return (hash != "" && hash == recorded) || (d.Theirs != nil && d.Theirs.Wrote(name, id, hash))
}

func readDerived(fsys fs.FS) (d Derived, err error) {
	data, err := fs.ReadFile(fsys, DerivedFile)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if data = text.Clean(data); text.ConflictLine(data) == 0 {
		err = decode(fsys, DerivedFile, &d, &d.Format)
	} else if !d.readBranches(data) {
		err = fmt.Errorf("%s is in a git conflict\nChoose a side with `git checkout --ours -- %[1]s`, and run `loadout update`", DerivedFile)
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(d.Files)), slices.Collect(maps.Keys(d.Shared)), d.EmptyFolders) {
		if fault := repofs.Check(name); fault != nil && err == nil {
			err = fmt.Errorf("%s: %w\n%s", DerivedFile, fault, restoreAdvice)
		}
	}
	return d, err
}

// readBranches reads both sides of a git conflict.
func (d *Derived) readBranches(data []byte) bool {
	ours, theirs := merge.Sides(data)
	d.Theirs = new(Derived)
	// Decoding into a map adds to it, but replaces each of its values whole.
	if errors.Join(json.Unmarshal(theirs, d.Theirs), json.Unmarshal(theirs, d), json.Unmarshal(ours, d)) != nil {
		return false
	}
	for name, other := range d.Theirs.Shared {
		both := d.Shared[name]
		entries := map[string]string{}
		maps.Copy(entries, other.Entries)
		maps.Copy(entries, both.Entries)
		both.Entries, both.Made = entries, slices.Concat(both.Made, other.Made)
		d.Shared[name] = both
	}
	return true
}
