// Package survey finds out what a repo is made of, and how it is run: its languages, package managers, technologies
// and commands. It knows file formats. What the files mean is data in the batteries. It runs nothing.
package survey

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/guard/policy"
	"loadout/internal/host/tasks"
)

// Input is what a survey starts from.
type Input struct {
	FS        fs.FS
	Names     []string // the repo's files
	Batteries []*catalog.Battery
	// ScriptManager returns the package manager that runs the scripts of the package.json in a folder.
	ScriptManager func(dir string) string
	// IsOurs reports whether a battery has added a script to a file. Such a script is not the repo's own.
	IsOurs func(file, script string) bool
}

// Survey is what was found in a repo. Its methods are not safe for concurrent use.
type Survey struct {
	Languages       []string
	PackageManagers []string
	Technologies    []string
	// Evidence says, by battery, language or technology, where it was found.
	Evidence map[string]string
	// Unread has a sentence for each manifest that does not parse, and Notices for anything else that may surprise.
	Unread, Notices []string

	in          Input
	files       *files
	tasks       *tasks.Repo
	toolchains  []*toolchain
	expressions map[string]*regexp.Regexp
	listed      map[string][]tasks.Task // by folder
	checked     map[[2]string]tasks.Result
	commands    map[string][]Command // by role
	ci          []ciLine             // nil until it is read
}

// toolchain is a battery's toolchain, with what the repo has of it.
type toolchain struct {
	*catalog.Toolchain
	battery   string
	manifests []manifest
	managers  map[string]catalog.Manager // by folder, as they are asked for
	sources   int                        // how many source files
	// isMain is false for a language that only some tooling is written in.
	isMain bool
}

type manifest struct {
	file, dir    string
	dependencies dependencies
}

// New surveys a repo.
func New(in Input) *Survey {
	s := &Survey{Evidence: map[string]string{}, in: in, files: newFiles(in.FS, in.Names), tasks: tasks.Open(in.FS),
		expressions: map[string]*regexp.Regexp{}, listed: map[string][]tasks.Task{}, checked: map[[2]string]tasks.Result{},
		commands: map[string][]Command{}}
	for _, b := range in.Batteries {
		if b.Toolchain != nil {
			s.toolchains = append(s.toolchains, &toolchain{Toolchain: b.Toolchain, battery: b.Name, managers: map[string]catalog.Manager{}})
		}
	}
	s.readManifests()
	s.findLanguages()
	for _, b := range in.Batteries {
		s.findTechnology(b.Name, b.Detect.Signs())
		for name, signs := range b.Detect.Technologies {
			s.findTechnology(name, signs)
		}
	}
	s.Technologies = sorted(s.Technologies)
	return s
}

// isTooling reports whether a manifest in dir belongs to the repo's tests or tools, and not to its product.
func isTooling(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool {
		return name != "." && policy.Word("test|tests|__tests__|spec|scripts|hack|ci|.*", name)
	})
}

// isDocumentation reports whether dir is a documentation site that is not among the packages of the repo's workspace.
func (s *Survey) isDocumentation(dir string) bool {
	first, _, _ := strings.Cut(dir, "/")
	return policy.Word("doc|docs|documentation|website|site", first) && !tasks.Includes(s.tasks.WorkspacePatterns("."), dir)
}

// readManifests skips the manifests of tests and tools, and a documentation site's unless the repo holds nothing else.
func (s *Survey) readManifests() {
	names, hasProduct := map[*toolchain][]string{}, false
	for _, t := range s.toolchains {
		for _, pattern := range t.Manifests {
			for _, name := range s.files.anywhere(pattern) {
				if dir := path.Dir(name); isPlain(name) && s.files.has(name) {
					names[t], hasProduct = append(names[t], name), hasProduct || (!isTooling(dir) && !s.isDocumentation(dir))
				}
			}
		}
	}
	for _, t := range s.toolchains {
		slices.SortStableFunc(names[t], func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		for _, name := range names[t] {
			dir := path.Dir(name)
			isCovered := t.Recursive && len(t.manifests) > 0 && isBelow(dir, t.manifests[0].dir)
			if !isCovered && (isTooling(dir) || (hasProduct && s.isDocumentation(dir))) {
				continue
			}
			found, err := s.readDependencies(name)
			if err != nil {
				s.Unread = append(s.Unread, fmt.Sprintf("%s is left out, because %s. Once it is fixed, run `loadout init` again.", name, err))
			}
			t.manifests = append(t.manifests, manifest{name, dir, found})
		}
	}
}

// countSources returns how many source files each language has, and all have together.
func (s *Survey) countSources() (counts map[string]int, total int) {
	counts = map[string]int{}
	for _, t := range s.toolchains {
		for language, extensions := range t.Languages {
			for _, extension := range extensions {
				n := len(s.files.byExtension[extension])
				counts[language], t.sources, total = counts[language]+n, t.sources+n, total+n
			}
		}
	}
	return counts, total
}

// findLanguages counts a language if it has a manifest, unless it is only a few files in another language's project.
// Without a manifest, it counts if it has a large share of the source files.
func (s *Survey) findLanguages() {
	const enoughFiles, minorPercent, muchPercent, mostPercent = 25, 10, 20, 50
	counts, total := s.countSources()
	slices.SortStableFunc(s.toolchains, func(a, b *toolchain) int { return b.sources - a.sources })
	for _, t := range s.toolchains {
		languages := slices.Sorted(maps.Keys(t.Languages))
		slices.SortStableFunc(languages, func(a, b string) int { return counts[b] - counts[a] })
		for i, language := range languages {
			n := counts[language]
			isMinor := total >= enoughFiles && n < enoughFiles && n*100 < total*minorPercent && (n == 0 || !s.hasOwnFolder(t))
			switch {
			case len(t.manifests) > 0 && !isMinor && (n > 0 || i == 0):
				s.Evidence[language] = t.manifests[0].file
			case n*100 > total*mostPercent, n > 2 && n*100 >= total*muchPercent && !t.isFallback():
				s.Evidence[language] = fmt.Sprintf("%d of %d source files", n, total)
			default:
				continue
			}
			if s.Languages = append(s.Languages, language); !t.isFallback() {
				s.Evidence[t.battery], t.isMain = s.Evidence[language], true
			}
		}
		for _, dir := range outermost(t.dirs()) {
			if name := s.managerOf(t, dir).Name; name != "" && !slices.Contains(s.PackageManagers, name) {
				s.PackageManagers = append(s.PackageManagers, name)
			}
		}
	}
}

// hasOwnFolder reports whether one of a language's projects is in a folder where no language with more files has a manifest.
func (s *Survey) hasOwnFolder(t *toolchain) bool {
	return slices.ContainsFunc(outermost(t.dirs()), func(dir string) bool {
		return !slices.ContainsFunc(s.toolchains, func(other *toolchain) bool {
			return other.sources > t.sources && slices.Contains(other.dirs(), dir)
		})
	})
}

// isFallback reports whether this is the toolchain for languages that have no battery.
func (t *toolchain) isFallback() bool { return len(t.Manifests) == 0 }

// knowsLanguage reports whether the repo is in a language that has a battery.
func (s *Survey) knowsLanguage() bool {
	return slices.ContainsFunc(s.toolchains, func(t *toolchain) bool { return t.isMain })
}

// below returns the outermost projects below dir that a command in dir does not cover.
func (t *toolchain) below(dir string) []string {
	if t.Recursive {
		return nil
	}
	return outermost(slices.DeleteFunc(t.dirs(), func(other string) bool { return other == dir || !isBelow(other, dir) }))
}

func (t *toolchain) dirs() (dirs []string) {
	for _, m := range t.manifests {
		dirs = append(dirs, m.dir)
	}
	return sorted(dirs)
}

// managerOf returns the manager of the project in dir. The nearest folder that names one decides.
func (s *Survey) managerOf(t *toolchain, dir string) catalog.Manager {
	if _, known := t.managers[dir]; !known {
		t.managers[dir] = s.findManager(t, dir)
	}
	return t.managers[dir]
}

func (s *Survey) findManager(t *toolchain, dir string) catalog.Manager {
	if slices.Contains(t.Manifests, packageFile) && s.files.has(path.Join(dir, packageFile)) {
		name := s.in.ScriptManager(dir)
		if i := slices.IndexFunc(t.Managers, func(m catalog.Manager) bool { return m.Name == name }); i >= 0 {
			return t.Managers[i]
		}
	}
	for at := dir; ; at = path.Dir(at) {
		for _, m := range t.Managers {
			if s.files.in(at, m.Files...) != "" || s.hasText(at, m.Text) {
				return m
			}
		}
		if at == "." {
			break
		}
	}
	if i := slices.IndexFunc(t.Managers, func(m catalog.Manager) bool { return len(m.Files)+len(m.Text) == 0 }); i >= 0 {
		return t.Managers[i]
	}
	return catalog.Manager{}
}

// hasText reports whether one of the files in dir matches its expression.
func (s *Survey) hasText(dir string, texts map[string]string) bool {
	for pattern, source := range texts {
		for name := range s.files.eachIn(dir, pattern) {
			if s.expression(source).Match(s.files.read(path.Join(dir, name))) {
				return true
			}
		}
	}
	return false
}

// sorted sorts names and drops repeats.
func sorted(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
