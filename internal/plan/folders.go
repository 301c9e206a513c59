package plan

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"

	"loadout/internal/repofs"
)

// planFolders lists the folders that deletions may leave empty. It also records the folders
// that were empty before a battery wrote into them, since removing the battery must leave those.
func (b *builder) planFolders() (err error) {
	wasEmpty := b.knownEmptyFolders()
	for _, battery := range b.batteries {
		if battery.Record.EmptyFolders, err = b.emptyFolders(battery.Paths(), wasEmpty); err != nil {
			return err
		}
	}
	b.planPruning()
	return nil
}

// knownEmptyFolders returns the folders that the lock says were empty.
func (b *builder) knownEmptyFolders() map[string]bool {
	folders, wasEmpty := b.old.Derived.EmptyFolders, map[string]bool{}
	for _, r := range b.old.Records {
		folders = slices.Concat(folders, r.EmptyFolders)
	}
	for _, folder := range folders {
		wasEmpty[folder] = true
	}
	return wasEmpty
}

// emptyFolders returns the folders of some paths that were empty before Loadout wrote there. It adds its answers to wasEmpty.
func (b *builder) emptyFolders(paths []string, wasEmpty map[string]bool) ([]string, error) {
	found := map[string]bool{}
	for _, name := range paths {
		for parent := range repofs.Parents(name) {
			folder, err := b.disk.Resolve(parent)
			if err != nil {
				return nil, err
			}
			if _, checked := wasEmpty[folder]; !checked {
				wasEmpty[folder] = b.isEmptyFolder(folder)
			}
			if wasEmpty[folder] {
				found[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

func (b *builder) planPruning() {
	wasEmpty, prune := b.knownEmptyFolders(), map[string]bool{}
	for name, change := range b.changes {
		for parent := range repofs.Parents(name) {
			if change.Delete && !wasEmpty[parent] {
				prune[parent] = true
			}
		}
	}
	b.plan.Prune = slices.Sorted(maps.Keys(prune))
	slices.Reverse(b.plan.Prune)
}

// isEmptyFolder reads one entry at most, however large the folder is.
func (b *builder) isEmptyFolder(name string) bool {
	opened, err := b.disk.Open(name)
	if err != nil {
		return false
	}
	defer opened.Close()
	if folder, ok := opened.(fs.ReadDirFile); ok {
		_, err = folder.ReadDir(1)
	}
	if !errors.Is(err, io.EOF) || name == "." {
		return false
	}
	omitted, _ := b.disk.ReadDir(name) // what a sparse checkout leaves out of it
	return len(omitted) == 0
}
