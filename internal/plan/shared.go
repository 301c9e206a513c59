package plan

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"loadout/internal/client/claude"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// entryRecord is one entry as a battery's record has it.
type entryRecord struct {
	battery, hash string
	userOwned     bool
}

// sharedFile is the planning of one file in which several batteries, and the user, have entries.
type sharedFile struct {
	*builder
	name string
	file repofs.File
	doc  merge.Document
	// created means that a battery made the file, so it is deleted with its last entry.
	created bool
	// wasInConflict means that doc holds the merge of two branches, while the disk still has their markers.
	wasInConflict bool
	// enforcedBy names a battery whose enforced entry takes the place of the user's.
	enforcedBy string
	// These hold entries by id: those of the outgoing batteries, of the staying ones, and those planned so far.
	outgoingEntries, stayingEntries, planned map[string]entryRecord
	// rank is the position, among all batteries, of the one that wrote an entry.
	rank map[string]int
}

func (b *builder) planSharedFiles() error {
	var names []string
	for _, r := range b.outgoing {
		names = slices.AppendSeq(names, maps.Keys(r.Shared))
	}
	for _, battery := range b.batteries {
		battery.Record.Shared = map[string]lock.Shared{}
		names = slices.AppendSeq(names, maps.Keys(battery.Fragments))
	}
	for _, unseen := range unseenParts(b.old, b.Rendered) {
		if _, isShared := unseen.record.Shared[unseen.path]; isShared {
			if f, err := b.disk.Locate(unseen.path); err == nil && b.neverCloned(unseen.record.Name, unseen.path, f) {
				names = append(names, unseen.path)
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		s, err := b.openShared(name)
		if err != nil {
			return err
		}
		if err := s.planEntries(); err != nil {
			return err
		}
	}
	return nil
}

func entryRecords(records []*lock.Record, name string) map[string]entryRecord {
	all := map[string]entryRecord{}
	for _, r := range records {
		part := r.Shared[name]
		for id, hash := range part.Entries {
			all[id] = entryRecord{r.Name, hash, slices.Contains(part.UserOwned, id)}
		}
	}
	return all
}

func (b *builder) openShared(name string) (*sharedFile, error) {
	f, err := b.read(name)
	if err != nil {
		return nil, err
	}
	if f.IsFolder {
		return nil, fmt.Errorf("%s is a folder, where a file is needed\nMove it and run the command again", name)
	}
	s := &sharedFile{builder: b, name: name, file: f, created: !f.Exists, planned: map[string]entryRecord{}, rank: map[string]int{},
		outgoingEntries: entryRecords(b.outgoing, name), stayingEntries: entryRecords(b.staying, name)}
	parts, shapes := []lock.Shared{b.old.Derived.Shared[name]}, []merge.Shape(nil)
	for _, r := range slices.Concat(b.old.Records, b.plan.Records) {
		parts = append(parts, r.Shared[name])
	}
	for _, part := range parts {
		shapes = append(shapes, part.Shape)
		s.created = s.created || (part.Created && len(f.Data) > 0)
	}
	for i, r := range slices.Backward(b.plan.Records) {
		if old := b.old.Record(r.Name); old != nil {
			for id := range old.Shared[name].Entries {
				if !s.outgoingEntries[id].userOwned && !s.stayingEntries[id].userOwned {
					s.rank[id] = i
				}
			}
		}
	}
	data, err := b.mergeBranches(name, f)
	if err != nil {
		return nil, err
	}
	s.wasInConflict = !bytes.Equal(data, f.Data)
	if !f.Exists {
		data = claude.StartOf(b.disk, name)
	}
	s.doc, err = merge.Open(name, data, shapes)
	return s, err
}

func (s *sharedFile) planEntries() error {
	before := s.doc.Bytes()
	if err := s.restoreUnseenEntries(); err != nil {
		return err
	}
	for _, battery := range s.batteries {
		if entries := battery.Fragments[s.name].Entries; len(entries) > 0 {
			if err := s.planFragment(battery.Record, entries); err != nil {
				return err
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.outgoingEntries)) {
		s.removeEntry(id, s.outgoingEntries[id])
	}
	if s.save(before, s.keepIgnoring(before, s.doc.Bytes())); s.enforcedBy != "" {
		return s.copyAside(s.file, enforcedNote(s.enforcedBy))
	}
	return nil
}

// save plans the file's new content. One that a battery made is deleted with its last entry.
func (s *sharedFile) save(before, after []byte) {
	switch left := string(text.Clean(after)); {
	case bytes.Equal(before, after) && !s.wasInConflict:
	case s.created && (left == "" || left == claude.FallbackImport || left == claude.OwnFallbackImport):
		s.delete(s.file)
	default:
		s.write(s.file, after, s.file.Exists)
	}
}

// restoreUnseenEntries writes the staying batteries' entries in a file that git kept
// out of this clone. Once the file exists, entries that it lacks would count as deleted.
func (s *sharedFile) restoreUnseenEntries() error {
	for _, r := range s.staying {
		if _, has := r.Shared[s.name]; !has || !s.neverCloned(r.Name, s.name, s.file) {
			continue
		}
		entries, err := s.baseEntries(r.Name)
		if err != nil {
			return fmt.Errorf("%w\nRun `loadout update %s` to write it again", err, r.Name)
		}
		for _, e := range entries {
			if _, found := s.doc.Value(e.ID); !found {
				if err := s.put(r.Name, e); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *sharedFile) baseEntries(battery string) ([]merge.Entry, error) {
	fragment, err := lock.Base(s.disk, battery, s.name)
	if err != nil {
		return nil, err
	}
	return merge.Entries(s.name, battery, fragment)
}

// baseEntry returns an entry as it was shipped, or an empty one if the base is lost.
func (s *sharedFile) baseEntry(battery, id string) merge.Entry {
	entries, _ := s.baseEntries(battery)
	if i := slices.IndexFunc(entries, func(e merge.Entry) bool { return e.ID == id }); i >= 0 {
		return entries[i]
	}
	return merge.Entry{}
}

// rankOf returns a battery's position among those that the project will have, or -1.
func (b *builder) rankOf(battery string) int {
	return slices.IndexFunc(b.plan.Records, func(r *lock.Record) bool { return r.Name == battery })
}

func (s *sharedFile) put(battery string, e merge.Entry) error {
	rank := s.rankOf(battery)
	s.rank[e.ID] = rank
	old, _ := s.doc.Value(e.ID)
	s.contribute(Contribution{Battery: battery, Path: s.name, Entry: e.ID, Old: []byte(old), New: []byte(e.Value)})
	return s.doc.Put(e, func(id string) bool { return s.rank[id] > rank })
}

// planFragment plans one battery's entries, and writes them into its record.
func (s *sharedFile) planFragment(record *lock.Record, entries []merge.Entry) (err error) {
	part := lock.Shared{Created: s.created, Entries: make(map[string]string, len(entries))}
	for _, e := range entries {
		next := entryRecord{battery: record.Name, hash: text.Hash([]byte(e.Value))}
		if _, disk := s.onDisk(e.ID, s.outgoingEntries[e.ID]); s.Restore && record.Enforces(s.name, e.ID) &&
			disk != "" && disk != next.hash && disk != s.outgoingEntries[e.ID].hash {
			s.enforcedBy, err = record.Name, s.put(record.Name, e)
		} else {
			next.userOwned, err = s.planEntry(e, next)
		}
		if err != nil {
			return err
		}
		part.Entries[e.ID], s.planned[e.ID] = next.hash, next
		if next.userOwned {
			part.UserOwned = append(part.UserOwned, e.ID)
		}
	}
	slices.Sort(part.UserOwned)
	part.Shape = s.doc.Shape(entries)
	record.Shared[s.name] = part
	return nil
}

// onDisk returns an entry's value and hash. A hook that has only lost keys gets the hash that it was shipped with.
func (s *sharedFile) onDisk(id string, old entryRecord) (value, hash string) {
	value, found := s.doc.Value(id)
	if !found {
		return "", ""
	}
	hash = text.Hash([]byte(value))
	if old.hash != "" && hash != old.hash && merge.IsObject(value) && merge.OnlyLostKeys(value, s.baseEntry(old.battery, id)) {
		hash = old.hash
	}
	return value, hash
}

// planEntry plans one entry that a battery ships, and reports whether the user had it first.
func (s *sharedFile) planEntry(e merge.Entry, next entryRecord) (userOwned bool, err error) {
	if other, done := s.planned[e.ID]; done {
		if other.hash != next.hash {
			s.note(s.name, e.ID, fmt.Sprintf("%s and %s differ here; the value from %[1]s stays", other.battery, next.battery))
		}
		return other.userOwned, nil
	}
	old, had := s.outgoingEntries[e.ID]
	other, othersHave := s.stayingEntries[e.ID]
	value, disk := s.onDisk(e.ID, old)
	switch {
	case disk == "" && ((!had && !othersHave) || s.Restore || s.neverCloned(next.battery, s.name, s.file)):
		return false, s.put(next.battery, e)
	case !had && !othersHave:
		if disk != next.hash {
			s.note(s.name, e.ID, userOwnedNote(next.battery))
		}
		return true, nil
	case !had:
		if disk == "" {
			s.note(s.name, e.ID, deletedNote+", though "+next.battery+" has it too")
		}
		return other.userOwned, nil
	}
	// An entry that the user had first follows the battery for as long as the two are the same.
	switch what := decide(old.hash, disk, next.hash); {
	case what == replace:
		err = s.put(next.battery, e)
	case what == keepDeleted:
		s.note(s.name, e.ID, deletedNote)
	case what == mergeBoth && old.userOwned:
		s.note(s.name, e.ID, userOwnedNote(next.battery))
	case what == mergeBoth:
		err = s.mergeEntry(e, old, next.battery, value)
	}
	return old.userOwned, err
}

func (s *sharedFile) mergeEntry(e merge.Entry, old entryRecord, battery, value string) error {
	at := Place{s.name, e.ID}
	if !merge.IsText(s.name) {
		if s.chooseSide(at, value, e.Value) != Theirs {
			return nil
		}
		return s.put(battery, e)
	}
	merged, settled, err := s.mergeText(at, []byte(s.baseEntry(old.battery, e.ID).Value), []byte(value), []byte(e.Value))
	if !settled {
		return err
	}
	return s.put(battery, merge.Entry{ID: e.ID, Value: string(merged)})
}

// removeEntry takes out an entry that no battery has any longer, unless the user had it first or has edited it.
func (s *sharedFile) removeEntry(id string, old entryRecord) {
	if s.planned[id].battery != "" || s.stayingEntries[id].battery != "" {
		return
	}
	value, disk := s.onDisk(id, old)
	switch what := decide(old.hash, disk, ""); {
	case old.userOwned:
		// A hook whose command has changed is a new entry, so the user must learn that the old one runs too.
		if what == drop && s.rankOf(old.battery) >= 0 {
			s.note(s.name, id, "the new version of "+old.battery+" no longer has it, but you had it first, so it stays")
		}
	case what == drop:
		s.contribute(Contribution{Battery: old.battery, Path: s.name, Entry: id, Old: []byte(value), Removed: true})
		s.doc.Remove(id)
	case what == keepEdited:
		s.note(s.name, id, editedNote)
	}
}
