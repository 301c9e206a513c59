// Package plan compares rendered batteries, the lock and the disk, and decides
// what to write. It reads the disk and never changes it.
package plan

import (
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"loadout/internal/lock"
	"loadout/internal/render"
)

// Side says how to settle a conflict. The words are git's: ours is the repo.
type Side string

// The ways to settle a conflict. Unsettled writes nothing.
const (
	Unsettled Side = ""
	Ours      Side = "ours"
	Theirs    Side = "theirs"
	Markers   Side = "markers"
)

// Battery is a battery as it is to be. Build fills in the record's files and entries.
type Battery struct {
	Record *lock.Record
	Output render.Output
}

// Input is all that a plan depends on.
type Input struct {
	Root string // for links that are absolute
	Disk fs.FS  // nil for a folder that does not exist yet
	Old  lock.State

	Project  *lock.Project
	Records  []*lock.Record // every battery that is to be installed, in order
	Rendered []Battery      // those of Records that are new or rendered again

	// OldWiring and Wiring are slot files by path, from the old and the new records.
	OldWiring, Wiring map[string][]byte

	// Restore brings back what the rendered batteries have, and the disk no longer does.
	Restore bool
	// Settle says how to settle a conflict in a file, or in one entry of it.
	Settle func(path, entry string) Side
	// Merge is a three-way text merge.
	Merge func(base, ours, theirs []byte, side Side) (merged []byte, clean bool, err error)
	// Unmerged reports whether git has the path in conflict, with the version that both branches started from and the other branch's.
	Unmerged func(path string) (base, theirs []byte, unmerged bool)
	// Ignored returns those of the paths that git ignores.
	Ignored func(paths []string) map[string]bool
}

// Change is one file to write or delete.
type Change struct {
	Path     string // with links followed
	Old, New []byte
	Existed  bool
	Delete   bool
	Mode     fs.FileMode
	// Precious means that New holds bytes that the user wrote.
	Precious bool
}

// IsLock reports whether the change is to Loadout's own records.
func (c Change) IsLock() bool { return strings.HasPrefix(c.Path, lock.Dir+"/") }

// Note tells of something that stays as the user has it.
type Note struct {
	Path    string `json:"path"`
	Entry   string `json:"entry,omitempty"`
	Message string `json:"message"`
	// Clash names the battery whose file did not get a place.
	Clash string `json:"-"`
}

// Conflict is a part that both the user and a battery changed.
type Conflict struct {
	Path  string `json:"path"`
	Entry string `json:"entry,omitempty"`
	Sides string `json:"sides"` // both versions, between conflict markers
	// CanMark is false where markers would stop the file from loading.
	CanMark bool `json:"canMark"`
}

// Contribution is a file or an entry that a battery gets to write.
type Contribution struct {
	Battery, Path, Entry string
	Old, New             []byte // clean
	Withdrawn            bool   // it is taken out instead
}

// Plan is what a command would do.
type Plan struct {
	Changes   []Change // by path, with the lock last
	Prune     []string // folders to delete if they are left empty, innermost first
	Notes     []Note
	Conflicts []Conflict
	// Contributions says whose each of the written parts is.
	Contributions []Contribution
	Ignored       []string // written paths that git ignores
}

// Empty reports whether there is nothing to write.
func (p *Plan) Empty() bool { return len(p.Changes) == 0 }

type builder struct {
	Input
	disk    *disk
	plan    Plan
	changes map[string]*Change
	ignored func() map[string]bool
	bases   func() (map[string][]byte, error)
	// leaving holds the old records of the batteries that are removed or rendered again.
	leaving []*lock.Record
	// staying holds the records whose files and entries stay as they are.
	staying []*lock.Record
	// heirs holds the pairs of batteries between which a file has moved.
	heirs map[handover]bool
}

// Build makes the plan.
func Build(in Input) (*Plan, error) {
	b := &builder{Input: in, disk: newDisk(in.Disk, in.Root), changes: map[string]*Change{}, heirs: map[handover]bool{}}
	b.sortRecords()
	if err := b.checkOwners(); err != nil {
		return nil, err
	}
	for _, step := range []func() error{b.askGit, b.packBases, b.files, b.restoreFiles, b.sharedFiles, b.wiring, b.keepHookScripts, b.folders, b.lockFiles} {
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
	for _, name := range b.unseen() {
		paths = append(paths, name)
	}
	for i, name := range paths {
		place, err := b.disk.locate(name)
		if err != nil {
			return err
		}
		paths[i] = place.path
	}
	if len(paths) > 0 {
		b.ignored = sync.OnceValue(func() map[string]bool { return b.Ignored(paths) })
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

// unseen yields the staying batteries' paths that this clone has not been given.
// New files may depend on them, so a plan that writes any brings these along.
func (b *builder) unseen() iter.Seq2[*lock.Record, string] {
	return func(yield func(*lock.Record, string) bool) {
		for _, r := range b.staying {
			for _, name := range r.Paths() {
				if len(b.Rendered) > 0 && !b.Old.Seen[lock.SeenKey(r.Name, name)] && !yield(r, name) {
					return
				}
			}
		}
	}
}

// neverArrived reports whether git kept a battery's part of a file out of this
// clone. Its absence is then no deletion.
func (b *builder) neverArrived(battery, name string, f file) bool {
	return !b.Old.Seen[lock.SeenKey(battery, name)] && b.ignored()[f.path]
}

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
		mode |= mode & 0o444 >> 2
	}
	b.set(f, Change{New: data, Mode: mode, Precious: precious})
}

func isScript(data []byte) bool { return len(data) > 1 && data[0] == '#' && data[1] == '!' }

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
