package author_test

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"loadout/internal/author"
	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/dev/testrepo"
	"loadout/internal/render"
	"loadout/internal/yamlfile"
	"loadout/presets"
	"loadout/templates"
)

func TestGeneratedDocsAreCurrent(t *testing.T) {
	testrepo.Generated(t, "../../docs", "reference.md", reference(t))
	for _, dir := range []string{"../../docs/schemas", "scaffold"} {
		testrepo.Generated(t, dir, author.BatterySchemaFile, string(document("Loadout battery", reflect.TypeFor[catalog.Manifest]())))
		testrepo.Generated(t, dir, author.PresetSchemaFile, string(document("Loadout preset", reflect.TypeFor[catalog.Preset]())))
	}
}

// row sets the doc's quoted parts as code.
func row(t *testing.T, name, kind, doc string) string {
	if doc == "" {
		t.Errorf("%s has no doc tag", name)
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", name, kind, regexp.MustCompile(`(^| )'([^']+)'`).ReplaceAllString(doc, "$1`$2`"))
}

func kindOf(t reflect.Type) string {
	return map[reflect.Kind]string{reflect.String: "text", reflect.Int: "number", reflect.Bool: "boolean", reflect.Slice: "list",
		reflect.Map: "map", reflect.Struct: "object", reflect.Pointer: "object"}[t.Kind()]
}

func fields(t *testing.T, prefix string, of reflect.Type) (rows string) {
	for _, field := range yamlfile.Fields(of) {
		kind := kindOf(field.Type)
		if field.Required {
			kind += ", required"
		}
		rows += row(t, prefix+field.Name, kind, field.Doc)
		switch inner := field.Type; {
		case inner.Kind() == reflect.Struct:
			rows += fields(t, prefix+field.Name+".", inner)
		case inner.Kind() == reflect.Pointer:
			rows += fields(t, prefix+field.Name+".", inner.Elem())
		case inner.Kind() == reflect.Slice && inner.Elem().Kind() == reflect.Struct:
			rows += fields(t, prefix+field.Name+"[].", inner.Elem())
		case inner.Kind() == reflect.Map && inner.Elem().Kind() == reflect.Struct:
			rows += fields(t, prefix+field.Name+".NAME.", inner.Elem())
		}
	}
	return rows
}

func values(t *testing.T, prefix string, of reflect.Type) (rows string) {
	for field := range of.Fields() {
		if field.Type.Kind() == reflect.Struct {
			rows += values(t, prefix+"."+field.Name, field.Type)
		} else {
			rows += row(t, prefix+"."+field.Name, kindOf(field.Type), field.Tag.Get("doc"))
		}
	}
	return rows
}

func slots(t *testing.T) (rows string) {
	cat, err := catalog.New(templates.FS(), presets.FS(), ".")
	testrepo.Must(t, err)
	all, err := cat.All()
	testrepo.Must(t, err)
	for _, b := range all {
		for _, name := range slices.Sorted(maps.Keys(b.App.Defines)) {
			slot, where := b.App.Defines[name], b.Name
			var kinds []string
			for _, field := range slices.Sorted(maps.Keys(slot.Fields)) {
				kinds = append(kinds, "`"+field+": "+strings.ReplaceAll(slot.Fields[field], "|", `\|`)+"`")
			}
			if slot.Wire != nil {
				where += ", any app"
			}
			rows += fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, where, strings.Join(kinds, ", "), slot.Summary)
		}
	}
	return rows
}

func reference(t *testing.T) string {
	const head = "| Name | Kind | Meaning |\n|---|---|---|\n"
	own := strings.Fields(render.Unmetered + " index print printf println html js urlquery")
	sprig := slices.DeleteFunc(render.New().Functions(), func(name string) bool {
		return slices.Contains(own, name) || name == "markdown" || name == "guardHooks"
	})
	code := func(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
	return "# Reference for authors\n\n`make docs` writes this page, and the JSON Schemas in `schemas/`, from the Go types and the built-in manifests.\n" +
		"[batteries.md](batteries.md) explains how the parts fit together. A target path is one as the repo has\nit: `.claude/x.md`, not `layer/dot_claude/x.md.tmpl`.\n\n" +
		"## battery.yaml\n\n" + head + fields(t, "", reflect.TypeFor[catalog.Manifest]()) +
		"\n## A preset\n\n" + head + fields(t, "", reflect.TypeFor[catalog.Preset]()) +
		"\n## Template values\n\n" + head + values(t, "", reflect.TypeFor[render.Context]()) +
		"\n## Template functions\n\n| From | Functions |\n|---|---|\n" +
		"| Loadout | `markdown TEXT` escapes text for Markdown. `guardHooks NAME` is the frontmatter with which a restricted agent calls the guard. " +
		"`installCommand` is the command that installs Loadout, or empty in a build that is not published |\n" +
		"| [text/template](https://pkg.go.dev/text/template#hdr-Functions) | " + code(own) + " |\n" +
		"| [sprig](https://masterminds.github.io/sprig/) | " + code(sprig) + " |\n" +
		"\n## Slots\n\nA slot that is marked \"any app\" also works in an app that Loadout did not create.\n\n| Slot | Defined by | Fields | Entries are |\n|---|---|---|---|\n" + slots(t) +
		"\n## Limits\n\nThey hold for built-in batteries too, and are counted, not timed.\n\n| Of | At most |\n|---|---|\n" +
		fmt.Sprintf("| A battery | %d files and folders, %d MiB |\n| A manifest, a preset, a template or a preset's replacement | %d MiB |\n| A template | %d actions |\n",
			source.MaxFiles, source.MaxBytes>>20, source.MaxManifest>>20, render.MaxActions) +
		fmt.Sprintf("| All templates of a battery | %d steps, and %d MiB of text written or passed through functions. `printf` takes no `*` and no `%%p` |\n", render.MaxSteps, render.MaxWork>>20) +
		fmt.Sprintf("| A commit of a git source | %d files and folders, %d MiB |\n", source.MaxRepoFiles, source.MaxRepoBytes>>20)
}
