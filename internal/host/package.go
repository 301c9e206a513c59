package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

// PackageFile is the manifest of a JavaScript package.
const PackageFile = "package.json"

// Package is a package.json.
type Package struct {
	Dir             string         `json:"-"` // "." for the root
	PackageManager  string         `json:"packageManager"`
	Scripts         map[string]any `json:"scripts"`
	Dependencies    map[string]any `json:"dependencies"`
	DevDependencies map[string]any `json:"devDependencies"`
	Workspaces      any            `json:"workspaces"`
	Version         any            `json:"version"`
	DevEngines      any            `json:"devEngines"`
}

// ReadPackage returns the package in dir, or nil if there is none.
func ReadPackage(fsys fs.FS, dir string) (*Package, error) {
	name := path.Join(dir, PackageFile)
	data, err := fs.ReadFile(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// A file with conflict markers does not parse, but one side of the merge is enough to describe the repo.
	if ours, _ := merge.Sides(data); json.Valid(text.Clean(ours)) {
		data = ours
	}
	if err == nil {
		err = merge.CheckJSON(name, data)
	}
	if err != nil {
		return nil, err
	}
	p := &Package{Dir: dir}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text.Clean(data), p)); ok {
		return nil, fmt.Errorf("%s:%d: %s cannot be of the type %s\nFix that line and run the command again",
			name, text.LineAt(text.Clean(data), int(wrong.Offset)), strings.TrimSpace("the value "+wrong.Field), wrong.Value)
	}
	return p, nil
}

// namedManager returns the manager that the package asks for, in packageManager or in devEngines.packageManager.
func (p *Package) namedManager() Manager {
	engines, _ := p.DevEngines.(map[string]any)
	engine, _ := engines["packageManager"].(map[string]any) // a list allows several, so it decides nothing
	required, _ := engine["name"].(string)
	name, _, _ := strings.Cut(p.PackageManager, "@")
	return Manager(cmp.Or(name, required))
}

// DependenciesOf returns the packages that a package.json asks for, for development too.
func DependenciesOf(manifest []byte) []string {
	var p Package
	_ = json.Unmarshal(text.Clean(manifest), &p) // a file that is missing asks for none
	return slices.AppendSeq(slices.Collect(maps.Keys(p.Dependencies)), maps.Keys(p.DevDependencies))
}

// Dependency returns the first of names that the package depends on, or "".
func (p *Package) Dependency(names []string) string {
	for _, name := range names {
		if p != nil && (p.Dependencies[name] != nil || p.DevDependencies[name] != nil) {
			return name
		}
	}
	return ""
}

// packages returns the root's package and the app's, as far as there are any.
func (r *Repo) packages() (packages []*Package) {
	if r.Package != nil {
		packages = append(packages, r.Package)
	}
	if r.App != nil && r.App.Dir != "." {
		packages = append(packages, r.App.Package)
	}
	return packages
}

// Command returns the command line for one of the repo's own scripts, such as "lint", or "" if it has none.
// A script at the root covers the whole repo, so it wins over the app's.
func (r *Repo) Command(name string) string {
	scripts := []string{name}
	if name == "typecheck" {
		scripts = append(scripts, "type-check", "check-types")
	}
	for _, p := range r.packages() {
		for _, script := range scripts {
			// `npm init` writes a test script that only fails.
			if line, _ := p.Scripts[script].(string); line != "" && !strings.Contains(line, "no test specified") && !r.batteryAdded(path.Join(p.Dir, PackageFile), script) {
				return r.Manager().Command(p.Dir, "run") + " " + script
			}
		}
	}
	return ""
}

// escapeGlob keeps a folder's name from being read as a pattern.
func escapeGlob(name string) string {
	return strings.NewReplacer(`[`, `\[`, `*`, `\*`, `?`, `\?`).Replace(name)
}
