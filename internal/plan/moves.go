package plan

import (
	"fmt"
	"slices"

	"loadout/internal/lock"
	"loadout/internal/render"
	"loadout/internal/text"
)

// moves carries files to their new paths as the disk has them, and their places
// in old with them, so that each is then planned as if it had always been there.
func (b *builder) moves(old map[string]held) error {
	for _, battery := range b.Rendered {
		name := battery.Record.Name
		for _, next := range battery.Output.Files {
			for _, from := range next.From {
				was, had := old[from]
				if _, done := old[next.Path]; done || !had || (was.battery != name && b.ships(was.battery, from)) {
					continue
				}
				if err := b.move(name, was, next.Path); err != nil {
					return err
				}
				b.heirs[handover{was.battery, name}] = true
				old[next.Path] = was
				delete(old, from)
			}
		}
	}
	return nil
}

func (b *builder) move(battery string, was held, name string) error {
	from, err := b.read(was.path)
	if err != nil || !from.exists {
		return err
	}
	to, err := b.read(name)
	switch {
	case err != nil:
		return err
	case from.linked || from.folder:
		return fmt.Errorf("%s moves %s to %s, but that is a link or a folder\nMove it there yourself and run the command again", battery,
			was.path, name)
	case to.exists:
		return fmt.Errorf("%s moves %s to %s, where you have a file already\nRename yours and run the command again", battery,
			was.path, name)
	}
	edited, clean := from.hash() != was.Hash, text.Clean(from.data)
	b.credit(Contribution{Battery: was.battery, Path: was.path, Old: clean, Withdrawn: true})
	b.credit(Contribution{Battery: battery, Path: name, New: clean})
	b.set(to, Change{New: from.data, Mode: from.mode, Precious: edited})
	b.delete(from)
	if edited {
		b.note(name, "", "your edits move here, from "+was.path)
	}
	return nil
}

func (b *builder) ships(battery, name string) bool {
	return slices.ContainsFunc(b.Rendered, func(r Battery) bool {
		return r.Record.Name == battery && slices.ContainsFunc(r.Output.Files, func(f render.File) bool { return f.Path == name })
	})
}

// handover is a file's passing from one battery to another.
type handover struct{ from, to string }

// continues reports whether a file is the same one under its new owner, as when
// a battery is split or renamed. A rival's file of that name is another file.
func (b *builder) continues(h handover) bool {
	return h.from == h.to || b.heirs[h] || slices.ContainsFunc(b.Records, func(r *lock.Record) bool { return r.Name == h.from })
}
