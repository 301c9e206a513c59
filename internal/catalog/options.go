package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loadout/internal/suggest"
)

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
		if i := slices.IndexFunc(option.Choices, func(c string) bool { return strings.EqualFold(c, value) }); i >= 0 && !slices.Contains(option.Choices, value) {
			value = option.Choices[i]
		}
		if err := option.check(value); err != nil {
			return nil, fmt.Errorf("--set %s.%s: %w", m.Name, name, err)
		}
		values[name] = value
	}
	return values, nil
}

// Typed returns option values as templates see them. Text would count as true even if it read "false".
func (m *Manifest) Typed(values map[string]string) map[string]any {
	typed := make(map[string]any, len(values))
	for name, value := range values {
		if typed[name] = value; slices.Equal(slices.Sorted(slices.Values(m.Options[name].Choices)), []string{"false", "true"}) {
			typed[name] = value == "true"
		}
	}
	return typed
}
