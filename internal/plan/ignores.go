package plan

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/text"
)

// keepIgnoring carries over the lines of a .gitignore that are going, but still
// hide something that the app has made, such as its secrets or its database.
func (s *sharedFile) keepIgnoring(before, after []byte) []byte {
	if s.name != ".gitignore" || s.Project.Preset == "" || s.Disk == nil {
		return after
	}
	entries, _ := fs.ReadDir(s.Disk, ".") // it was just read from
	remaining := strings.Split(string(text.Clean(after)), "\n")
	style := text.StyleOf(before)
	hides := func(line, name string) bool {
		matches, _ := path.Match(strings.Trim(strings.TrimSpace(line), "/"), name)
		return matches
	}
	for line := range strings.SplitSeq(string(text.Clean(before)), "\n") {
		for _, entry := range entries {
			name := entry.Name()
			if !hides(line, name) || s.isShipped(name) ||
				slices.ContainsFunc(remaining, func(other string) bool { return hides(other, name) }) {
				continue
			}
			if len(text.Clean(after)) > 0 && after[len(after)-1] != '\n' {
				after = append(after, style.EOL...)
			}
			after = append(after, "/"+name+style.EOL...)
			remaining = append(remaining, name)
			s.note(s.name, "", name+" is still there, so it stays ignored")
		}
	}
	return after
}

// isShipped reports whether a battery put a file there. A pattern that matches one has its exception too.
func (s *sharedFile) isShipped(name string) bool {
	for _, r := range s.Old.Records {
		_, isFile := r.Files[name]
		if _, isShared := r.Shared[name]; isFile || isShared {
			return true
		}
	}
	return false
}
