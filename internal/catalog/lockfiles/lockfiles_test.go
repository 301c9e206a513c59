package lockfiles

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"loadout/internal/dev/pins"
	"loadout/internal/dev/testrepo"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
	"loadout/internal/yamlfile"
	"loadout/templates"
)

func eachFormat(t *testing.T, test func(t *testing.T, manager string, f Format)) {
	for _, manager := range []string{"npm", "bun", "pnpm"} {
		f, _ := For(manager)
		t.Run(manager, func(t *testing.T) { test(t, manager, f) })
	}
}

// topLevel parses a lockfile with a real parser, and returns each name@version that the project itself can import.
func topLevel(t *testing.T, manager string, lockfile []byte) set {
	t.Helper()
	var lock struct {
		Packages map[string]any `yaml:"packages"`
	}
	switch manager {
	case "pnpm":
		testrepo.Must(t, yamlfile.Loose(lockfile, &lock))
	case "bun":
		testrepo.Must(t, json.Unmarshal(merge.StripJSON(text.Clean(lockfile)), &lock))
	default:
		testrepo.Must(t, json.Unmarshal(text.Clean(lockfile), &lock))
	}
	found := set{}
	for key, entry := range lock.Packages {
		fields, _ := entry.(map[string]any)
		if version, ok := fields["version"].(string); ok {
			key = strings.TrimPrefix(key, "node_modules/") + "@" + version
		} else if list, ok := entry.([]any); ok {
			id, _ := list[0].(string)
			key += id[strings.LastIndexByte(id, '@'):]
		}
		found[key] = true
	}
	return found
}

func (s set) hasPackage(name string) bool {
	for id := range s {
		if strings.HasPrefix(id, name+"@") {
			return true
		}
	}
	return false
}

func TestEveryPinOfTheCatalogIsLocked(t *testing.T) {
	pinned, err := pins.Find(templates.FS(), pins.Dependencies)
	testrepo.Must(t, err)
	eachFormat(t, func(t *testing.T, manager string, f Format) {
		locked := topLevel(t, manager, []byte(f.catalog))
		for pin, batteries := range pinned {
			if !locked[pin.Name+"@"+pin.Version] {
				t.Errorf("%s %s, of %v, is not locked\nRun make lockfiles", pin.Name, pin.Version, batteries)
			}
		}
	})
}

func TestBunsStarterAlwaysHasItsPlaceholder(t *testing.T) {
	if bun, _ := For("bun"); !topLevel(t, "bun", bun.Starter(nil, nil)).hasPackage(Placeholder) {
		t.Errorf("nothing in the catalog needs %s any more, so bun would refuse the starter\nChoose another Placeholder", Placeholder)
	}
}

func TestNoRegistryIsNamed(t *testing.T) {
	address := regexp.MustCompile(`.*(\.tgz|"resolved"|tarball:|registry\.|", "https?:).*`)
	eachFormat(t, func(t *testing.T, _ string, f Format) {
		if line := address.FindString(f.catalog); line != "" {
			t.Error(line)
		}
	})
}

func TestAStarterHasEveryPlatformsBinariesAndNoOptionalPeer(t *testing.T) {
	eachFormat(t, func(t *testing.T, manager string, f Format) {
		starter := f.Starter([]string{"next", "from-an-outside-battery"}, nil)
		has := topLevel(t, manager, starter)
		for name, want := range map[string]bool{"next": true, "react": true, "@next/swc-darwin-arm64": true, "@next/swc-win32-x64-msvc": true,
			"@next/swc-linux-x64-musl": true, "@playwright/test": false, "stripe": false} {
			if has.hasPackage(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
		if crlf := (text.Style{BOM: text.BOM, EOL: "\r\n"}).Apply(starter); !f.IsStarter(starter) || !f.IsStarter(crlf) || f.IsStarter(asUsers(starter)) {
			t.Error("a starter is not told from the user's lockfile")
		}
	})
}

// asUsers changes a starter as any manager does.
func asUsers(starter []byte) []byte {
	return []byte(strings.NewReplacer(`"": {}`, `"": {"name": "app"}`, ".: {}", ".:\n    dependencies: {}", `"workspaces": { `, "\"workspaces\": {\n",
		"\n\n", "\n").Replace(string(starter)))
}

func TestAProjectsStarterListsWhatTheCatalogHasAndRefersToNothingMissing(t *testing.T) {
	pinned, err := pins.Find(templates.FS(), pins.Dependencies)
	testrepo.Must(t, err)
	next := ""
	for pin := range pinned {
		if pin.Name == "next" {
			next = pin.Version
		}
	}
	manifest := []byte(`{"dependencies": {"next": "` + next + `", "react": "0.0.1"}, "devDependencies": {"from-an-outside-battery": "1.0.0"}}`)

	bun, _ := For("bun")
	if got := bun.ForProject(manifest); !bun.IsStarter(got) || !bytes.Contains(got, []byte(`{"dependencies":{"next":"`+next+`"},"devDependencies":{}}`)) {
		t.Errorf("bun: %.300s", got)
	}

	pnpm, _ := For("pnpm")
	var lock struct {
		Importers map[string]groups[map[string]string] `yaml:"importers"`
		Snapshots map[string]struct {
			Optional map[string]string `yaml:"optionalDependencies"`
		} `yaml:"snapshots"`
	}
	testrepo.Must(t, yamlfile.Loose(pnpm.ForProject(manifest), &lock))
	listed := lock.Importers["."]["dependencies"]
	if len(listed) != 1 || lock.Snapshots["next@"+listed["next"]["version"]].Optional["sharp"] == "" {
		t.Errorf("pnpm: %v", lock.Importers)
	}
	for id, snapshot := range lock.Snapshots {
		for name, version := range snapshot.Optional {
			if _, found := lock.Snapshots[name+"@"+version]; !found {
				t.Errorf("%s refers to %s, which is missing", id, name)
			}
		}
	}
}

func TestExtendingOnlyInserts(t *testing.T) {
	eachFormat(t, func(t *testing.T, manager string, f Format) {
		users := text.Style{EOL: "\r\n"}.Apply(asUsers(f.Starter([]string{"next"}, nil)))
		extended := f.Extend(users, []string{"@sentry/nextjs"}, nil)
		want := topLevel(t, manager, f.Starter([]string{"next", "@sentry/nextjs"}, nil))
		got := topLevel(t, manager, extended)
		if !got.hasPackage("@sentry/nextjs") || len(got) != len(want) {
			t.Errorf("%d packages, want %d", len(got), len(want))
		}
		rest := extended
		for line := range bytes.Lines(users) {
			var found bool
			if _, rest, found = bytes.Cut(rest, line); !found {
				t.Fatalf("lost %q", line)
			}
		}
		if again := f.Extend(extended, []string{"@sentry/nextjs"}, nil); !bytes.Equal(again, extended) {
			t.Error("a second time changed it")
		}
	})
}

func TestALockfileThatTheEntriesDoNotFitIsLeftAlone(t *testing.T) {
	npm, _ := For("npm")
	bun, _ := For("bun")
	pnpm, _ := For("pnpm")
	users := func(f Format, old, replacement string) string {
		return strings.ReplaceAll(string(asUsers(f.Starter([]string{"next"}, nil))), old, replacement)
	}
	for name, c := range map[string]struct {
		Format
		lockfile string
	}{
		"another version of the format": {npm, users(npm, `"lockfileVersion": 3`, `"lockfileVersion": 2`)},
		"a merge conflict":              {npm, users(npm, "  \"requires\"", "<<<<<<< ours\n=======\n>>>>>>> theirs\n  \"requires\"")},
		"other quotes":                  {pnpm, users(pnpm, "'", `"`)},
		"empty":                         {bun, ""},
	} {
		if got := c.Extend([]byte(c.lockfile), []string{"@sentry/nextjs"}, nil); string(got) != c.lockfile {
			t.Errorf("%s: it was changed", name)
		}
	}
}

func TestBunIsGivenNothingThatNeedsAnotherVersionThanTheUsers(t *testing.T) {
	bun, _ := For("bun")
	users := bytes.ReplaceAll(asUsers(bun.Starter([]string{"next"}, nil)), []byte(`["react@`), []byte(`["react@1`))
	got := topLevel(t, "bun", bun.Extend(users, []string{"@sentry/nextjs"}, nil))
	if got.hasPackage("@sentry/react") || !got.hasPackage("@sentry/core") {
		t.Errorf("want @sentry/core, and not @sentry/react: %v", got)
	}
}

func BenchmarkStarter(b *testing.B) {
	f, _ := For("npm")
	for b.Loop() {
		f.Starter([]string{"next", "@sentry/nextjs", "better-auth", "radix-ui", "vitest", "drizzle-kit"}, nil)
	}
}
