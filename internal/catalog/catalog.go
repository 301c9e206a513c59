// Package catalog reads battery manifests and presets. It parses only those
// that are asked for, so a larger catalog costs a command nothing.
package catalog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"loadout/internal/catalog/source"
	"loadout/internal/suggest"
)

// Catalog finds batteries and presets by name or path.
type Catalog struct {
	builtin   map[string]func() (*Battery, error)
	batteries map[string]func() (*Battery, error) // builtin, with any overlay
	overlaid  map[string]bool
	files     fs.FS // the built-in batteries' folders
	presets   fs.FS
	preloaded map[string]*Battery // by path or URL; nil until Preload
	// Store finds what is named by path or URL.
	Store *source.Store
}

// New returns the catalog of the given folders. Relative paths start from dir.
func New(batteries, presets fs.FS, dir string) (*Catalog, error) {
	entries, err := fs.ReadDir(batteries, ".")
	if err != nil {
		return nil, err
	}
	c := &Catalog{batteries: map[string]func() (*Battery, error){}, overlaid: map[string]bool{}, files: batteries, presets: presets,
		Store: source.NewStore(context.Background(), dir, false, func(string) {})}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		c.batteries[entry.Name()] = sync.OnceValues(func() (*Battery, error) {
			fsys, err := fs.Sub(batteries, entry.Name())
			if err != nil {
				return nil, err
			}
			return loadBattery(fsys, source.Location{}, entry.Name())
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

// Battery returns the battery that ref names: by name in any letter case, by path or by URL.
func (c *Catalog) Battery(ref string) (*Battery, error) {
	if source.IsPath(ref) && c.preloaded != nil {
		return c.preloadedBattery(ref)
	}
	if source.IsPath(ref) {
		at, err := c.Store.Locate(ref)
		if err != nil {
			return nil, err
		}
		return c.Load(at)
	}
	load := c.batteries[strings.ToLower(strings.TrimSpace(ref))]
	if load == nil {
		return nil, c.unknownBattery(ref)
	}
	return load()
}

func (c *Catalog) unknownBattery(name string) error {
	if lower := strings.ToLower(name); slices.Contains(c.PresetNames(), lower) {
		return fmt.Errorf("%s is a preset, not a battery\n`loadout show %[1]s` lists its batteries", lower)
	}
	return unknownName("battery", name, c.Names())
}

func unknownName(kind, name string, valid []string) error {
	return fmt.Errorf("%w\n`loadout list` shows the catalog. To name a folder, write it as a path: ./%s", suggest.Unknown(kind, name, valid), name)
}

// Batteries reads several batteries at once.
func (c *Catalog) Batteries(refs []string) ([]*Battery, error) {
	batteries := make([]*Battery, len(refs))
	errs := make([]error, len(refs))
	var loading sync.WaitGroup
	for i, ref := range refs {
		loading.Go(func() { batteries[i], errs[i] = c.Battery(ref) })
	}
	loading.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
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

// ByCategory groups batteries by category, with the categories in the order of their first battery.
func ByCategory(batteries []*Battery) []*Battery {
	first := func(b *Battery) int {
		return slices.IndexFunc(batteries, func(other *Battery) bool { return other.Category == b.Category })
	}
	return slices.SortedStableFunc(slices.Values(batteries), func(a, b *Battery) int { return first(a) - first(b) })
}

// AppCodeFirst is ByCategory for a new project: the categories with no app code, such as other languages, come last.
func AppCodeFirst(batteries []*Battery) []*Battery {
	rank := map[string]int{}
	for _, b := range batteries {
		if b.HasApp() {
			rank[b.Category] = -1
		}
	}
	return slices.SortedStableFunc(slices.Values(ByCategory(batteries)), func(a, b *Battery) int { return rank[a.Category] - rank[b.Category] })
}

// Choices returns the batteries worth offering. It leaves out one that only holds what a capability's providers
// share: it needs the capability and a provider requires it, so it comes and goes with the provider.
func Choices(batteries []*Battery) []*Battery {
	return slices.DeleteFunc(slices.Clone(batteries), func(b *Battery) bool {
		needs := b.Needs(true)
		return slices.ContainsFunc(batteries, func(provider *Battery) bool {
			return slices.Contains(provider.Requires, b.Name) &&
				slices.ContainsFunc(provider.Provides, func(capability string) bool { return slices.Contains(needs, capability) })
		})
	})
}

// Providers returns the batteries that provide a capability.
func (c *Catalog) Providers(capability string) ([]*Battery, error) {
	// Most manifests provide nothing, and looking for the word is much faster than parsing them.
	names := slices.DeleteFunc(c.Names(), func(name string) bool {
		data, err := fs.ReadFile(c.files, name+"/"+ManifestFile)
		return err == nil && !c.overlaid[name] && (!bytes.Contains(data, []byte("provides")) || !bytes.Contains(data, []byte(capability)))
	})
	all, err := c.Batteries(names)
	slices.SortFunc(all, Compare)
	return slices.DeleteFunc(all, func(b *Battery) bool { return !slices.Contains(b.Provides, capability) }), err
}

// Overlay makes the batteries in the folders take the place of those of the same name, and returns their names.
func (c *Catalog) Overlay(folders []source.Location) ([]string, error) {
	var names []string
	for _, folder := range folders {
		b, err := readBattery(folder)
		if err != nil {
			return nil, err
		}
		if i := slices.Index(names, b.Name); i >= 0 {
			return nil, fmt.Errorf("%s and %s are both named %s\nRename one in its %s", folders[i], folder, b.Name, ManifestFile)
		}
		c.batteries[b.Name] = sync.OnceValues(func() (*Battery, error) { return c.Load(folder) })
		names, c.overlaid[b.Name] = append(names, b.Name), true
	}
	return names, nil
}
