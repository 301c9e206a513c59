package guard

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/guard/shell"
	"loadout/internal/repopath"
)

const maxMatches = 200

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// locate returns the real path of a name that is used in dir.
func (j *judgement) locate(name, dir string) string {
	full := shell.Resolve(dir, name)
	if strings.HasPrefix(full, shell.Hole) {
		return full
	}
	return realPath(full)
}

// expand returns the paths that a word stands for: what its wildcards match on the disk, and itself.
func (j *judgement) expand(word shell.Value, dir string) []string {
	full := shell.Resolve(dir, word.Text)
	// Wildcards in several folders could have the guard walk a whole disk.
	if !word.Glob || strings.HasPrefix(full, shell.Hole) || strings.Count(path.Dir(full), "*") > 1 || len(full) > 4096 {
		return []string{full}
	}
	matches, _ := filepath.Glob(strings.ReplaceAll(full, "[!", "[^")) // a bad pattern matches nothing
	if !strings.HasPrefix(path.Base(full), ".") && !word.Deep {
		matches = slices.DeleteFunc(matches, func(match string) bool { return filepath.Base(match)[0] == '.' })
	}
	paths := []string{full}
	for _, match := range matches[:min(len(matches), maxMatches)] {
		paths = append(paths, filepath.ToSlash(match))
	}
	return paths
}

func within(name, dir string) bool { return dir == "/" || repopath.Under(name, dir) }

// inRepo returns a path from the repo's root, if it is inside.
func (g *Guard) inRepo(name string) (relative string, inside bool) {
	if !within(name, g.root) {
		return "", false
	}
	return path.Clean("./" + strings.TrimPrefix(name, g.root)), true
}

// short returns a path as policies and messages give it: from the repo's root, from "~", or whole.
func (g *Guard) short(name string) string {
	if relative, inside := g.inRepo(name); inside {
		return relative
	}
	if repopath.Under(name, g.home) {
		return "~" + strings.TrimPrefix(name, g.home)
	}
	return name
}

// IsFolder is part of shell.Observer.
func (j *judgement) IsFolder(name string) bool {
	if j.folders[name] || strings.Contains(name, shell.Hole) {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// readSmall returns a plain file's text, or "" for anything else or anything large.
func readSmall(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxCommand {
		return ""
	}
	data, _ := os.ReadFile(name) // what cannot be read says nothing
	return string(data)
}
