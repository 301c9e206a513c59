package plan

import (
	"maps"
	"slices"

	"loadout/internal/lock"
	"loadout/internal/text"
)

// Edit is a file or an entry that is not as its battery left it.
type Edit struct {
	Path  string `json:"path"`
	Entry string `json:"entry,omitempty"`
	State string `json:"state"`
}

// The states of an Edit.
const (
	Edited     = "edited"
	Deleted    = "deleted"
	NotArrived = "ignored by git, and not in this clone"
	Conflicted = "holds conflict markers"
)

// Edits compares the disk with the lock, by battery. It needs only Root, Disk,
// Old and Ignored. Seeds are the user's, so their edits are no news.
func Edits(in Input) (map[string][]Edit, error) {
	b := &builder{Input: in, disk: newDisk(in.Disk, in.Root)}
	edits, docs := map[string][]Edit{}, map[string]*sharedFile{}
	var absent []string
	for _, r := range in.Old.Records {
		for _, name := range slices.Sorted(maps.Keys(r.Files)) {
			if shipped := r.Files[name]; !shipped.Seed && !shipped.Users {
				f, err := b.read(name)
				if err != nil {
					return nil, err
				}
				edits[r.Name] = appendEdit(edits[r.Name], Edit{Path: name}, shipped.Hash, f.hash(), f.data)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(r.Shared)) {
			if docs[name] == nil {
				var err error
				if docs[name], err = b.openShared(name); err != nil {
					return nil, err
				}
			}
			edits[r.Name] = append(edits[r.Name], docs[name].edits(r)...)
		}
		for _, edit := range edits[r.Name] {
			if f, _ := b.disk.locate(edit.Path); edit.State == Deleted {
				absent = append(absent, f.path)
			}
		}
	}
	if len(absent) > 0 && in.Ignored != nil {
		ignored := in.Ignored(absent)
		b.ignored = func() map[string]bool { return ignored }
		for battery, list := range edits {
			for i, edit := range list {
				if f, _ := b.disk.locate(edit.Path); edit.State == Deleted && b.neverArrived(battery, edit.Path, f) {
					list[i].Entry, list[i].State = "", NotArrived
				}
			}
			edits[battery] = slices.Compact(list)
		}
	}
	return edits, nil
}

func (s *sharedFile) edits(r *lock.Record) []Edit {
	if !s.file.exists {
		return []Edit{{Path: s.name, State: Deleted}}
	}
	var edits []Edit
	part := r.Shared[s.name]
	for _, id := range slices.Sorted(maps.Keys(part.Entries)) {
		if !slices.Contains(part.Users, id) {
			value, hash := s.onDisk(id, claim{battery: r.Name, hash: part.Entries[id]})
			edits = appendEdit(edits, Edit{Path: s.name, Entry: id}, part.Entries[id], hash, []byte(value))
		}
	}
	return edits
}

func appendEdit(edits []Edit, edit Edit, shipped, disk string, data []byte) []Edit {
	switch {
	case disk == shipped:
		return edits
	case disk == "":
		edit.State = Deleted
	case text.ConflictLine(text.Clean(data)) > 0:
		edit.State = Conflicted
	default:
		edit.State = Edited
	}
	return append(edits, edit)
}
