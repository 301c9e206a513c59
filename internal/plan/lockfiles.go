package plan

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"loadout/internal/lock"
	"loadout/internal/text"
)

// lockFiles plans .loadout. It goes when the last battery does.
func (b *builder) lockFiles() error {
	files, err := b.encodeRecords()
	if err != nil {
		return err
	}
	for _, old := range b.leaving {
		if _, stays := files[lock.RecordFile(old.Name)]; !stays {
			files[lock.RecordFile(old.Name)], files[lock.BaseFile(old.Name)] = nil, nil
		}
	}
	if files[lock.ProjectFile], err = lock.Encode(b.Project); err != nil {
		return err
	}
	for name, content := range lock.GitFiles() {
		if len(b.Records) == 0 || !b.exists(name) {
			files[name] = []byte(content)
		}
	}
	for name, data := range files {
		if len(b.Records) == 0 {
			data = nil
		}
		if err := b.lockFile(name, data); err != nil {
			return err
		}
	}
	if len(b.changes) == 0 || len(b.Records) == 0 {
		return nil
	}
	return b.lockFile(lock.SeenFile, b.seen())
}

// lockFile plans one of our own files. Without data it is deleted.
func (b *builder) lockFile(name string, data []byte) error {
	f, err := b.read(name)
	switch {
	case err != nil:
	case data == nil:
		b.delete(f)
	case !f.exists || f.hash() != text.Hash(data):
		b.write(f, f.styled(data), false)
	}
	return err
}

// encodeRecords returns the records and bases of all but the batteries that stay exactly as they are.
func (b *builder) encodeRecords() (map[string][]byte, error) {
	changed := slices.DeleteFunc(slices.Clone(b.Records), func(r *lock.Record) bool { return slices.Contains(b.staying, r) })
	records, bases := make([][]byte, len(changed)), make([][]byte, len(b.Rendered))
	var group errgroup.Group
	for i, record := range changed {
		group.Go(func() (err error) {
			records[i], err = lock.Encode(record)
			return err
		})
	}
	for i, battery := range b.Rendered {
		group.Go(func() (err error) {
			bases[i], err = lock.Pack(pristine(battery))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for i, record := range changed {
		files[lock.RecordFile(record.Name)] = records[i]
	}
	for i, battery := range b.Rendered {
		name := lock.BaseFile(battery.Record.Name)
		// Another build of Loadout may compress the same files to other bytes.
		if f, _ := b.read(name); !f.exists || !lock.SameFiles(f.data, bases[i]) {
			files[name] = bases[i]
		}
	}
	return files, nil
}

// pristine returns what a later merge needs as its base. Seeds are never merged.
func pristine(battery Battery) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range battery.Output.Files {
		if !f.Seed {
			files[f.Path] = f.Data
		}
	}
	for name, fragment := range battery.Output.Fragments {
		files[name] = fragment.Data
	}
	return files
}

// seen lists what this clone will have been given once the plan is applied.
func (b *builder) seen() []byte {
	var lines []string
	for _, r := range b.Records {
		rendered := slices.ContainsFunc(b.Rendered, func(battery Battery) bool { return battery.Record == r })
		for _, name := range slices.Concat(slices.Collect(maps.Keys(r.Files)), slices.Collect(maps.Keys(r.Shared))) {
			if key := lock.SeenKey(r.Name, name); rendered || b.Old.Seen[key] || b.restored[key] {
				lines = append(lines, key+"\n")
			}
		}
	}
	slices.Sort(lines)
	return append([]byte{}, strings.Join(lines, "")...)
}
