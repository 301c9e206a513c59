package plan

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

const derivedNote = "it is derived from the layer in .claude, so it is rebuilt"

// WithDerived returns the plan with the other clients' files in it. What was derived earlier, and no longer is, is taken out.
func WithDerived(ctx context.Context, in Input, p *Plan, translations []client.Translation) (*Plan, error) {
	b := &builder{Input: in, ctx: ctx, disk: in.Repo.Files, old: in.Repo.Lock, plan: *p, changes: map[string]*Change{}}
	b.plan.Notes, b.plan.Changes, b.plan.Ignored = slices.Clone(p.Notes), nil, nil
	for _, c := range p.Changes {
		b.changes[c.Path] = &c
	}
	files, configs := map[string]client.File{}, map[string][]byte{}
	for name := range b.old.Derived.Files {
		files[name] = client.File{}
	}
	for name := range b.old.Derived.Shared {
		configs[name] = nil
	}
	for _, t := range translations {
		for _, f := range t.Files {
			files[f.Path] = f
		}
		if t.Config.Path != "" {
			configs[t.Config.Path] = t.Config.Data
		}
	}
	record := lock.Derived{Format: lock.Format, Files: map[string]string{}, Shared: map[string]lock.Shared{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := b.planDerivedFile(name, files[name], record); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		if err := b.planDerivedEntries(name, configs[name], record); err != nil {
			return nil, err
		}
	}
	if err := b.recordDerived(record); err != nil {
		return nil, err
	}
	return b.finish(), nil
}

// planDerivedFile plans one file. next has no path if the file is no longer derived.
func (b *builder) planDerivedFile(name string, next client.File, record lock.Derived) error {
	f, err := b.read(name)
	isUsers := f.IsLink || f.IsFolder || (f.Exists && b.old.Derived.Files[name] == "")
	if err != nil || isUsers || client.IsSource(b.disk, name) {
		return err
	}
	if next.Path != "" {
		if record.Files[name] = text.Hash(next.Data); f.Exists && text.Hash(f.Data) == record.Files[name] {
			return nil
		}
	}
	if f.Exists && !b.isAsGenerated(f, func(data []byte) bool { return b.old.Derived.Wrote(name, "", text.Hash(data)) }) {
		why := derivedNote
		if next.Path == "" {
			why = "it is no longer derived"
		}
		err = b.copyAside(f, why)
	}
	switch {
	case next.Path == "":
		b.delete(f)
	case f.Exists:
		b.write(f, inStyleOf(f, text.Clean(next.Data)), false)
	default:
		if b.write(f, next.Data, false); next.IsExecutable && b.changes[f.Path] != nil {
			b.changes[f.Path].Mode = repofs.Executable(0o644)
		}
	}
	return err
}

// planDerivedEntries plans a client's config. An entry that the user had first stays. So does one that
// they edited, until what it is derived from changes: then the file is copied aside, and the entry is rebuilt.
func (b *builder) planDerivedEntries(name string, fragment []byte, record lock.Derived) error {
	entries, err := merge.Entries(name, "", fragment)
	if err != nil {
		return err
	}
	s, err := b.openShared(name)
	if err != nil {
		return err
	}
	before, old, replacesEdit := s.doc.Bytes(), b.old.Derived.Shared[name].Entries, false
	part, position := lock.Shared{Created: s.created, Entries: map[string]string{}}, map[string]int{}
	entries = slices.DeleteFunc(entries, func(e merge.Entry) bool { _, found := s.doc.Value(e.ID); return found && old[e.ID] == "" })
	for i, e := range entries {
		part.Entries[e.ID], position[e.ID] = text.Hash([]byte(e.Value)), i
	}
	for i, e := range entries {
		_, disk := s.onDisk(e.ID, entryRecord{})
		isEdited := disk != "" && !b.old.Derived.Wrote(name, e.ID, disk)
		if next := part.Entries[e.ID]; disk == next || (isEdited && old[e.ID] == next && !b.Restore) {
			continue
		}
		if err := s.doc.Put(e, func(id string) bool { return position[id] > i }); err != nil {
			return err
		}
		replacesEdit = replacesEdit || isEdited
	}
	for _, id := range slices.Sorted(maps.Keys(old)) {
		switch _, disk := s.onDisk(id, entryRecord{}); {
		case part.Entries[id] != "" || disk == "":
		case b.old.Derived.Wrote(name, id, disk):
			s.doc.Remove(id)
		default:
			s.note(name, id, editedNote)
		}
	}
	if part.Shape = s.doc.Shape(entries); len(entries) > 0 {
		record.Shared[name] = part
	}
	if s.save(before, s.doc.Bytes()); replacesEdit {
		return b.copyAside(s.file, "an entry that you edited is derived from the layer in .claude, so it is rebuilt")
	}
	return nil
}

func (b *builder) recordDerived(record lock.Derived) (err error) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(record.Files)), maps.Keys(record.Shared))
	if record.EmptyFolders, err = b.emptyFolders(paths, b.knownEmptyFolders()); err != nil {
		return err
	}
	b.planPruning()
	var data []byte
	if !record.IsEmpty() {
		if data, err = text.JSON(record); err != nil {
			return err
		}
	}
	return b.planLockFile(lock.DerivedFile, data)
}

// withoutDerived takes the derived entries out of one side of a git merge. They are built again from the merged layer.
func (b *builder) withoutDerived(name string, data []byte, isBase bool) []byte {
	earlier := b.old.Derived.Shared[name]
	doc, err := merge.Open(name, data, []merge.Shape{earlier.Shape})
	if err != nil || len(earlier.Entries) == 0 {
		return data
	}
	for _, id := range slices.Sorted(maps.Keys(earlier.Entries)) {
		if value, _ := doc.Value(id); isBase || b.old.Derived.Wrote(name, id, text.Hash([]byte(value))) {
			doc.Remove(id)
		}
	}
	return doc.Bytes()
}

// respellImport keeps Copilot from loading AGENTS.md twice: by its name, and through the import that a CLAUDE.md of Loadout's starts with.
func (b *builder) respellImport() error {
	from, to := claude.FallbackImport, claude.OwnFallbackImport
	if !slices.Contains(lock.Clients(b.plan.Records), client.Copilot) {
		if from, to = to, from; !slices.Contains(lock.Clients(b.old.Records), client.Copilot) {
			return nil
		}
	}
	if !slices.ContainsFunc(b.plan.Records, func(r *lock.Record) bool { return r.Shared[claude.InstructionsFile].Created }) {
		return nil
	}
	f, err := b.read(claude.InstructionsFile)
	if bytes.HasPrefix(text.Clean(f.Data), []byte(from)) {
		b.write(f, bytes.Replace(f.Data, []byte(from[:len(from)-1]), []byte(to[:len(to)-1]), 1), true)
	}
	return err
}
