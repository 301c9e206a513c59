package catalog

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"loadout/internal/repopath"
	"loadout/internal/suggest"
	"loadout/internal/yamlfile"
)

// Format is the newest manifest and preset format that this binary reads.
const Format = 1

// DefaultOrder places a battery or a slot entry that states no order.
const DefaultOrder = 50

// Manifest is a battery.yaml. docs/batteries.md explains each field.
type Manifest struct {
	Format      int                 `yaml:"format"`
	Name        string              `yaml:"name"`
	Version     string              `yaml:"version"`
	Summary     string              `yaml:"summary"`
	Description string              `yaml:"description"`
	Category    string              `yaml:"category"`
	Order       int                 `yaml:"order"`
	Provides    []string            `yaml:"provides"`
	Requires    []string            `yaml:"requires"`
	Uses        []string            `yaml:"uses"`
	Options     map[string]Option   `yaml:"options"`
	Detect      Detect              `yaml:"detect"`
	Shared      []string            `yaml:"shared"`
	Seed        []string            `yaml:"seed"`
	When        map[string]string   `yaml:"when"`
	Delimiters  map[string][]string `yaml:"delimiters"`
	App         App                 `yaml:"app"`
}

// Option is a value that the user may set for one battery.
type Option struct {
	Choices []string `yaml:"choices" json:"choices,omitempty"`
	Default string   `yaml:"default" json:"default"`
	Prompt  string   `yaml:"prompt" json:"prompt,omitempty"`
}

// Detect lists signs that a repo already uses a battery's technology.
type Detect struct {
	Dependencies []string `yaml:"dependencies"`
	Files        []string `yaml:"files"`
	// A stack's app keeps its routes in the first of Routes that holds Entry,
	// directly or one folder down.
	Routes []string `yaml:"routes"`
	Entry  string   `yaml:"entry"`
}

// App describes a battery's app/ folder.
type App struct {
	Requires []string           `yaml:"requires"`
	Seed     []string           `yaml:"seed"`
	Outputs  []string           `yaml:"outputs"`
	Routes   string             `yaml:"routes"`
	Commands map[string]string  `yaml:"commands"`
	Defines  map[string]Slot    `yaml:"defines"`
	Slots    map[string][]Entry `yaml:"slots"`
}

// Slot is a place in the app that other batteries contribute to.
type Slot struct {
	Summary  string            `yaml:"summary" json:"-"`
	File     string            `yaml:"file" json:"file"`
	Fields   map[string]string `yaml:"fields" json:"fields"`
	Template string            `yaml:"template" json:"template"`
	Wire     *Wire             `yaml:"wire" json:"wire,omitempty"`
}

// Wire says what to paste where, to use a slot in an app that is not ours.
type Wire struct {
	File  string `yaml:"file" json:"file"`
	Lines string `yaml:"lines" json:"lines"`
}

// Entry is one contribution to a slot.
type Entry = map[string]any

func parseManifest(data []byte) (Manifest, error) {
	m := Manifest{Order: DefaultOrder, Category: "other"}
	if err := checkHeader(yamlfile.Strict(data, &m), m.Format, m.Name, m.Summary); err != nil {
		return m, err
	}
	if _, err := semver.NewVersion(m.Version); err != nil {
		return m, fmt.Errorf("version %q is not a version; write one such as 1.0.0", m.Version)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Options)) {
		if err := m.Options[name].check(m.Options[name].Default); err != nil {
			return m, fmt.Errorf("default of option %s: %w", name, err)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(m.Delimiters)) {
		if len(m.Delimiters[file]) != 2 {
			return m, fmt.Errorf(`delimiters of %s: give two, such as ["[[", "]]"]`, file)
		}
	}
	for _, output := range m.App.Outputs {
		if err := repopath.Check(output); err != nil {
			return m, fmt.Errorf("app.outputs: %w", err)
		}
	}
	return m, nil
}

// checkHeader puts a newer format before any decoding error, which it explains.
func checkHeader(decodeErr error, format int, name, summary string) error {
	switch {
	case format > Format:
		return fmt.Errorf("format %d is newer than this Loadout reads (%d); upgrade Loadout", format, Format)
	case decodeErr != nil:
		return decodeErr
	case format < 1:
		return fmt.Errorf(`no format; add the line "format: %d"`, Format)
	case !ValidName(name):
		return fmt.Errorf("name %q must be lower-case letters, digits and hyphens", name)
	case summary == "":
		return errors.New("no summary; add one line that says what it is")
	}
	return nil
}

// ValidName reports whether name can name a battery or a preset.
func ValidName(name string) bool {
	return name != "" && len(name) <= 64 && name[0] != '-' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && repopath.Check(name) == nil
}

func (o Option) check(value string) error {
	if len(o.Choices) > 0 && !slices.Contains(o.Choices, value) {
		return suggest.Unknown("value", value, o.Choices)
	}
	return nil
}

// Values returns every option's value: from set, else from kept, else its default.
// A kept value for an option that no longer exists is dropped.
func (m *Manifest) Values(kept, set map[string]string) (map[string]string, error) {
	names := slices.Sorted(maps.Keys(m.Options))
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--set %s.%s: %w", m.Name, name, suggest.Unknown("option", name, names))
		}
	}
	values := map[string]string{}
	for _, name := range names {
		option := m.Options[name]
		value := option.Default
		for _, from := range []map[string]string{kept, set} {
			if given, ok := from[name]; ok {
				value = given
			}
		}
		if i := slices.IndexFunc(option.Choices, func(c string) bool { return strings.EqualFold(c, value) }); i >= 0 {
			value = option.Choices[i]
		}
		if err := option.check(value); err != nil {
			return nil, fmt.Errorf("--set %s.%s: %w", m.Name, name, err)
		}
		values[name] = value
	}
	return values, nil
}

// Needs lists what must be installed beside the battery, with or without its app code.
func (m *Manifest) Needs(app bool) []string {
	if app {
		return slices.Concat(m.Requires, m.App.Requires)
	}
	return m.Requires
}
