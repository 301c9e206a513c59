// Package plan compares rendered batteries, the lock and the disk, and decides
// what to write. It reads the disk and never changes it.
package plan

import (
	"io/fs"
	"strings"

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

	// OldWiring and Wiring render the slot files of the old and the new records.
	OldWiring, Wiring render.Wiring
	// BareWiring renders them with no entries.
	BareWiring render.Wiring

	// Restore brings back what the rendered batteries have, and the disk no longer does.
	Restore bool
	// Settle says how to settle a conflict in a file, or in one entry of it.
	Settle func(path, entry string) Side
	// Merge is a three-way text merge.
	Merge func(base, ours, theirs []byte, side Side) (merged []byte, clean bool, err error)
	// Unmerged reports whether git has the path in conflict, and its versions: the common base, ours and theirs.
	Unmerged func(path string) (versions [3][]byte, unmerged bool)
	// Lockfile is the path of the package manager's lockfile, if it discards one that has conflict markers.
	Lockfile string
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
