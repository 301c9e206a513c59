//go:build e2e

package e2e

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"loadout/internal/testrepo"
)

// catalog is what "loadout list --json" prints.
type catalog struct {
	Presets []struct {
		Name      string
		Batteries []string
	}
	Batteries []struct {
		Name                            string
		Provides, Requires, AppRequires []string
	}
}

func readCatalog(t *testing.T) catalog {
	t.Helper()
	var c catalog
	fromJSON(t, loadout(t, t.TempDir(), "list", "--json"), &c)
	return c
}

func (c catalog) preset(t *testing.T, name string) []string {
	t.Helper()
	for _, preset := range c.Presets {
		if preset.Name == name && len(preset.Batteries) > 0 {
			return preset.Batteries
		}
	}
	t.Fatalf("there is no preset %s", name)
	return nil
}

// withDependents returns the battery, and all in the selection that need it.
func (c catalog) withDependents(name string, selection []string) []string {
	dropped := []string{name}
	for i := 0; i < len(dropped); i++ {
		gone := []string{dropped[i]}
		for _, b := range c.Batteries {
			if b.Name == dropped[i] {
				gone = append(gone, b.Provides...)
			}
		}
		for _, b := range c.Batteries {
			needs := slices.Concat(b.Requires, b.AppRequires)
			if slices.Contains(without(selection, dropped), b.Name) && len(without(needs, gone)) < len(needs) {
				dropped = append(dropped, b.Name)
			}
		}
	}
	return dropped
}

// appFiles leaves out the layer, Loadout's records, workflows and prose.
func appFiles(t *testing.T, dir string) testrepo.Tree {
	t.Helper()
	tree := testrepo.Snapshot(t, dir)
	maps.DeleteFunc(tree, func(name, _ string) bool {
		top, _, _ := strings.Cut(name, "/")
		return path.Ext(name) == ".md" || slices.Contains([]string{".claude", ".mcp.json", ".loadout", ".github", "docs"}, top)
	})
	return tree
}

// Each selection has an install of its own, so that a package which only
// another battery brings shows as missing.
func TestSelections(t *testing.T) {
	t.Parallel()
	c := readCatalog(t)
	all := c.preset(t, "indie-saas")
	selections := map[string]string{"minimal": "--preset=minimal"}
	for _, name := range all {
		if dropped := c.withDependents(name, all); !slices.Contains(dropped, "nextjs") {
			selections["without "+name] = "--without=" + strings.Join(dropped, ",")
		}
	}

	// TestFreshClone checks the whole preset.
	checked := map[string]testrepo.Tree{"indie-saas": appFiles(t, create(t, "--pm=bun"))}
next:
	for _, name := range slices.Sorted(maps.Keys(selections)) {
		files := appFiles(t, create(t, "--pm=bun", selections[name]))
		for twin, twinFiles := range checked {
			if maps.Equal(files, twinFiles) {
				t.Logf("%s has the same app as %s", name, twin)
				continue next
			}
		}
		checked[name] = files
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := app{dir: create(t, "--pm=bun", selections[name]), manager: "bun"}
			a.install(t)
			// Starting embedded databases is most of the cost of setup and test.
			if testing.Short() && strings.Contains(files["package.json"], "pglite") {
				a.script(t, "typecheck")
				a.script(t, "lint")
				return
			}
			a.script(t, "setup")
			a.check(t)
		})
	}
}
