package host

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"loadout/internal/repofs"
)

// hasOlder reports whether p has a dependency at a version before oldest. The installed version
// decides if it fits the range in package.json. Otherwise the range must allow nothing newer.
func (r *Repo) hasOlder(p *Package, dependency, oldest string) bool {
	floor, err := semver.NewVersion(oldest)
	if err != nil {
		return false
	}
	written := r.versionRange(p, dependency)
	allowed, err := semver.NewConstraint(written)
	isRange := err == nil // and not a tag such as "latest", or a URL
	if installed := r.installedVersion(p.Dir, dependency); installed != nil && (!isRange || allowed.Check(installed)) {
		return installed.LessThan(floor)
	}
	// If the range allows any version from the floor up, then it allows one of these candidates:
	// the floor, a version that the range names, or the next patch, minor or major after that one.
	candidates := []*semver.Version{floor}
	for _, bound := range regexp.MustCompile(`\d+(\.\d+){0,2}(-[\w.]+)?`).FindAllString(written, -1) {
		if v, err := semver.NewVersion(bound); err == nil {
			candidates = append(candidates, v, new(v.IncPatch()), new(v.IncMinor()), new(v.IncMajor()))
		}
	}
	return isRange && !slices.ContainsFunc(candidates, func(v *semver.Version) bool { return !v.LessThan(floor) && allowed.Check(v) })
}

// versionRange returns the range that p asks for, also through an npm alias or a pnpm catalog.
func (r *Repo) versionRange(p *Package, dependency string) string {
	written, _ := p.Dependencies[dependency].(string)
	if written == "" {
		written, _ = p.DevDependencies[dependency].(string)
	}
	if name, inCatalog := strings.CutPrefix(written, "catalog:"); inCatalog {
		pnpm := readPnpmWorkspace(r.Files)
		written = cmp.Or(pnpm.Catalogs[cmp.Or(name, "default")][dependency], pnpm.Catalog[dependency], written)
	}
	return strings.TrimPrefix(written, "npm:"+dependency+"@")
}

// installedVersion looks in each node_modules from dir upward, as Node.js does.
func (r *Repo) installedVersion(dir, dependency string) *semver.Version {
	for _, folder := range slices.Concat([]string{dir}, slices.Collect(repofs.Parents(dir)), []string{"."}) {
		if p, _ := ReadPackage(r.Files, path.Join(folder, "node_modules", dependency)); p != nil {
			written, _ := p.Version.(string)
			version, _ := semver.NewVersion(written) // nil for what is not a version
			return version
		}
	}
	return nil
}
