package plan

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"loadout/internal/render"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// planSlotFiles rebuilds the slots' files. They must match the records whatever
// the disk holds, so an edited one is copied aside and not merged.
func (b *builder) planSlotFiles() error {
	for _, name := range slices.Sorted(maps.Keys(b.slots)) {
		if err := b.planSlotFile(name, b.slots[name]); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) planSlotFile(name string, slot render.SlotFile) error {
	isRemoved := slot.Battery == ""
	f, err := b.read(name)
	if err != nil || (!isRemoved && f.Exists && bytes.Equal(text.Clean(f.Data), slot.Data)) {
		return err
	}
	edited := f.Exists && !b.isAsGenerated(f, func(data []byte) bool {
		return slices.ContainsFunc(slot.Earlier, func(earlier []byte) bool { return bytes.Equal(earlier, text.Clean(data)) })
	})
	switch {
	case f.IsFolder || (f.Exists && !slot.Existed):
		b.noteTaken(Taken{slot.Battery, name, true}, "yours stays, so what batteries would put into this file is left out")
	case isRemoved && edited:
		b.keepEdited(name, "any battery")
	case isRemoved:
		b.delete(f)
	case edited:
		err = b.copyAside(f, "this file is generated, so it is rebuilt")
		fallthrough
	default:
		b.write(f, inStyleOf(f, slot.Data), false)
	}
	return err
}

// isAsGenerated reports whether a file is one that Loadout generated, or is git's merge of two such files.
func (b *builder) isAsGenerated(f repofs.File, generated func(data []byte) bool) bool {
	if c, found := b.gitConflict(f); found {
		return generated(c.Ours) && generated(c.Theirs) && b.isAsGitLeftIt(f, c)
	}
	return generated(f.Data)
}

// copyAside saves the user's version of a file under the first free name: NAME.edited, NAME.edited-2 and so on.
func (b *builder) copyAside(f repofs.File, why string) error {
	for n := 1; ; n++ {
		name := f.Path + ".edited"
		if n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		aside, err := b.read(name)
		if err != nil {
			return err
		}
		if !aside.Exists {
			b.write(aside, f.Data, true)
			b.note(f.Path, "", why+"; your version is in "+aside.Path)
			return nil
		}
	}
}
