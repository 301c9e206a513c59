//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
)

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

// selection is flags for create. CI runs the quick ones.
type selection struct {
	name  string
	flags []string
	quick bool
	// tested is false where the other selections have run the same tests beside the same batteries, or fewer.
	tested bool
}

// selections has each battery alone, every two together, and Indie SaaS less each one.
func selections(t *testing.T) (all []selection) {
	c := readCatalog(t)
	web := slices.DeleteFunc(slices.Clone(c.Batteries), func(b battery) bool { return !slices.Contains(b.AppRequires, "nextjs") })
	for i, names := range covering(web) {
		all = append(all, selection{fmt.Sprint("together ", i+1), []string{"--preset=minimal", "--with=" + strings.Join(names, ",")}, i == 0, true})
	}
	for _, b := range web {
		all = append(all, selection{"only " + b.Name, []string{"--preset=minimal", "--with=" + b.Name}, false, true})
	}
	indieSaaS := c.preset(t, "indie-saas")
	for _, name := range indieSaaS {
		if dropped := c.withDependents(name, indieSaaS); !slices.Contains(dropped, "nextjs") {
			all = append(all, selection{"without " + name, []string{"--without=" + strings.Join(dropped, ",")}, false, false})
		}
	}
	return all
}

// Each selection has an install of its own, so that a package which only
// another battery brings shows as missing.
func TestSelections(t *testing.T) {
	t.Parallel()
	checked := map[string]testrepo.Tree{}
next:
	for _, s := range selections(t) {
		if testing.Short() && !s.quick {
			continue
		}
		dir := create(t, append(s.flags, "--pm=bun")...)
		files := appFiles(t, dir)
		for twin, twinFiles := range checked {
			if maps.Equal(files, twinFiles) {
				t.Logf("%s has the same app as %s", s.name, twin)
				continue next
			}
		}
		checked[s.name] = files
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			t.Log(s.flags)
			a := app{dir: dir, manager: "bun"}
			defer os.RemoveAll(dir) // or all the installs would wait for the last one
			a.install(t)
			// Starting embedded databases is most of the cost of setup and test.
			if testing.Short() || !s.tested {
				a.script(t, "typecheck")
				a.script(t, "lint")
				return
			}
			a.script(t, "setup")
			name, isAlone := strings.CutPrefix(s.name, "only ")
			if !isAlone {
				a.check(t)
				return
			}
			// The tests of the batteries that it needs run in their own selections.
			a.script(t, "typecheck")
			a.script(t, "lint")
			a.script(t, "test", append(a.testFilesOf(t, name), "scripts/checks")...)
		})
	}
}

func (a app) testFilesOf(t *testing.T, battery string) []string {
	var record lock.Record
	testrepo.Must(t, json.Unmarshal([]byte(testrepo.Read(t, a.dir, lock.RecordFile(battery))), &record))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(record.Files)), func(name string) bool { return !strings.Contains(name, ".test.ts") })
}

// The unit tests create every pair at once. Here the second comes later, to a project that is in use.
func TestEveryPairByAdd(t *testing.T) {
	slow(t)
	t.Parallel()
	c := readCatalog(t)
	for _, first := range c.Batteries {
		t.Run(first.Name, func(t *testing.T) {
			t.Parallel()
			preset := "minimal"
			if slices.Contains(c.preset(t, "go-service"), first.Name) {
				preset = "go-service"
			}
			dir := create(t, "--no-git", "--preset="+preset, "--with="+first.Name)
			for _, second := range c.Batteries {
				if !(app{dir: dir}).has(second.Name) {
					addOrBeRefused(t, dir, second.Name)
				}
			}
		})
	}
}

func addOrBeRefused(t *testing.T, dir, name string) {
	before := testrepo.Snapshot(t, dir)
	if out, err := loadoutCommand(t, dir, "add", name, "--no-install").CombinedOutput(); err == nil {
		loadout(t, dir, "doctor", "--strict")
		loadout(t, dir, "remove", name, "--no-install")
	} else if !strings.Contains(string(out), "both provide") && !strings.Contains(string(out), "are rivals") {
		t.Errorf("add %s: %v\n%s", name, err, out)
	}
	testrepo.Same(t, before, dir, "after "+name)
}
