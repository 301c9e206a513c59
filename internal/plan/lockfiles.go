package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"loadout/internal/lock"
	"loadout/internal/parallel"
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
	case !f.exists || !bytes.Equal(text.Clean(f.data), data):
		b.write(f, f.styled(data), false)
	}
	return err
}

// encodeRecords returns the records and bases of all but the batteries that stay exactly as they are.
func (b *builder) encodeRecords() (map[string][]byte, error) {
	changed := slices.DeleteFunc(slices.Clone(b.Records), func(r *lock.Record) bool {
		return slices.Contains(b.staying, r) && r.Theirs == nil
	})
	encoded := make([][]byte, len(changed))
	err := parallel.Each(len(changed), func(i int) (err error) {
		encoded[i], err = lock.Encode(changed[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for i, record := range changed {
		files[lock.RecordFile(record.Name)] = encoded[i]
	}
	bases, err := b.bases()
	maps.Copy(files, bases)
	return files, err
}

// packBases starts the zipping of the bases that are new, which runs while the plan is made.
func (b *builder) packBases() error {
	var packer lock.Packer
	b.bases = parallel.Begin(func() (map[string][]byte, error) {
		packed := make([][]byte, len(b.Rendered))
		err := parallel.Each(len(packed), func(i int) (err error) {
			name, files := b.Rendered[i].Record.Name, pristine(b.Rendered[i])
			if b.Old.Record(name) == nil || !lock.Holds(b.Disk, name, files) {
				packed[i], err = packer.Pack(files)
			}
			return err
		})
		bases := map[string][]byte{}
		for i, data := range packed {
			if data != nil {
				bases[lock.BaseFile(b.Rendered[i].Record.Name)] = data
			}
		}
		return bases, err
	})
	return nil
}

// pristine returns what a later merge needs as its base, and what a preset has replaced. Seeds are never merged.
func pristine(battery Battery) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range battery.Output.Files {
		if !f.Seed || slices.Contains(battery.Record.Replaced, f.Path) {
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
		for _, name := range r.Paths() {
			if key := lock.SeenKey(r.Name, name); len(b.Rendered) > 0 || b.Old.Seen[key] {
				lines = append(lines, key+"\n")
			}
		}
	}
	slices.Sort(lines)
	return append([]byte{}, strings.Join(lines, "")...)
}
