package inspect

import (
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/tailscale/hujson"

	"loadout/internal/catalog"
	"loadout/internal/repopath"
	"loadout/internal/text"
)

// App is a package that uses one of the catalog's stacks.
type App struct {
	*Package
	Stack  *catalog.Battery
	Routes string // empty if it has no routes folder of the stack's kind
	Src    string // the folder behind "@/", or "" if there is no such alias
}

// AppIn returns the app that p is, or nil if it uses none of the stacks.
func AppIn(fsys fs.FS, p *Package, stacks []*catalog.Battery) *App {
	for _, stack := range stacks {
		if p.Dependency(stack.Detect.Dependencies) != "" {
			return &App{p, stack, routes(fsys, p.Dir, stack.Detect), alias(fsys, p.Dir)}
		}
	}
	return nil
}

func routes(fsys fs.FS, dir string, detect catalog.Detect) string {
	for _, folder := range detect.Routes {
		for _, depth := range []string{"", "*"} {
			if matches, _ := fs.Glob(fsys, path.Join(literal(dir), folder, depth, detect.Entry)); len(matches) > 0 {
				return path.Join(dir, folder)
			}
		}
	}
	return ""
}

// alias reads "@/*" from the app's tsconfig.json, which may hold comments.
func alias(fsys fs.FS, dir string) string {
	var config struct {
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}
	data, err := fs.ReadFile(fsys, path.Join(dir, "tsconfig.json"))
	if err == nil {
		data, err = hujson.Standardize(append(text.Clean(data), '\n'))
	}
	if err != nil || json.Unmarshal(data, &config) != nil || len(config.CompilerOptions.Paths["@/*"]) == 0 {
		return ""
	}
	target, wildcard := strings.CutSuffix(config.CompilerOptions.Paths["@/*"][0], "*")
	src := path.Join(dir, config.CompilerOptions.BaseURL, target)
	if !wildcard || (src != "." && repopath.Check(src) != nil) || (dir != "." && !repopath.Under(src, dir)) {
		return ""
	}
	return src
}

// IsOlderThan reports whether the app's range for its stack's package is sure
// to give a version before floor. One that names no version, such as "latest", is not.
func (a *App) IsOlderThan(floor string) bool {
	name := a.Dependency(a.Stack.Detect.Dependencies)
	wanted, _ := a.Dependencies[name].(string)
	if wanted == "" {
		wanted, _ = a.DevDependencies[name].(string)
	}
	bare := strings.TrimLeft(wanted, "^~=v")
	version, err := semver.NewVersion(bare)
	least, floorErr := semver.NewVersion(floor)
	if err != nil || floorErr != nil {
		return false
	}
	if strings.HasPrefix(wanted, "^") || !strings.Contains(bare, ".") {
		return version.Major() < least.Major()
	}
	return version.Major() < least.Major() || (version.Major() == least.Major() && version.Minor() < least.Minor())
}
