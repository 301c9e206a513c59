package plan

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"loadout/internal/lock"
	"loadout/internal/render"
)

type builder struct {
	Input
	disk    *disk
	plan    Plan
	changes map[string]*Change
	ignored func() map[string]bool
	slots   func() (map[string][]byte, error)
	bases   func() (map[string][]byte, error)
	// leaving holds the old records of the batteries that are removed or rendered again.
	leaving []*lock.Record
	// staying holds the records whose files and entries stay as they are.
	staying []*lock.Record
	unseen  []part
	// heirs holds the pairs of batteries between which a file has moved.
	heirs map[handover]bool
}

// Build makes the plan.
func Build(in Input) (*Plan, error) {
	b := &builder{Input: in, disk: newDisk(in.Disk, in.Root), changes: map[string]*Change{}, heirs: map[handover]bool{}}
	b.sortRecords()
	b.respell()
	b.unseen = b.unseenParts()
	steps := []func() error{
		b.askGit, b.packBases, b.renderSlots, // these three run on while the others do
		b.checkOwners, b.files, b.restoreFiles, b.sharedFiles, b.keepPins, b.wiring, b.keepHookScripts, b.folders, b.lockFiles,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	var records []Change
	for _, name := range slices.Sorted(maps.Keys(b.changes)) {
		change := *b.changes[name]
		if change.IsLock() {
			records = append(records, change)
			continue
		}
		b.plan.Changes = append(b.plan.Changes, change)
		if !change.Delete && b.ignored()[name] {
			b.plan.Ignored = append(b.plan.Ignored, name)
		}
	}
	b.plan.Changes = append(b.plan.Changes, records...)
	return &b.plan, nil
}

func (b *builder) sortRecords() {
	stays := map[string]bool{}
	for _, r := range b.Records {
		stays[r.Name] = true
	}
	for _, r := range b.Rendered {
		stays[r.Record.Name] = false
	}
	for _, old := range b.Old.Records {
		if stays[old.Name] {
			b.staying = append(b.staying, old)
		} else {
			b.leaving = append(b.leaving, old)
		}
	}
}

// askGit starts the one call to git, which runs while the plan is made.
func (b *builder) askGit() error {
	b.ignored = func() map[string]bool { return nil }
	if b.Ignored == nil {
		return nil
	}
	var paths []string
	for _, battery := range b.Rendered {
		paths = append(paths, outputPaths(battery.Output)...)
	}
	for _, unseen := range b.unseen {
		paths = append(paths, unseen.path)
	}
	anyAbsent := false
	for i, name := range paths {
		place, err := b.disk.locate(name)
		if err != nil {
			return err
		}
		paths[i] = place.path
		anyAbsent = anyAbsent || !place.exists
	}
	if len(paths) > 0 {
		b.ignored = sync.OnceValue(func() map[string]bool { return b.Ignored(paths) })
	}
	if anyAbsent { // otherwise there may well be nothing to write, and so no question
		go b.ignored()
	}
	return nil
}

func outputPaths(out render.Output) []string {
	paths := slices.Collect(maps.Keys(out.Fragments))
	for _, file := range out.Files {
		paths = append(paths, file.Path)
	}
	for _, slot := range out.Defines {
		paths = append(paths, slot.File)
	}
	return paths
}

// part is a battery's file, or its share of one.
type part struct {
	record *lock.Record
	path   string
}

// unseenParts returns what the staying batteries have, and this clone has not been given.
// New files may depend on those, so a plan that writes any brings them along.
func (b *builder) unseenParts() (parts []part) {
	if len(b.Rendered) == 0 {
		return nil
	}
	for _, r := range b.staying {
		for _, name := range r.Paths() {
			if !b.Old.Seen[lock.SeenKey(r.Name, name)] {
				parts = append(parts, part{r, name})
			}
		}
	}
	return parts
}

// neverArrived reports whether git kept a battery's part of a file out of this
// clone. Its absence is then no deletion.
func (b *builder) neverArrived(battery, name string, f file) bool {
	return !b.Old.Seen[lock.SeenKey(battery, name)] && b.ignored()[f.path]
}

func (b *builder) credit(c Contribution) { b.plan.Contributions = append(b.plan.Contributions, c) }

func (b *builder) note(path, entry, message string) {
	b.plan.Notes = append(b.plan.Notes, Note{Path: path, Entry: entry, Message: message})
}

// write plans data for f, and keeps the mode of a file that exists.
func (b *builder) write(f file, data []byte, precious bool) {
	mode := f.mode
	if !f.exists {
		mode = 0o644
	}
	if isScript(data) && !isScript(f.data) {
		mode = Executable(mode)
	}
	b.set(f, Change{New: data, Mode: mode, Precious: precious})
}

// Executable lets everyone run a file who may read it.
func Executable(mode fs.FileMode) fs.FileMode { return mode | (mode&0o444)>>2 }

func isScript(data []byte) bool { return bytes.HasPrefix(data, []byte("#!")) }

func (b *builder) delete(f file) { b.set(f, Change{Delete: true, Mode: f.mode}) }

// set replaces what is planned for f, which a link may have led to before.
func (b *builder) set(f file, c Change) {
	c.Path, c.Old, c.Existed = f.path, f.data, f.exists
	if earlier := b.changes[f.path]; earlier != nil {
		c.Old, c.Existed = earlier.Old, earlier.Existed
	}
	if c.Delete != c.Existed && (c.Delete || slices.Equal(c.Old, c.New)) {
		delete(b.changes, f.path)
		return
	}
	b.changes[f.path] = &c
}

// read returns a file as the plan so far leaves it.
func (b *builder) read(name string) (file, error) {
	f, err := b.disk.read(name)
	if c := b.changes[f.path]; c != nil {
		f.data, f.exists, f.mode = c.New, !c.Delete, c.Mode
	}
	return f, err
}
