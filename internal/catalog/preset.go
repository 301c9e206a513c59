package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/catalog/source"
	"loadout/internal/repofs"
	"loadout/internal/suggest"
	"loadout/internal/text"
	"loadout/internal/yamlfile"
)

// PresetFile is the file that a folder's preset is in.
const PresetFile = "preset.yaml"

const maxExtends = 16

// Preset is a named selection. Once loaded, it includes what it extends.
type Preset struct {
	Format    int                          `yaml:"format" doc:"Required. The preset's format: 1."`
	Name      string                       `yaml:"name" doc:"Required. Lower-case letters, digits and hyphens."`
	Summary   string                       `yaml:"summary" doc:"Required. One line that says what the preset makes."`
	Extends   string                       `yaml:"extends" doc:"The preset that it starts from: a catalog name, a path from this file, or a git URL."`
	Batteries []string                     `yaml:"batteries" doc:"Catalog names, paths from this file, or git URLs. One takes the place of its rival in the preset that is extended."`
	Without   []string                     `yaml:"without" doc:"Batteries of the preset that is extended, by name, to leave out."`
	Set       map[string]string            `yaml:"set" doc:"Option values, each by battery.option."`
	Replace   map[string]map[string]string `yaml:"replace" doc:"By battery: a target path, and the file to write there instead, from this file's folder. One that ends in .tmpl is rendered as the battery's."`
	Omit      map[string][]string          `yaml:"omit" doc:"By battery: target paths of files or folders to leave out."`

	Location source.Location `yaml:"-"` // of its file
	// Overrides holds Replace and Omit, read, by battery.
	Overrides map[string]Overrides `yaml:"-"`
}

// Overrides is what a preset changes in one battery's files, by target path.
type Overrides struct {
	Replaced map[string]source.File
	Omitted  []string
}

// Ref is how a command line names the preset.
func (p *Preset) Ref() string {
	if p.Location.IsBuiltin() {
		return p.Name
	}
	return p.Location.String()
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

// Preset returns the preset that ref names: by name in any letter case, by path or by URL.
func (c *Catalog) Preset(ref string) (*Preset, error) { return c.extend(ref, nil) }

func (c *Catalog) extend(ref string, chain []string) (*Preset, error) {
	if source.IsPath(ref) {
		at, err := c.Store.Locate(ref)
		if err != nil {
			return nil, err
		}
		return c.extendAt(at, chain)
	}
	name := strings.ToLower(strings.TrimSpace(ref))
	switch {
	case slices.Contains(c.PresetNames(), name):
		return c.readPreset(c.presets, name+".yaml", source.Location{}, chain)
	case c.Has(name):
		return nil, fmt.Errorf("%s is a battery, not a preset\nThe presets are: %s", name, strings.Join(c.PresetNames(), ", "))
	}
	return nil, unknownName("preset", ref, c.PresetNames())
}

// LoadPreset reads the preset at a location: a file, or a folder that holds one.
func (c *Catalog) LoadPreset(at source.Location) (*Preset, error) { return c.extendAt(at, nil) }

func (c *Catalog) extendAt(at source.Location, chain []string) (*Preset, error) {
	folder, name := at, ""
	if at.IsFile() || source.IsYAML(at.Path) {
		folder, _ = at.Join("..") // a file is never a repository's root
		name = filepath.Base(at.Path)
	}
	fsys, err := folder.Open()
	if err != nil {
		return nil, fmt.Errorf("cannot read the preset: %w\nGive its file, or the folder that holds a %s", err, PresetFile)
	}
	if name == "" {
		files := PresetFiles(fsys)
		if len(files) != 1 {
			return nil, fmt.Errorf("%s holds %d presets\nGive the path of one preset's file. Found: %s", at, len(files),
				strings.Join(files, ", "))
		}
		name = files[0]
	}
	file, _ := folder.Join(name)
	return c.readPreset(fsys, name, file, chain)
}

// PresetFiles lists the presets in a folder: its preset.yaml, else those in presets/, else any others.
func PresetFiles(fsys fs.FS) []string {
	for _, pattern := range []string{PresetFile, "presets/*.y*ml", "*.y*ml"} {
		files, _ := fs.Glob(fsys, pattern) // the patterns are well formed
		files = slices.DeleteFunc(files, func(name string) bool {
			data, _ := source.ReadManifest(fsys, name) // what cannot be read is no preset
			return pattern == "*.y*ml" && (name == ManifestFile || !bytes.Contains(data, []byte("format:")))
		})
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

func (c *Catalog) readPreset(fsys fs.FS, name string, at source.Location, chain []string) (*Preset, error) {
	label := name
	if !at.IsBuiltin() {
		label = at.String()
	}
	circular := slices.Contains(chain, label)
	chain = append(chain, label)
	if circular || len(chain) > maxExtends {
		return nil, fmt.Errorf("presets extend each other in a circle, or more than %d deep: %s\nRemove one of the extends lines",
			maxExtends, strings.Join(chain, " → "))
	}
	data, err := source.ReadManifest(fsys, name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the preset %s: %w", label, err)
	}
	p := &Preset{Location: at, Set: map[string]string{}, Overrides: map[string]Overrides{}}
	f := &faults{data: data}
	err = yamlfile.Strict(data, p)
	if f.header(err, p.Format, p.Name, p.Summary) {
		c.readRefs(p, f)
		p.readOverrides(fsys, path.Dir(name), f)
	}
	if f.err() != nil {
		return nil, yamlfile.InFile(label, f.err())
	}
	parent := &Preset{Set: map[string]string{}, Overrides: map[string]Overrides{}}
	if p.Extends != "" {
		if parent, err = c.extend(p.Extends, chain); err != nil {
			return nil, fmt.Errorf("%s extends %s: %w", p.Name, source.Shown(p.Extends), err)
		}
	}
	c.inherit(p, parent, f)
	if f.err() != nil {
		return nil, yamlfile.InFile(label, f.err())
	}
	return p, nil
}

// readRefs makes the paths in a preset start from its own folder.
func (c *Catalog) readRefs(p *Preset, f *faults) {
	folder, _ := p.Location.Join("..") // a file is never a repository's root
	var err error
	p.Extends, err = folder.Refer(p.Extends)
	f.add(err, "extends")
	for i, ref := range p.Batteries {
		if p.Batteries[i], err = folder.Refer(ref); err == nil && !source.IsPath(ref) && !c.Has(strings.ToLower(ref)) {
			err = c.unknownBattery(ref)
		}
		f.add(err, "batteries", ref)
	}
	for _, key := range slices.Sorted(maps.Keys(p.Set)) {
		f.printable(key+p.Set[key], "set", key)
		if !strings.Contains(key, ".") {
			f.addf([]string{"set", key}, "write %q as battery.option", key)
		}
	}
}

func (p *Preset) readOverrides(fsys fs.FS, folder string, f *faults) {
	size := 0
	for _, battery := range slices.Sorted(maps.Keys(p.Replace)) {
		replaced := map[string]source.File{}
		for _, target := range slices.Sorted(maps.Keys(p.Replace[battery])) {
			name := path.Join(folder, p.Replace[battery][target])
			data, err := source.ReadManifest(fsys, name)
			size += len(data)
			if size > source.MaxBytes {
				f.addf([]string{"replace"}, "these files are larger than %d MiB together", source.MaxBytes>>20)
				return
			}
			if !fs.ValidPath(name) || path.IsAbs(p.Replace[battery][target]) {
				err = fmt.Errorf("%s is outside the preset's folder; move it there", p.Replace[battery][target])
			}
			f.add(errors.Join(err, repofs.Check(target), repofs.Check(name)), "replace", battery, target)
			replaced[target] = source.File{Path: name, Data: text.Clean(data)}
		}
		p.Overrides[battery] = Overrides{Replaced: replaced}
	}
	for battery, targets := range p.Omit {
		p.Overrides[battery] = Overrides{p.Overrides[battery].Replaced, slices.Sorted(slices.Values(targets))}
	}
}

func (c *Catalog) inherit(p, parent *Preset, f *faults) {
	if len(p.Without) > 0 {
		inherited, err := c.Batteries(parent.Batteries)
		f.add(err, "extends")
		if err != nil {
			return
		}
		var names, kept []string
		for i, b := range inherited {
			names = append(names, b.Name)
			if !slices.Contains(p.Without, b.Name) {
				kept = append(kept, parent.Batteries[i])
			}
		}
		for _, name := range p.Without {
			if !slices.Contains(names, name) {
				f.add(suggest.Unknown("battery", name, names), "without", name)
			}
			maps.DeleteFunc(parent.Set, func(key, _ string) bool { return strings.HasPrefix(key, name+".") })
		}
		parent.Batteries = kept
	}
	p.Batteries = append(parent.Batteries, p.Batteries...)
	p.Without = append(parent.Without, p.Without...)
	maps.Copy(parent.Set, p.Set)
	for battery, own := range p.Overrides {
		replaced := map[string]source.File{}
		maps.Copy(replaced, parent.Overrides[battery].Replaced)
		maps.Copy(replaced, own.Replaced)
		omitted := slices.DeleteFunc(parent.Overrides[battery].Omitted, func(target string) bool { return own.Replaced[target].Path != "" })
		parent.Overrides[battery] = Overrides{replaced, slices.Compact(slices.Sorted(slices.Values(append(omitted, own.Omitted...))))}
	}
	p.Set, p.Overrides = parent.Set, parent.Overrides
}

// PresetOf returns a preset of these batteries alone.
func PresetOf(batteries ...string) *Preset {
	return &Preset{Name: "alone", Batteries: batteries, Set: map[string]string{}}
}
