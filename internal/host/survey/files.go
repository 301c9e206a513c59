package survey

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"loadout/internal/text"
)

const maxFileSize = 2 << 20

// isNotProduct reports whether a folder holds what is not the repo's own product: fixtures, examples or vendored code.
// Below src, a name such as "example" is usually part of a package's name, as in com/example.
func isNotProduct(name string, belowSrc bool) bool {
	switch strings.ToLower(strings.Trim(name, "_")) {
	case "node_modules", "bower_components", "vendor", "vendors", "vendored", "third_party", "third-party", "thirdparty", "3rdparty",
		"fixture", "fixtures", "test-fixtures", "test_fixtures", "testdata", "test-data", "test_data", "snapshots", "mocks",
		"venv", "site-packages", "template", "templates", "stubs", "dummy":
		return true
	case "example", "examples", "sample", "samples", "demo", "demos", "playground", "playgrounds", "starters",
		"bench", "benches", "benchmark", "benchmarks", "fuzz", "deps":
		return !belowSrc
	}
	return strings.HasPrefix(name, "{{") || (strings.HasPrefix(name, ".") && !slices.Contains(configFolders(), name))
}

// configFolders are the hidden folders that say something about the repo.
func configFolders() []string {
	return []string{".github", ".circleci", ".vercel", ".docker", ".k8s", ".helm", ".config", ".codex", ".cursor", ".gemini", ".opencode"}
}

func outsideProduct(dir string) bool {
	belowSrc := false
	for name := range strings.SplitSeq(dir, "/") {
		if name != "" && isNotProduct(name, belowSrc) {
			return true
		}
		belowSrc = belowSrc || name == "src"
	}
	return false
}

// Walk lists the files of a folder that is not in git.
func Walk(fsys fs.FS) (names []string) {
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is left out
		switch {
		case err != nil || name == ".":
		case !entry.IsDir():
			names = append(names, name)
		case outsideProduct(name) || slices.Contains([]string{"dist", "target", "_build", "obj"}, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return names
}

// files is the repo's own files, indexed so that a pattern is compared with few of them.
type files struct {
	fsys  fs.FS
	names []string
	// These hold positions in names.
	byInitial   [256][]int32 // by the first byte of the file's name
	byExtension map[string][]int32
	texts       map[string][]byte
}

func newFiles(fsys fs.FS, names []string) *files {
	f := &files{fsys: fsys, names: names, byExtension: map[string][]int32{}, texts: map[string][]byte{}}
	lastDir, skipped := "", false
	for i, name := range names {
		dir, base := path.Split(name)
		if dir != lastDir {
			lastDir, skipped = dir, outsideProduct(dir)
		}
		if !skipped && base != "" {
			extension := path.Ext(base)
			f.byInitial[base[0]] = append(f.byInitial[base[0]], int32(i))
			f.byExtension[extension] = append(f.byExtension[extension], int32(i))
		}
	}
	return f
}

// candidates returns the positions of the files whose names may start and end like this.
func (f *files) candidates(start, end string) []int32 {
	switch extension := path.Ext(end); {
	case extension != "" && (start == "" || len(f.byExtension[extension]) < len(f.byInitial[start[0]])):
		return f.byExtension[extension]
	case start != "":
		return f.byInitial[start[0]]
	}
	return slices.Concat(f.byInitial[:]...)
}

// anywhere returns the files that match a pattern from any folder, those nearest the root first.
func (f *files) anywhere(pattern string) (found []string) {
	const wild = `*?[]{}`
	base := path.Base(pattern)
	start, end := base, base
	if i := strings.IndexAny(base, wild); i >= 0 {
		start, end = base[:i], base[strings.LastIndexAny(base, wild)+1:]
	}
	folder := pattern[:strings.IndexByte(pattern, '/')+1] // a quick test first, since a pattern such as .cursor/* has every file for a candidate
	if strings.ContainsAny(folder, wild+`\`) {
		folder = ""
	}
	for _, i := range f.candidates(start, end) {
		name := f.names[i]
		if !strings.Contains(name, folder) {
			continue
		}
		own := name[strings.LastIndexByte(name, '/')+1:]
		if strings.HasSuffix(own, end) && strings.HasPrefix(own, start) && doublestar.MatchUnvalidated(base, own) &&
			(base == pattern || doublestar.MatchUnvalidated("**/"+pattern, name)) {
			found = append(found, name)
		}
	}
	slices.SortFunc(found, byDepth)
	return slices.Compact(found) // git lists a file that is in conflict once for each side
}

// in returns the first file that matches one of the patterns from dir, by its path from there, or "".
func (f *files) in(dir string, patterns ...string) string {
	for _, pattern := range patterns {
		for name := range f.eachIn(dir, pattern) {
			return name
		}
	}
	return ""
}

// eachIn yields the files that match a pattern from dir, by their paths from there.
func (f *files) eachIn(dir, pattern string) iter.Seq[string] {
	names := []string{prefix(dir) + pattern}
	if strings.ContainsAny(pattern, "*?[{") {
		names = f.anywhere(pattern)
	}
	return func(yield func(string) bool) {
		for _, name := range names {
			rest, below := strings.CutPrefix(name, prefix(dir))
			if below && doublestar.MatchUnvalidated(pattern, rest) && f.has(name) && !yield(rest) {
				return
			}
		}
	}
}

// has looks at the disk, since git also lists a file that is deleted and not yet committed.
func (f *files) has(name string) bool {
	_, err := fs.Stat(f.fsys, name)
	return err == nil
}

// read returns a file's text with LF line endings. It is empty for what is not a plain file of a manifest's size.
func (f *files) read(name string) []byte {
	data, known := f.texts[name]
	if !known {
		if info, err := fs.Stat(f.fsys, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxFileSize {
			data, _ = fs.ReadFile(f.fsys, name) // a file that cannot be read says nothing
			// In Windows PowerShell, `pip freeze > requirements.txt` writes UTF-16.
			data, _, _ = transform.Bytes(encodings.BOMOverride(transform.Nop), data)
			data = text.Clean(data)
		}
		f.texts[name] = data
	}
	return data
}

func byDepth(a, b string) int {
	if difference := strings.Count(a, "/") - strings.Count(b, "/"); difference != 0 {
		return difference
	}
	return strings.Compare(a, b)
}

// prefix turns a folder into what goes before the names in it.
func prefix(dir string) string {
	if dir == "." {
		return ""
	}
	return dir + "/"
}

// isBelow reports whether dir is top or lies below it.
func isBelow(dir, top string) bool { return strings.HasPrefix(prefix(dir), prefix(top)) }

// outermost returns those of the folders that lie below no other.
func outermost(dirs []string) (tops []string) {
	for _, dir := range slices.SortedFunc(slices.Values(dirs), func(a, b string) int { return byDepth(prefix(a), prefix(b)) }) {
		if !slices.ContainsFunc(tops, func(top string) bool { return isBelow(dir, top) }) {
			tops = append(tops, dir)
		}
	}
	return tops
}

// isPlain reports whether a name from the repo means nothing to Markdown, a glob, or a shell inside double quotes.
// Only such names reach templates.
func isPlain(name string) bool {
	return !strings.HasPrefix(name, "-") && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(" ._-/@+:", r)
	})
}
