// Package catalog reads battery manifests and presets. It parses only those
// that are asked for, so a larger catalog costs a command nothing.
package catalog

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"loadout/internal/source"
	"loadout/internal/suggest"
)

// Catalog finds batteries and presets by name or path.
type Catalog struct {
	builtin   map[string]func() (*Battery, error)
	batteries map[string]func() (*Battery, error) // builtin, with any overlay
	presets   fs.FS
	dir       string // what a relative path starts from
}

// New returns the catalog of the given folders. Relative paths start from dir.
func New(batteries, presets fs.FS, dir string) (*Catalog, error) {
	entries, err := fs.ReadDir(batteries, ".")
	if err != nil {
		return nil, err
	}
	c := &Catalog{batteries: map[string]func() (*Battery, error){}, presets: presets, dir: dir}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		c.batteries[entry.Name()] = sync.OnceValues(func() (*Battery, error) {
			fsys, err := fs.Sub(batteries, entry.Name())
			if err != nil {
				return nil, err
			}
			return loadBattery(fsys, "", entry.Name())
		})
	}
	c.builtin = maps.Clone(c.batteries)
	return c, nil
}

// Builtin returns a battery from the binary, whatever overlays it.
func (c *Catalog) Builtin(name string) (*Battery, error) {
	if c.builtin[name] == nil {
		return nil, fmt.Errorf("this Loadout has no battery %s", name)
	}
	return c.builtin[name]()
}

// Names lists the batteries without reading them.
func (c *Catalog) Names() []string { return slices.Sorted(maps.Keys(c.batteries)) }

// Has reports whether the catalog has a battery of exactly this name.
func (c *Catalog) Has(name string) bool { return c.batteries[name] != nil }

// Battery returns the battery that ref names: by name in any letter case, or by path.
func (c *Catalog) Battery(ref string) (*Battery, error) {
	if strings.Contains(ref, "://") {
		return nil, fmt.Errorf("%s: git sources are not supported\nClone it and give the folder's path", ref)
	}
	if source.IsPath(ref) {
		return LoadFolder(c.abs(ref))
	}
	load := c.batteries[strings.ToLower(strings.TrimSpace(ref))]
	if load == nil {
		return nil, suggest.Unknown("battery", ref, c.Names())
	}
	return load()
}

// Batteries reads several batteries at once.
func (c *Catalog) Batteries(refs []string) ([]*Battery, error) {
	batteries, errs := make([]*Battery, len(refs)), make([]error, len(refs))
	var group errgroup.Group
	for i, ref := range refs {
		group.Go(func() error {
			batteries[i], errs[i] = c.Battery(ref)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(errs...) // the first in the user's order, not the first to fail
	}
	return batteries, nil
}

// All returns every battery, in their order.
func (c *Catalog) All() ([]*Battery, error) {
	all, err := c.Batteries(c.Names())
	slices.SortFunc(all, Compare)
	return all, err
}

// Compare sorts batteries by order, then by name.
func Compare(a, b *Battery) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), strings.Compare(a.Name, b.Name))
}

// Providers returns the batteries that provide a capability.
func (c *Catalog) Providers(capability string) ([]*Battery, error) {
	all, err := c.All()
	return slices.DeleteFunc(all, func(b *Battery) bool { return !slices.Contains(b.Provides, capability) }), err
}

// Overlay makes the batteries at ref take the place of those of the same name,
// and returns their names. ref is one battery's folder, a folder of batteries,
// or a folder that has those in templates/.
func (c *Catalog) Overlay(ref string) ([]string, error) {
	var names []string
	fsys := os.DirFS(c.abs(ref))
	for _, pattern := range []string{"", "*/", "templates/*/"} {
		manifests, _ := fs.Glob(fsys, pattern+manifestFile) // the pattern is well formed
		for _, manifest := range manifests {
			load := sync.OnceValues(func() (*Battery, error) { return LoadFolder(filepath.Join(c.abs(ref), filepath.Dir(manifest))) })
			b, err := load()
			if err != nil {
				return nil, err
			}
			c.batteries[b.Name] = load
			names = append(names, b.Name)
		}
		if len(names) > 0 {
			return names, nil
		}
	}
	return nil, fmt.Errorf("found no battery in %s\nGive a folder that holds a %s, or a folder of such folders", ref, manifestFile)
}

func (c *Catalog) abs(ref string) string {
	if filepath.IsAbs(ref) {
		return filepath.Clean(ref)
	}
	return filepath.Join(c.dir, ref)
}
