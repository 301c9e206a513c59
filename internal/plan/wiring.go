package plan

import (
	"maps"
	"slices"
	"strconv"

	"loadout/internal/parallel"
	"loadout/internal/text"
)

// renderSlots starts the rendering of the new slot files, which runs while the plan is made.
func (b *builder) renderSlots() error {
	b.slots = parallel.Begin(func() (files map[string][]byte, err error) {
		files = map[string][]byte{}
		for _, name := range slices.Sorted(maps.Keys(b.Wiring)) {
			if files[name], err = b.Wiring.Render(name); err != nil {
				break
			}
		}
		return files, err
	})
	return nil
}

// wiring rebuilds slot files. They must follow the records whatever the disk
// holds, so an edited one is moved aside and not merged.
func (b *builder) wiring() error {
	files, err := b.slots()
	if err != nil {
		return err
	}
	names := maps.Clone(b.Wiring)
	maps.Copy(names, b.OldWiring)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if err := b.wire(name, files[name]); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) wire(name string, next []byte) error {
	had, has := b.OldWiring[name] != nil, b.Wiring[name] != nil
	f, err := b.read(name)
	if err != nil || (has && f.exists && f.hash() == text.Hash(next)) {
		return err
	}
	old, err := b.OldWiring.Render(name)
	if err != nil {
		return err
	}
	edited := f.exists && b.isWrittenIn(name, f, old, next)
	switch {
	case f.folder || (f.exists && !had):
		b.plan.Notes = append(b.plan.Notes, Note{Path: name, Message: "yours stays, so this slot is not wired", Clash: b.definer(name)})
	case !has && edited:
		b.note(name, "", saysEdited)
	case !has:
		b.delete(f)
	case edited:
		if err := b.setAside(f); err != nil {
			return err
		}
		fallthrough
	default:
		b.write(f, f.styled(next), false)
	}
	return nil
}

func (b *builder) definer(name string) string {
	for _, r := range b.Records {
		for _, slot := range r.Defines {
			if slot.File == name {
				return r.Name
			}
		}
	}
	return ""
}

func (b *builder) setAside(f file) error {
	for n := 1; ; n++ {
		name := f.path + ".edited"
		if n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		aside, err := b.read(name)
		if err != nil {
			return err
		}
		if !aside.exists {
			b.write(aside, f.data, true)
			b.note(f.path, "", "this file is generated, so it is rebuilt; your version is in "+aside.path)
			return nil
		}
	}
}
