package lockfiles

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"loadout/internal/text"
)

// groups holds a project's direct dependencies by the field of package.json that lists them, and then by name.
type groups[T any] map[string]map[string]T

// ForProject returns a starter that also lists the dependencies in the project's package.json, so that a frozen
// install accepts it. One that the catalog does not have in that version is left out, for a plain install to resolve.
func (f Format) ForProject(manifest []byte) []byte {
	var p struct{ Dependencies, DevDependencies map[string]string }
	_ = json.Unmarshal(text.Clean(manifest), &p) // a file that is missing asks for none
	packages := slices.AppendSeq(slices.Collect(maps.Keys(p.Dependencies)), maps.Keys(p.DevDependencies))
	starter := f.Starter(packages, nil)
	if f.describe == nil {
		return starter
	}
	return []byte(f.describe(string(starter), groups[string]{"dependencies": p.Dependencies, "devDependencies": p.DevDependencies}))
}

// entriesOf returns as JSON the entry that find has for each dependency.
func entriesOf[T any](wanted groups[string], find func(name, version string) (T, bool)) string {
	found := groups[T]{}
	for group, versions := range wanted {
		found[group] = map[string]T{}
		for name, version := range versions {
			if entry, ok := find(name, version); ok {
				found[group][name] = entry
			}
		}
	}
	data, _ := json.Marshal(found)
	return string(data)
}

func describeToBun(starter string, wanted groups[string]) string {
	project := entriesOf(wanted, func(name, version string) (string, bool) {
		return version, strings.Contains(starter, `    "`+name+`": ["`+name+"@"+version+`"`)
	})
	return strings.Replace(starter, `{ "dependencies": { "`+Placeholder+`": "*" } }`, project, 1)
}

func describeToPnpm(starter string, wanted groups[string]) string {
	head, snapshots, _ := strings.Cut(starter, "\nsnapshots:\n")
	has, withPeers := set{}, map[string]string{}
	for paragraph := range strings.SplitSeq(strings.TrimLeft(snapshots, "\n"), "\n\n") {
		if key, names := parseYAMLEntry(paragraph); len(names) > 0 {
			id := strings.Trim(key, "\n ':")
			pin, _, _ := strings.Cut(id, "(")
			has[names[0]], withPeers[pin] = true, id[len(names[0]+"@"):]
		}
	}
	project := entriesOf(wanted, func(name, version string) (map[string]string, bool) {
		resolved, ok := withPeers[name+"@"+version]
		return map[string]string{"specifier": version, "version": resolved}, ok
	})
	return strings.Replace(head, "  .: {}", "  .: "+project, 1) + "\nsnapshots:\n" + withoutAbsentPeers(snapshots, has)
}

// withoutAbsentPeers drops the optional peers that only the whole catalog has. pnpm refuses a reference to a missing entry.
func withoutAbsentPeers(snapshots string, has set) string {
	const heading = "    optionalDependencies:\n"
	var out strings.Builder
	isOptional, unwritten := false, ""
	for line := range strings.Lines(snapshots) {
		name, _, _ := strings.Cut(line, ":")
		switch {
		case line == heading:
			isOptional, unwritten = true, heading
		case !isOptional || !strings.HasPrefix(line, "      "):
			isOptional = false
			out.WriteString(line)
		case has[strings.Trim(name, " '")]:
			out.WriteString(unwritten + line)
			unwritten = ""
		}
	}
	// An entry that has lost its only field is still a mapping.
	return strings.ReplaceAll(out.String(), "):\n\n", "): {}\n\n")
}
