// Package lock reads and encodes what a project keeps in .loadout: one record for the
// project, and for each battery a record and a base, which is its files as they were shipped.
package lock

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
)

// Format is the newest lock format that this binary reads.
const Format = 1

// Where things are, from the project root.
const (
	Dir         = ".loadout"
	ProjectFile = Dir + "/project.json"
	RecordDir   = Dir + "/batteries"
	LocalDir    = Dir + "/local"
	// SeenFile lists the paths that Loadout has written in this clone. A path that git ignores
	// and that is not listed was never here, so its absence does not mean that the user deleted it.
	SeenFile = LocalDir + "/seen"
	// SeedDir holds the new version of each seed that an update left alone.
	SeedDir = LocalDir + "/seeds"
)

// RecordFile returns the path of a battery's record.
func RecordFile(name string) string { return RecordDir + "/" + name + ".json" }

// BaseFile returns the path of a battery's base.
func BaseFile(name string) string { return RecordDir + "/" + name + ".base.zip" }

// GitFiles returns the files that stop a repo's own rules for *.zip from ignoring or converting the bases.
func GitFiles() map[string]string {
	return map[string]string{
		Dir + "/.gitignore":     "!*.json\n!*.zip\n/local/\n",
		Dir + "/.gitattributes": "*.zip binary -filter\n",
	}
}

// Project is project.json.
type Project struct {
	App            string `json:"app,omitempty"` // the app's folder, unless that is the root
	Format         int    `json:"format"`
	Init           *Init  `json:"init,omitempty"` // set if `loadout init` has run here
	Name           string `json:"name"`
	PackageManager string `json:"packageManager,omitempty"`
	Preset         string `json:"preset,omitempty"` // set if Loadout created the repo
	// The next four are the preset as it was last seen.
	PresetBatteries []string          `json:"presetBatteries,omitempty"`
	PresetCommit    string            `json:"presetCommit,omitempty"`
	PresetSet       map[string]string `json:"presetSet,omitempty"`
	PresetSource    string            `json:"presetSource,omitempty"`
	Title           string            `json:"title"`
}

// Init is what `loadout init` has settled. In a project that has it, templates are told what the repo holds.
type Init struct {
	// Commands holds the user's corrections, by role. An empty one means that the repo has no such command.
	Commands map[string]string `json:"commands,omitempty"`
	// Offered lists the batteries that were found to fit. One that is not installed was turned down.
	Offered []string `json:"offered,omitempty"`
	Preset  string   `json:"preset,omitempty"` // the preset whose layer was applied
}

// PresetName returns the preset that the project follows, or "".
func (p Project) PresetName() string {
	if p.Init != nil {
		return cmp.Or(p.Preset, p.Init.Preset)
	}
	return p.Preset
}

// Record is what one battery put into the project. It holds everything needed to remove
// the battery or to rebuild the slots, since its source may be gone.
// Fields are in the order of their keys, so that the file is sorted JSON.
type Record struct {
	App          bool                       `json:"app,omitempty"` // its app code is installed
	AppRequires  []string                   `json:"appRequires,omitempty"`
	Chosen       bool                       `json:"chosen"` // false if it came only for another battery
	Client       string                     `json:"client,omitempty"`
	Commands     map[string]string          `json:"commands,omitempty"`
	Commit       string                     `json:"commit,omitempty"` // of a git source
	Conflicts    []string                   `json:"conflicts,omitempty"`
	Defines      map[string]catalog.Slot    `json:"defines,omitempty"`
	Digest       string                     `json:"digest"`
	EmptyFolders []string                   `json:"emptyFolders,omitempty"` // were there before it, so a removal leaves them
	Enforced     []string                   `json:"enforced,omitempty"`     // as in the manifest, with paths from the root
	Files        map[string]File            `json:"files,omitempty"`
	Format       int                        `json:"format"`
	Has          map[string]bool            `json:"has,omitempty"` // which other batteries its templates saw installed
	LayerOnly    bool                       `json:"layerOnly,omitempty"`
	Name         string                     `json:"name"`
	Omitted      []string                   `json:"omitted,omitempty"` // by the preset
	Options      map[string]string          `json:"options,omitempty"`
	Order        int                        `json:"order"`
	Provides     []string                   `json:"provides,omitempty"`
	Replaced     []string                   `json:"replaced,omitempty"` // by the preset
	Requires     []string                   `json:"requires,omitempty"`
	Routes       string                     `json:"routes,omitempty"`
	Shared       map[string]Shared          `json:"shared,omitempty"`
	Slots        map[string][]catalog.Entry `json:"slots,omitempty"`
	Source       string                     `json:"source"`
	Version      string                     `json:"version"`

	// Theirs is set while a git merge has left the record in conflict. It is the other branch's version, and the record is ours.
	Theirs *Record `json:"-"`
}

// File is a managed or a seed file.
type File struct {
	// Adopted marks a UserOwned file that was the same as the battery's. Updates apply to it, and a removal leaves it.
	Adopted bool   `json:"adopted,omitempty"`
	Hash    string `json:"hash"` // as it was shipped
	// Offered is the hash of a newer version of a seed, which the user was told of and did not get.
	Offered   string `json:"offered,omitempty"`
	Seed      bool   `json:"seed,omitempty"`
	UserOwned bool   `json:"users,omitempty"` // the user had a file here first
}

// FollowsBattery reports whether the battery's changes apply to the file.
func (f File) FollowsBattery() bool { return !f.UserOwned || f.Adopted }

// Shared is a battery's part of a shared file.
type Shared struct {
	Created bool              `json:"created,omitempty"` // no such file was there before any battery
	Entries map[string]string `json:"entries"`           // id → hash
	merge.Shape
	UserOwned []string `json:"users,omitempty"` // entries that the user had first
}

// State is a project's whole lock.
type State struct {
	Project *Project  // nil where Loadout has never been
	Records []*Record // in their order
	Seen    map[string]bool
	Derived Derived
}

// Record returns the record of a battery, or nil.
func (s State) Record(name string) *Record {
	if i := slices.IndexFunc(s.Records, func(r *Record) bool { return r.Name == name }); i >= 0 {
		return s.Records[i]
	}
	return nil
}

// Names lists the installed batteries.
func (s State) Names() []string {
	var names []string
	for _, r := range s.Records {
		names = append(names, r.Name)
	}
	return names
}

// Slots returns the slots that the records define, by name.
func Slots(records []*Record) map[string]catalog.Slot {
	slots := map[string]catalog.Slot{}
	for _, r := range records {
		maps.Copy(slots, r.Defines)
	}
	return slots
}

// Clients lists the coding agents that the records ask for.
func Clients(records []*Record) (names []string) {
	for _, r := range records {
		if r.Client != "" {
			names = append(names, r.Client)
		}
	}
	return names
}

// Compare sorts records by order, then by name.
func Compare(a, b *Record) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), strings.Compare(a.Name, b.Name))
}

// SeenKey is the line in SeenFile for a battery's file, or its part of a shared one.
func SeenKey(battery, name string) string { return battery + " " + name }

// HasOutsideFiles reports whether the battery, or a preset's change to it, comes from outside the binary.
func (r *Record) HasOutsideFiles() bool {
	return r.Source != source.Builtin || len(r.Replaced)+len(r.Omitted) > 0
}

// Writes reports whether the battery has put a whole file at a path, a slot's file included.
func (r *Record) Writes(name string) bool {
	for _, slot := range r.Defines {
		if slot.File == name {
			return true
		}
	}
	return r.Files[name].Hash != "" && r.Files[name].FollowsBattery()
}

// Enforces reports whether a file, or with an id one of its entries, must stay as the battery ships it.
func (r *Record) Enforces(name, id string) bool {
	return slices.ContainsFunc(r.Enforced, func(item string) bool {
		path, entry, _ := strings.Cut(item, "#")
		rest, matches := strings.CutPrefix(id, entry)
		return repofs.Under(name, path) && matches && (entry == "" || rest == "" || rest[0] == '/' || rest[0] == ' ')
	})
}

// Paths lists the files that a battery has, or has a part of.
func (r *Record) Paths() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(r.Files)), maps.Keys(r.Shared))))
}
