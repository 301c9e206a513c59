package plan

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// respell deals with a path that has changed only in letter case, on a disk that takes both spellings
// for one file, as most desktops do. The old records are read as if they had the new spelling, or the
// file would pass for the user's under one name and be deleted under the other.
func (b *builder) respell() {
	if len(b.leaving) == 0 {
		return
	}
	spellings := map[string]string{}
	for _, battery := range b.Rendered {
		for _, name := range outputPaths(battery.Output) {
			spellings[strings.ToLower(name)] = name
		}
	}
	renamed := map[string]string{}
	for _, r := range b.leaving {
		names := r.Paths()
		for _, slot := range r.Defines {
			names = append(names, slot.File)
		}
		for _, was := range names {
			if is := spellings[strings.ToLower(was)]; is != "" && is != was && b.isOneFile(was, is) {
				renamed[was] = is
			}
		}
	}
	if len(renamed) == 0 {
		return
	}
	for _, was := range slices.Sorted(maps.Keys(renamed)) {
		b.note(renamed[was], "", "this was "+was+", which is the same name on this disk; rename it with `git mv`, for those on Linux")
	}
	b.OldWiring = rekey(b.OldWiring, renamed)
	b.Old.Records = slices.Clone(b.Old.Records)
	for i, old := range b.leaving {
		r := *old
		r.Files, r.Shared = rekey(old.Files, renamed), rekey(old.Shared, renamed)
		b.leaving[i], b.Old.Records[slices.Index(b.Old.Records, old)] = &r, &r
	}
}

// isOneFile reports whether two spellings both lead to a file, though no folder lists both.
func (b *builder) isOneFile(first, second string) bool {
	if !b.exists(first) || !b.exists(second) {
		return false
	}
	for ; first != "."; first, second = path.Dir(first), path.Dir(second) {
		entries, err := fs.ReadDir(b.Disk, path.Dir(first))
		lists := func(name string) bool {
			return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == path.Base(name) })
		}
		if path.Base(first) != path.Base(second) && (err != nil || (lists(first) && lists(second))) {
			return false
		}
	}
	return true
}

func rekey[V any](old map[string]V, renamed map[string]string) map[string]V {
	next := make(map[string]V, len(old))
	for name, value := range old {
		next[cmp.Or(renamed[name], name)] = value
	}
	return next
}
