package builder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/internal/suggest"
	"loadout/internal/text"
	"loadout/presets"
)

const maxValue = 500 // characters in an option's value

// selection is what a URL's query holds, resolved.
type selection struct {
	preset  *catalog.Preset
	members []resolve.Member
	changes resolve.Changes
	set     map[string]string // only what differs from the preset and the defaults
	title   string
	manager host.Manager
	// filesOnly has the command neither install nor commit.
	filesOnly bool
}

// parse reads a selection from a query. Different ways to write the same choices give the same selection.
func (b *Builder) parse(query url.Values) (s selection, err error) {
	if s.set, err = optionValues(query); err != nil {
		return s, err
	}
	if s.title, err = host.Title(cmp.Or(strings.TrimSpace(query.Get("name")), host.DefaultName)); err != nil {
		return s, errors.New(text.FirstLine(err.Error())) // the rest names a flag
	}
	if s.manager = cmp.Or(host.Manager(query.Get("pm")), b.manager); !slices.Contains(host.OfferedManagers(), string(s.manager)) {
		return s, suggest.Unknown("package manager", query.Get("pm"), host.OfferedManagers())
	}
	if s.filesOnly = query.Has("install"); s.filesOnly && query.Get("install") != "no" {
		return s, errors.New("write install=no, or leave it out")
	}
	if s.preset, err = b.presets.get(cmp.Or(query.Get("preset"), presets.Default)); err != nil {
		return s, err
	}
	with, withErr := b.listed(query.Get("with"))
	without, withoutErr := b.listed(query.Get("without"))
	if err := cmp.Or(withErr, withoutErr); err != nil {
		return s, err
	}
	var dropped []string
	for _, battery := range without {
		dropped = append(dropped, battery.Name) // by name, so that it drops the preset's battery of that name from any source
	}
	members, err := resolve.Preset(b.env.Catalog, s.preset, refs(with), dropped)
	if err != nil {
		return s, err
	}
	for key := range s.set {
		if battery, _, _ := strings.Cut(key, "."); resolve.Index(members, battery) < 0 {
			return s, fmt.Errorf("%s is an option of %q, which is not in the selection", key, battery)
		}
	}
	return b.withMembers(s, members)
}

// optionValues checks a query's keys, and returns those that are options.
func optionValues(query url.Values) (map[string]string, error) {
	known := []string{"preset", "with", "without", "name", "pm", "install"}
	set := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		switch value := query.Get(key); {
		case len(query[key]) > 1:
			return nil, fmt.Errorf("%q is given twice", key)
		case slices.Contains(known, key):
		case !strings.Contains(key, "."):
			return nil, suggest.Unknown("parameter", key, known)
		case utf8.RuneCountInString(value) > maxValue || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
			return nil, fmt.Errorf("%s takes one line of at most %d characters", key, maxValue)
		default:
			set[key] = value
		}
	}
	return set, nil
}

func (b *Builder) listed(ids string) (list []*catalog.Battery, err error) {
	for id := range strings.FieldsFuncSeq(ids, func(r rune) bool { return r == ',' }) {
		battery, err := b.batteries.get(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(list, battery) {
			list = append(list, battery)
		}
	}
	return list, nil
}

func refs(batteries []*catalog.Battery) (list []string) {
	for _, b := range batteries {
		list = append(list, b.Ref())
	}
	return list
}

// withMembers returns the selection with these members, as create would resolve it,
// and without the option values that equal their default or belong to no member.
func (b *Builder) withMembers(s selection, members []resolve.Member) (_ selection, err error) {
	if s.changes, err = resolve.ChangesTo(b.env.Catalog, s.preset, members); err != nil {
		return s, err
	}
	if s.members, err = resolve.Preset(b.env.Catalog, s.preset, refs(s.changes.With), s.changes.Without); err != nil {
		return s, err
	}
	s.set = maps.Clone(s.set)
	maps.DeleteFunc(s.set, func(key, value string) bool {
		battery, name, _ := strings.Cut(key, ".")
		i := resolve.Index(s.members, battery)
		if i < 0 {
			return true
		}
		option, exists := s.members[i].Battery.Options[name]
		if preset, isSet := s.preset.Set[key]; isSet {
			option.Default = preset
		}
		return exists && value == option.Default
	})
	return s, nil
}

// query is the reverse of parse. It is written to be read: keys in a fixed order, and commas not escaped.
func (b *Builder) query(s selection) string {
	var parts, with []string
	add := func(key, value string, needed bool) {
		if needed {
			parts = append(parts, url.QueryEscape(key)+"="+strings.ReplaceAll(url.QueryEscape(value), "%2C", ","))
		}
	}
	for _, battery := range s.changes.With {
		with = append(with, b.batteries.id(battery))
	}
	add("preset", b.presets.id(s.preset), true)
	add("with", strings.Join(with, ","), len(with) > 0)
	add("without", strings.Join(s.changes.Without, ","), len(s.changes.Without) > 0)
	for _, key := range slices.Sorted(maps.Keys(s.set)) {
		add(key, s.set[key], true)
	}
	add("name", s.title, s.title != host.DefaultName)
	add("pm", string(s.manager), true)
	add("install", "no", s.filesOnly)
	return strings.Join(parts, "&")
}

func (s selection) folder() string { return host.PackageName(s.title) }

func (s selection) recipe() resolve.Recipe {
	return resolve.Recipe{Title: s.title, Preset: s.preset,
		With: refs(s.changes.With), Without: s.changes.Without, Manager: s.manager}
}

func (s selection) has(b *catalog.Battery) bool { return contains(s.members, b) }

func contains(members []resolve.Member, b *catalog.Battery) bool {
	return slices.ContainsFunc(members, func(m resolve.Member) bool { return m.Is(b) })
}
