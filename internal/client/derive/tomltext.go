package derive

import (
	"maps"
	"slices"
	"strings"

	"loadout/internal/plan/merge"
)

// tomlText writes TOML line by line. Each value is one statement, so that a server also fits in an inline table.
type tomlText struct{ strings.Builder }

func (t *tomlText) set(key, value string) *tomlText {
	t.WriteString(key + " = " + merge.TOMLString(value) + "\n")
	return t
}

// setList writes nothing for an empty list.
func (t *tomlText) setList(key string, values []string) *tomlText {
	if len(values) > 0 {
		t.WriteString(key + " = [" + strings.Join(mapList(values, merge.TOMLString), ", ") + "]\n")
	}
	return t
}

func (t *tomlText) setTable(key string, values map[string]string) *tomlText {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		t.set(key+"."+merge.TOMLKey(name), values[name])
	}
	return t
}

// setText writes a string of many lines so that it can be read and compared line by line.
func (t *tomlText) setText(key, value string) {
	isControl := func(r rune) bool { return (r < ' ' && r != '\n' && r != '\t') || r == 0x7f }
	if value = strings.ToValidUTF8(value, "\uFFFD"); strings.Contains(value, "'''") || strings.ContainsFunc(value, isControl) ||
		strings.Contains("\n"+value, "\n<<<<<<< ") { // which would be taken for a git conflict
		t.set(key, value)
		return
	}
	t.WriteString(key + " = '''\n" + value + "\n'''\n")
}
