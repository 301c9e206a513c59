package render

import (
	"fmt"
	"maps"
	"slices"

	"loadout/internal/catalog"
	"loadout/internal/lock"
	"loadout/internal/merge"
	"loadout/internal/source"
)

// HasFormerPath reports whether one of the records has a file at a path that b has moved from.
func HasFormerPath(b *catalog.Battery, project Project, records []*lock.Record) bool {
	for from := range b.Moved {
		for _, r := range records {
			if r.Files[from].Hash != "" || r.Files[project.place(from)].Hash != "" {
				return true
			}
		}
	}
	return false
}

// checkMoved refuses a move to nowhere, which would leave the user's edits behind without a word.
func (j *job) checkMoved(files []source.File) error {
	for _, from := range slices.Sorted(maps.Keys(j.battery.Moved)) {
		to := j.battery.Moved[from]
		shipped := slices.ContainsFunc(files, func(f source.File) bool { name, _ := Target(f.Path); return name == to })
		if !shipped || merge.IsShared(to) || slices.Contains(j.battery.Shared, to) {
			return j.battery.Fault(fmt.Errorf("the battery has no managed or seed file %s\nGive a file's path as the repo has it", to), "moved", from)
		}
	}
	return nil
}

// formerPaths returns where in the repo a file of app/ or layer/ used to be.
func (j *job) formerPaths(part, name string) (paths []string) {
	for from, to := range j.battery.Moved {
		if part == "app" {
			from = j.context.Project.place(from)
		}
		if to == name {
			paths = append(paths, from)
		}
	}
	slices.Sort(paths)
	return paths
}
