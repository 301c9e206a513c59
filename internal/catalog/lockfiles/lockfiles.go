// Package lockfiles holds the version of every npm package that the built-in batteries were tested with, and copies
// those that a project needs into its lockfile. The package manager then finishes that file, as it does any other.
//
// `make lockfiles` writes the data: a lockfile of the whole catalog for each manager, with a blank line between
// entries and an empty entry for the project itself, and needs.txt, which lists what each package depends on.
package lockfiles

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/text"
)

var (
	//go:embed data/npm.txt
	npmLockfile string
	//go:embed data/bun.txt
	bunLockfile string
	//go:embed data/pnpm.txt
	pnpmLockfile string
	//go:embed data/needs.txt
	needsList string
)

// Placeholder is the one dependency that bun's starter gives the project, because bun ignores a lockfile in which
// it has none. It is not what package.json says, so bun is sure to write the file anew.
const Placeholder = "tslib"

// Format is one package manager's lockfile.
type Format struct {
	catalog string
	// marks are lines of which a lockfile has one, if it is in a version and a style that these entries fit.
	marks []string
	// starterMark begins a starter's entry for the project, which the manager lays out otherwise.
	starterMark string
	// describe fills in that entry. npm has no need of it.
	describe func(starter string, wanted groups[string]) string
	// parse returns the text by which to find an entry in another lockfile, and the packages
	// in its key, outermost first. There are none if the paragraph is not an entry.
	parse func(paragraph string) (key string, packages []string)
	// trustsEntries means that the manager does not check an entry's version against the range that asks for it.
	// So where the user has another version of a package, whatever needs that one is left for the manager to resolve.
	trustsEntries bool
}

// For returns the format of a package manager, if the catalog has a lockfile for it.
func For(manager string) (f Format, ok bool) {
	f, ok = map[string]Format{
		"npm": {catalog: npmLockfile, marks: []string{`"lockfileVersion": 3,`}, starterMark: "\n\n    \"\": {}", parse: parseJSONEntry},
		"bun": {catalog: bunLockfile, marks: []string{`"lockfileVersion": 1,`, `"lockfileVersion": 2,`}, starterMark: `"workspaces": { "": {`,
			parse: parseJSONEntry, describe: describeToBun, trustsEntries: true},
		"pnpm": {catalog: pnpmLockfile, marks: []string{"lockfileVersion: '9.0'"}, starterMark: "\n  .: {", parse: parseYAMLEntry, describe: describeToPnpm},
	}[manager]
	return f, ok
}

// Registry returns the address of the registry that serves a package, or "" to leave that to the manager.
type Registry func(name string) string

// Starter returns a lockfile with these packages and all that they need. With a registry, npm's entries get their
// download addresses, without which it would ask for every package's list of versions.
//
// Leaving the rest of the catalog for the manager to prune would not do: npm 10 and pnpm 10
// keep whatever is an optional peer of something else, such as Playwright for Next.js.
func (f Format) Starter(packages []string, registry Registry) []byte {
	needed, out := neededBy(append([]string{Placeholder}, packages...)), make([]byte, 0, len(f.catalog))
	for paragraph := range strings.SplitSeq(f.catalog, "\n\n") {
		if _, names := f.parse(paragraph); len(names) == 0 {
			out = append(append(out, paragraph...), "\n\n"...)
		} else if needed.hasAll(names) {
			out = append(append(out, withAddress(paragraph, names, registry)...), "\n\n"...)
		}
	}
	return append(bytes.TrimRight(out, "\n"), '\n')
}

// IsStarter reports whether a lockfile is one of Starter's or ForProject's that no manager has written to since.
func (f Format) IsStarter(lockfile []byte) bool {
	return bytes.Contains(text.Clean(lockfile), []byte(f.starterMark))
}

// Extend returns the user's lockfile with entries for these new packages and what they need. It only
// inserts, so every version that the user has stays. A file that the entries do not fit is returned as it is.
func (f Format) Extend(lockfile []byte, packages []string, registry Registry) []byte {
	theirs := string(text.Clean(lockfile))
	if text.ConflictLine(lockfile) > 0 || !slices.ContainsFunc(f.marks, func(mark string) bool { return strings.Contains(theirs, mark) }) {
		return lockfile
	}
	needed, section := neededBy(packages), ""
	if f.trustsEntries {
		differing := f.differingFrom(theirs)
		maps.DeleteFunc(needed, func(name string, _ bool) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(neededBy([]string{name}))), differing.has)
		})
	}
	missing, present := map[string]string{}, set{}
	for paragraph := range strings.SplitSeq(f.catalog, "\n\n") {
		switch key, names := f.parse(paragraph); {
		case len(names) == 0:
			section = paragraph[strings.LastIndexByte(paragraph, '\n')+1:]
		case !needed.hasAll(names):
		// An entry inside one of the user's would change what that one gets.
		case present[strings.Join(names[:len(names)-1], "/")] || strings.Contains(theirs, key):
			present[strings.Join(names, "/")] = true
		default:
			missing[section] += withAddress(paragraph, names, registry) + "\n"
		}
	}
	for section, entries := range missing {
		line := strings.TrimSpace(section) + "\n"
		at := strings.LastIndex(theirs, line)
		if at < 0 {
			return lockfile
		}
		theirs = theirs[:at+len(line)] + entries + theirs[at+len(line):]
	}
	return text.StyleOf(lockfile).Apply([]byte(theirs))
}

type set map[string]bool

func (s set) has(name string) bool { return s[name] }

func (s set) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !s[name] })
}

// neededBy returns the packages with all that they depend on, in any version.
func neededBy(packages []string) set {
	needs, needed := map[string]string{}, set{}
	for line := range strings.Lines(needsList) {
		name, others, _ := strings.Cut(line, " ")
		needs[name] = others
	}
	for queue := slices.Clone(packages); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !needed[name] {
			needed[name] = true
			queue = slices.AppendSeq(queue, strings.FieldsSeq(needs[name]))
		}
	}
	return needed
}

// parseJSONEntry reads npm's `"node_modules/a/node_modules/@b/c": {` and bun's `"a/@b/c": [`.
func parseJSONEntry(paragraph string) (key string, packages []string) {
	rest, isEntry := strings.CutPrefix(paragraph, `    "`)
	folder, _, _ := strings.Cut(rest, `"`)
	if !isEntry || folder == "" {
		return "", nil
	}
	scope := ""
	for part := range strings.SplitSeq(folder, "/") {
		if strings.HasPrefix(part, "@") {
			scope = part + "/"
		} else if part != "node_modules" {
			packages, scope = append(packages, scope+part), ""
		}
	}
	return paragraph[len(`    `):len(`    "`+folder+`": {`)], packages
}

// parseYAMLEntry reads pnpm's `'@b/c@1.0.0(peer@2.0.0)':`.
func parseYAMLEntry(paragraph string) (key string, packages []string) {
	rest, indented := strings.CutPrefix(paragraph, "  ")
	id, _, _ := strings.Cut(rest, ":")
	name, _, _ := strings.Cut(strings.TrimPrefix(id, "'"), "(")
	at := strings.LastIndexByte(name, '@')
	if !indented || at < 0 {
		return "", nil
	}
	return "\n  " + id + ":", []string{name[:at]}
}

// differingFrom returns the packages of which a lockfile of bun's has another version at the top.
func (f Format) differingFrom(lockfile string) set {
	differing := set{}
	for paragraph := range strings.SplitSeq(f.catalog, "\n\n") {
		key, names := f.parse(paragraph)
		keyAndVersion, _, _ := strings.Cut(strings.TrimSpace(paragraph), ",")
		if len(names) == 1 && strings.Contains(lockfile, key) && !strings.Contains(lockfile, keyAndVersion) {
			differing[names[0]] = true
		}
	}
	return differing
}

// withAddress gives an entry of npm's its "resolved".
func withAddress(paragraph string, names []string, registry Registry) string {
	if registry == nil {
		return paragraph
	}
	head, fields, _ := strings.Cut(paragraph, "\n")
	entry := struct{ Name, Version, Integrity string }{Name: names[len(names)-1]} // only an alias has a name of its own
	_ = json.Unmarshal([]byte("{"+strings.TrimSuffix(fields, ",")), &entry)       // it then has no integrity
	base := registry(entry.Name)
	if base == "" || entry.Integrity == "" { // a package without one comes inside another
		return paragraph
	}
	address, _ := json.Marshal(fmt.Sprintf("%s/%s/-/%s-%s.tgz", strings.TrimRight(base, "/"), entry.Name, path.Base(entry.Name), entry.Version))
	return fmt.Sprintf("%s\n      \"resolved\": %s,\n%s", head, address, fields)
}
