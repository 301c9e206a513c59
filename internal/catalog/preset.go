package catalog

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/source"
	"loadout/internal/suggest"
	"loadout/internal/yamlfile"
)

// Preset is a named selection. Once loaded, it includes what it extends.
type Preset struct {
	Format    int               `yaml:"format"`
	Name      string            `yaml:"name"`
	Summary   string            `yaml:"summary"`
	Extends   string            `yaml:"extends"`
	Batteries []string          `yaml:"batteries"`
	Set       map[string]string `yaml:"set"`
	// Ref is how a command line names the preset.
	Ref string `yaml:"-"`
}

// PresetNames lists the presets without reading them.
func (c *Catalog) PresetNames() []string {
	files, _ := fs.Glob(c.presets, "*.yaml") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, ".yaml")
	}
	return files
}

// Presets returns every preset.
func (c *Catalog) Presets() ([]*Preset, error) {
	var all []*Preset
	for _, name := range c.PresetNames() {
		preset, err := c.Preset(name)
		if err != nil {
			return nil, err
		}
		all = append(all, preset)
	}
	return all, nil
}

// Preset returns the preset that ref names: by name in any letter case, or by path.
func (c *Catalog) Preset(ref string) (*Preset, error) { return c.extend(ref, nil) }

func (c *Catalog) extend(ref string, chain []string) (*Preset, error) {
	p, err := c.readPreset(ref)
	if err != nil || p.Extends == "" {
		return p, err
	}
	if slices.Contains(chain, p.Ref) {
		return nil, fmt.Errorf("presets extend each other in a circle: %s\nRemove one of the extends lines",
			strings.Join(append(chain, p.Ref), " → "))
	}
	parent, err := c.extend(p.Extends, append(chain, p.Ref))
	if err != nil {
		return nil, err
	}
	p.Batteries = append(parent.Batteries, p.Batteries...)
	maps.Copy(parent.Set, p.Set)
	p.Set = parent.Set
	return p, nil
}

func (c *Catalog) readPreset(ref string) (*Preset, error) {
	p := &Preset{Ref: strings.ToLower(strings.TrimSpace(ref))}
	var data []byte
	var err error
	switch {
	case source.IsPath(ref):
		p.Ref = c.abs(ref)
		data, err = os.ReadFile(p.Ref)
	case slices.Contains(c.PresetNames(), p.Ref):
		data, err = fs.ReadFile(c.presets, p.Ref+".yaml")
	default:
		return nil, suggest.Unknown("preset", ref, c.PresetNames())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the preset: %w", err)
	}
	err = yamlfile.Strict(data, p)
	if err = checkHeader(err, p.Format, p.Name, p.Summary); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Ref, err)
	}
	if p.Set == nil {
		p.Set = map[string]string{}
	}
	p.Extends = p.beside(p.Extends)
	for i, battery := range p.Batteries {
		p.Batteries[i] = p.beside(battery)
	}
	return p, nil
}

// beside makes a path in the preset start from the preset's own folder.
func (p *Preset) beside(ref string) string {
	if strings.HasPrefix(ref, ".") {
		return filepath.Join(filepath.Dir(p.Ref), ref)
	}
	return ref
}
