package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"loadout/internal/client"
	"loadout/internal/repofs"
	"loadout/internal/suggest"
	"loadout/internal/text"
	"loadout/internal/yamlfile"
)

// faults gathers what is wrong in one file, each with its line.
type faults struct {
	data []byte
	all  []error
}

func (f *faults) add(err error, keys ...string) {
	if err != nil && len(f.all) < 20 {
		f.all = append(f.all, yamlfile.At(f.data, err, keys...))
	}
}

func (f *faults) addf(keys []string, format string, args ...any) {
	f.add(fmt.Errorf(format, args...), keys...)
}

// header checks what both formats start with, and reports whether the rest is worth checking.
// A newer format comes before any decoding error, which it explains.
func (f *faults) header(decodeErr error, format int, name, summary string) bool {
	switch {
	case format > Format:
		f.addf([]string{"format"}, "format %d is newer than this Loadout reads (%d); upgrade Loadout", format, Format)
		return false
	case decodeErr != nil:
		f.all = append(f.all, decodeErr)
		return false
	case format < 1:
		f.addf([]string{"format"}, `no format; add the line "format: %d"`, Format)
	}
	f.name(name, "name")
	if summary == "" {
		f.addf([]string{"summary"}, "no summary; add one line that says what it is")
	}
	f.printable(summary, "summary")
	return true
}

func (f *faults) name(name string, keys ...string) {
	if !ValidName(name) {
		f.addf(keys, "the name %q must be lower-case letters, digits and hyphens", name)
	}
}

// printable refuses what could move a terminal's cursor, and so hide part of a plan.
func (f *faults) printable(s string, keys ...string) {
	if strings.ContainsFunc(s, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\r' }) {
		f.addf(keys, "%s holds a control character; take it out", keys[0])
	}
}

func (f *faults) err() error { return errors.Join(f.all...) }

// ValidName reports whether name can name a battery or a preset.
func ValidName(name string) bool {
	return name != "" && len(name) <= 64 && name[0] != '-' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && repofs.Check(name) == nil
}

func parseManifest(data []byte) (Manifest, error) {
	m := Manifest{Order: DefaultOrder, Category: "other"}
	f := &faults{data: data}
	if err := yamlfile.Strict(data, &m); !f.header(err, m.Format, m.Name, m.Summary) {
		return m, f.err()
	}
	if _, err := semver.NewVersion(m.Version); err != nil {
		f.addf([]string{"version"}, "%q is not a version; write one such as 1.0.0", m.Version)
	}
	f.printable(m.Description, "description")
	f.printable(m.Category, "category")
	f.printable(strings.Join(slices.Concat(m.Requires, m.App.Requires, m.Uses), ""), "requires")
	for _, capability := range m.Provides {
		f.name(capability, "provides", capability)
	}
	for _, rival := range m.Conflicts {
		f.name(rival, "conflicts", rival)
	}
	if m.Client != "" && !slices.Contains(client.Names(), m.Client) {
		f.add(suggest.Unknown("client", m.Client, client.Names()), "client")
	}
	f.options(m.Options)
	for _, file := range slices.Sorted(maps.Keys(m.Delimiters)) {
		if pair := m.Delimiters[file]; len(pair) != 2 || pair[0] == "" || pair[1] == "" {
			f.addf([]string{"delimiters", file}, `give two delimiters, such as ["[[", "]]"]`)
		}
	}
	f.versionHistory(m)
	f.toolchain(m.Toolchain)
	for _, output := range m.App.Outputs {
		f.add(repofs.Check(output), "app", "outputs", output)
	}
	for _, name := range m.App.Unless {
		f.add(repofs.Check(name), "app", "unless", name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.App.Defines)) {
		m.App.Defines[name] = m.App.Defines[name].expandList(name)
		f.slot(name, m.App.Defines[name])
	}
	return m, f.err()
}

// options checks the options, and fills in what follows from their defaults.
func (f *faults) options(options map[string]Option) {
	if len(options) == 0 {
		return
	}
	written, _ := yamlfile.Tree(string(text.Clean(f.data))) // decoding cannot tell an empty default from none
	for name, fields := range written.Get("options").Members() {
		option := options[name]
		option.Required = !fields.Get("default").Given()
		if len(option.Choices) == 0 && (option.Default == "true" || option.Default == "false") {
			option.Choices = []string{"true", "false"}
		}
		options[name] = option
		f.printable(name+option.Prompt+option.Default+strings.Join(option.Choices, ""), "options", name)
		if err := option.check(option.Default); err != nil && !option.Required {
			f.addf([]string{"options", name, "default"}, "the default of %s: %w", name, err)
		}
	}
}

// versionHistory checks what a manifest says of earlier versions.
func (f *faults) versionHistory(m Manifest) {
	for _, from := range slices.Sorted(maps.Keys(m.Moved)) {
		to := m.Moved[from]
		f.add(cmp.Or(repofs.Check(from), repofs.Check(to)), "moved", from)
		if _, movesOn := m.Moved[to]; movesOn {
			f.addf([]string{"moved", from}, "%s has moved too; give the path that the file has now", to)
		}
	}
	for _, battery := range slices.Sorted(maps.Keys(m.TakenFrom)) {
		f.name(battery, "takenFrom", battery)
		for _, name := range m.TakenFrom[battery] {
			f.add(repofs.Check(name), "takenFrom", battery, name)
		}
	}
	for _, battery := range slices.Sorted(maps.Keys(m.Minimum)) {
		f.name(battery, "minimum", battery)
		if _, err := semver.NewVersion(m.Minimum[battery]); err != nil {
			f.addf([]string{"minimum", battery}, "%q is not a version; write one such as 1.1.0", m.Minimum[battery])
		}
	}
	for _, version := range slices.Sorted(maps.Keys(m.Upgrade)) {
		f.pastVersion(version, m, "upgrade", version)
	}
	for _, change := range m.CarryOver {
		f.pastVersion(change.Version, m, "carryOver")
		f.printable(change.Step, "carryOver")
		if !m.IsSeed(change.Path) || change.Step == "" {
			f.addf([]string{"carryOver"}, "the entry for %q needs a step, and a path that is one of the battery's seeds", change.Path)
		}
	}
	for _, name := range m.NeverRefresh {
		if !m.IsSeed(name) {
			f.addf([]string{"neverRefresh", name}, "%s is not a seed; list it under seed or app.seed too", name)
		}
	}
}

// pastVersion checks that the battery has reached a version.
func (f *faults) pastVersion(version string, m Manifest, keys ...string) {
	if _, err := semver.NewVersion(version); err != nil {
		f.addf(keys, "%q is not a version; write one such as 2.0.0", version)
	} else if IsOlder(m.Version, version) {
		f.addf(keys, "%s is newer than the battery, which is %s; raise its version", version, m.Version)
	}
}

// IsOlder reports whether both are versions, and a comes before b.
func IsOlder(a, b string) bool {
	if a == b {
		return false
	}
	first, errA := semver.NewVersion(a)
	second, errB := semver.NewVersion(b)
	return errA == nil && errB == nil && first.LessThan(second)
}

func (f *faults) slot(name string, slot Slot) {
	f.add(repofs.Check(slot.File), "app", "defines", name, "file")
	kinds := []string{"boolean", "identifier", "list", "number", "string"}
	for _, field := range slices.Sorted(maps.Keys(slot.Fields)) {
		if kind := strings.TrimSuffix(slot.Fields[field], "?"); !slices.Contains(kinds, kind) && !strings.Contains(kind, "|") {
			f.add(suggest.Unknown("kind", kind, kinds), "app", "defines", name, "fields", field)
		}
	}
}
