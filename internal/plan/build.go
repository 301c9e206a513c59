package plan

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/render"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// builder holds a plan while it is made.
type builder struct {
	Input
	ctx     context.Context // for git merge-file
	disk    *repofs.Tree
	old     lock.State
	plan    Plan
	changes map[string]*Change

	// batteries and slots are the builder's own copies of what was rendered.
	batteries []render.Battery
	slots     map[string]render.SlotFile
	// outgoing has the old records of the batteries that are removed or rendered again, and staying all the others.
	outgoing, staying []*lock.Record
	// successors has the pairs of batteries between which a file has moved.
	successors map[ownerChange]bool
	// kept has the edited files that stay although their battery no longer has them, and that battery.
	kept map[string]string
}

// Build makes the plan.
func Build(ctx context.Context, in Input) (*Plan, error) {
	b := newBuilder(ctx, in)
	b.followCaseChanges()
	for _, step := range []func() error{
		b.checkOwners, b.planFiles, b.restoreUnseenFiles, b.planSharedFiles, b.respellImport, b.settleLockfile, b.planSlotFiles,
		b.keepHookScripts, b.explainKeptFiles, b.planFolders, b.planLock,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b.finish(), nil
}

// finish puts the changes into the plan, in order.
func (b *builder) finish() *Plan {
	var lockChanges []Change
	for _, name := range slices.Sorted(maps.Keys(b.changes)) {
		change := *b.changes[name]
		if change.IsLock() {
			lockChanges = append(lockChanges, change)
			continue
		}
		b.plan.Changes = append(b.plan.Changes, change)
		if !change.Delete && b.Ignored[name] {
			b.plan.Ignored = append(b.plan.Ignored, name)
		}
	}
	b.plan.Changes = append(b.plan.Changes, lockChanges...)
	return &b.plan
}

func newBuilder(ctx context.Context, in Input) *builder {
	b := &builder{Input: in, ctx: ctx, disk: in.Repo.Files, old: in.Repo.Lock, changes: map[string]*Change{},
		slots: maps.Clone(in.Rendered.Slots), successors: map[ownerChange]bool{}, kept: map[string]string{}}
	b.plan.Records = slices.Clone(in.Rendered.Records)
	for _, battery := range in.Rendered.Batteries {
		i := slices.Index(b.plan.Records, battery.Record)
		battery.Record = new(*battery.Record)
		b.plan.Records[i], b.batteries = battery.Record, append(b.batteries, battery)
	}
	b.outgoing, b.staying = splitRecords(b.old, in.Rendered)
	return b
}

func splitRecords(old lock.State, rendered *render.Result) (outgoing, staying []*lock.Record) {
	for _, r := range old.Records {
		remains := slices.ContainsFunc(rendered.Records, func(next *lock.Record) bool { return next.Name == r.Name })
		if remains && !slices.ContainsFunc(rendered.Batteries, func(b render.Battery) bool { return b.Record.Name == r.Name }) {
			staying = append(staying, r)
		} else {
			outgoing = append(outgoing, r)
		}
	}
	return outgoing, staying
}

// Paths lists what a plan may write, so that the caller can ask git which of it is ignored.
func Paths(repo *host.Repo, rendered *render.Result) (paths []string) {
	for _, battery := range rendered.Batteries {
		paths = append(paths, battery.Paths()...)
	}
	for _, unseen := range unseenParts(repo.Lock, rendered) {
		paths = append(paths, unseen.path)
	}
	return paths
}

// part is a battery's file, or its share of one.
type part struct {
	record *lock.Record
	path   string
}

// unseenParts returns the staying batteries' files that Loadout never wrote in this clone, as happens to those that git ignores.
// New files may depend on those parts, so a plan that renders anything writes the ones that are missing.
func unseenParts(old lock.State, rendered *render.Result) (parts []part) {
	_, staying := splitRecords(old, rendered)
	for _, r := range staying {
		for _, name := range r.Paths() {
			if len(rendered.Batteries) > 0 && !old.Seen[lock.SeenKey(r.Name, name)] {
				parts = append(parts, part{r, name})
			}
		}
	}
	return parts
}

// neverCloned reports whether git kept a battery's part of a file out of this clone. If so, the user did not delete it.
func (b *builder) neverCloned(battery, name string, f repofs.File) bool {
	return !b.old.Seen[lock.SeenKey(battery, name)] && b.Ignored[f.Path]
}

func (b *builder) contribute(c Contribution) { b.plan.Contributions = append(b.plan.Contributions, c) }

func (b *builder) note(path, entry, message string) {
	b.plan.Notes = append(b.plan.Notes, Note{path, entry, message})
}

// read returns a file as the plan so far leaves it.
func (b *builder) read(name string) (repofs.File, error) {
	f, err := b.disk.Read(name)
	if c := b.changes[f.Path]; c != nil {
		f.Data, f.Exists, f.Mode = c.New, !c.Delete, c.Mode
	}
	return f, err
}

// treeSoFar returns the repo as the plan so far leaves it.
func (b *builder) treeSoFar() *repofs.Tree {
	var p Plan
	for _, c := range b.changes {
		p.Changes = append(p.Changes, *c)
	}
	return p.Result(b.disk)
}

// write plans data for f. A file that exists keeps its mode, and one that becomes a script can be run.
func (b *builder) write(f repofs.File, data []byte, hasUserBytes bool) {
	mode := f.Mode
	if !f.Exists {
		mode = 0o644
	}
	if isScript(data) && !isScript(f.Data) {
		mode = repofs.Executable(mode)
	}
	b.set(f, Change{New: data, Mode: mode, HasUserBytes: hasUserBytes})
}

func isScript(data []byte) bool { return bytes.HasPrefix(data, []byte("#!")) }

func (b *builder) delete(f repofs.File) { b.set(f, Change{Delete: true, Mode: f.Mode}) }

// set replaces what is planned for f. Something may be planned already, if a link has led to the same file.
func (b *builder) set(f repofs.File, c Change) {
	c.Path, c.Old, c.Existed = f.Path, f.Data, f.Exists
	if earlier := b.changes[f.Path]; earlier != nil {
		c.Old, c.Existed = earlier.Old, earlier.Existed
	}
	if changesNothing := (c.Delete && !c.Existed) || (!c.Delete && c.Existed && bytes.Equal(c.Old, c.New)); changesNothing {
		delete(b.changes, f.Path)
	} else {
		b.changes[f.Path] = &c
	}
}

// inStyleOf returns text with the BOM and line endings of f. A script keeps LF, since a shell cannot run it otherwise.
func inStyleOf(f repofs.File, clean []byte) []byte {
	if !f.Exists || isScript(clean) {
		return clean
	}
	return text.StyleOf(f.Data).Apply(clean)
}
