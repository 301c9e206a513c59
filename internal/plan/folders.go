package plan

import (
	"maps"
	"slices"

	"loadout/internal/repopath"
)

// folders records the empty folders that batteries move into, and lists the
// folders that deletions may leave empty.
func (b *builder) folders() error {
	if b.Disk == nil {
		return nil
	}
	users := map[string]bool{}
	for _, r := range b.Old.Records {
		for _, folder := range r.EmptyFolders {
			users[folder] = true
		}
	}
	checked := map[string]bool{}
	for _, battery := range b.Rendered {
		own := map[string]bool{}
		for _, name := range outputPaths(battery.Output) {
			for parent := range repopath.Parents(name) {
				f, err := b.disk.locate(parent)
				if err != nil {
					return err
				}
				if !checked[f.path] {
					checked[f.path] = true
					users[f.path] = users[f.path] || b.disk.isEmptyFolder(f)
				}
				if users[f.path] {
					own[f.path] = true
				}
			}
		}
		battery.Record.EmptyFolders = slices.Sorted(maps.Keys(own))
	}
	prune := map[string]bool{}
	for name, change := range b.changes {
		for parent := range repopath.Parents(name) {
			if change.Delete && !users[parent] {
				prune[parent] = true
			}
		}
	}
	b.plan.Prune = slices.Sorted(maps.Keys(prune))
	slices.Reverse(b.plan.Prune)
	return nil
}
