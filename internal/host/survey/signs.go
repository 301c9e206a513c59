package survey

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
)

const packageFile = "package.json"

// maxMatches is how many files of one pattern are looked at, and so how many can reach a template.
const maxMatches = 50

// Found is where a repo uses one battery's technology. The doc tags are the source of docs/reference.md.
type Found struct {
	Dirs     []string            `doc:"The outermost folders in which this battery's signs or manifests are, as prefixes: empty for the root, or 'frontend/'."`
	Files    []string            `doc:"The files that match its detect.files or detect.text."`
	Packages []string            `doc:"The packages that match its detect.dependencies or detect.packages."`
	Through  []string            `doc:"The batteries of the languages whose manifests name those packages."`
	Facts    map[string][]string `doc:"For each of its detect.facts, the paths at which that was found."`
}

// hit is one sign that was found.
type hit struct {
	path string
	// dependency and through are set if path is a manifest.
	dependency, through string
}

func (s *Survey) findSigns(signs catalog.Signs) (hits []hit) {
	for _, t := range s.toolchains {
		for _, m := range t.manifests {
			names := signs.Packages[t.battery]
			if path.Base(m.file) == packageFile {
				names = slices.Concat(signs.Dependencies, names)
			}
			for _, name := range m.dependencies.matching(names, signs.NotDev) {
				hits = append(hits, hit{m.file, name, t.battery})
			}
		}
	}
	for _, pattern := range signs.Files {
		for _, name := range s.matches(pattern) {
			hits = append(hits, hit{path: name})
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(signs.Text)) {
		for _, name := range s.matches(pattern) {
			switch match := s.expression(signs.Text[pattern]).FindSubmatch(s.files.read(name)); {
			case len(match) > 1:
				hits = append(hits, hit{path: path.Join(path.Dir(name), string(match[1]))})
			case match != nil:
				hits = append(hits, hit{path: name})
			}
		}
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return !fs.ValidPath(h.path) || !isPlain(h.path+h.dependency) })
}

func (s *Survey) matches(pattern string) []string {
	names := s.files.anywhere(pattern)
	return slices.DeleteFunc(names[:min(len(names), maxMatches)], func(name string) bool { return !s.files.has(name) })
}

func (s *Survey) findTechnology(name string, signs catalog.Signs) {
	if hits := s.findSigns(signs); len(hits) > 0 {
		s.Technologies = append(s.Technologies, name)
		s.Evidence[name] = strings.TrimPrefix(hits[0].dependency+" in "+hits[0].path, " in ")
	}
}

// Find returns where the repo uses a battery's technology. A nil survey finds nothing.
func (s *Survey) Find(b *catalog.Battery) Found {
	found := Found{Facts: map[string][]string{}}
	for name := range b.Detect.Facts {
		found.Facts[name] = nil
	}
	if s == nil {
		return found
	}
	for name, signs := range b.Detect.Facts {
		for _, h := range s.findSigns(signs) {
			found.Facts[name] = sorted(append(found.Facts[name], h.path))
		}
	}
	var dirs []string
	for _, h := range s.findSigns(b.Detect.Signs()) {
		if dirs = append(dirs, path.Dir(h.path)); h.dependency == "" {
			found.Files = append(found.Files, h.path)
		} else {
			found.Packages, found.Through = append(found.Packages, h.dependency), append(found.Through, h.through)
		}
	}
	found.Files, found.Packages, found.Through = sorted(found.Files), sorted(found.Packages), sorted(found.Through)
	for _, t := range s.toolchains {
		if t.battery == b.Name {
			dirs = append(dirs, t.dirs()...)
		}
	}
	for _, dir := range outermost(dirs) {
		found.Dirs = append(found.Dirs, prefix(dir))
	}
	return found
}
