// Command relock resolves the catalog's pinned packages afresh, and writes the data of internal/catalog/lockfiles.
// npm chooses the versions. bun and pnpm import its lockfile, so all three install the same ones.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/catalog/lockfiles"
	"loadout/internal/dev/pins"
	"loadout/templates"
)

func main() {
	log.SetFlags(0)
	if err := run("internal/catalog/lockfiles/data"); err != nil {
		log.Fatal(err)
	}
}

func run(target string) error {
	dir, err := os.MkdirTemp("", "relock")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := resolve(dir); err != nil {
		return err
	}
	npm, npmErr := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	bun, bunErr := os.ReadFile(filepath.Join(dir, "bun.lock"))
	pnpm, pnpmErr := os.ReadFile(filepath.Join(dir, "pnpm-lock.yaml"))
	needs, err := listNeeds(npm)
	if err = errors.Join(npmErr, bunErr, pnpmErr, err); err != nil {
		return err
	}
	for name, content := range map[string]string{"npm": fromNPM(string(npm)), "bun": fromBun(string(bun)), "pnpm": fromPnpm(string(pnpm)), "needs": needs} {
		err = errors.Join(err, os.WriteFile(filepath.Join(target, name+".txt"), []byte(content), 0o644))
	}
	return err
}

// resolve leaves each manager's lockfile in dir. Nothing is installed, so they list every platform's binaries.
func resolve(dir string) error {
	pinned, err := pins.Find(templates.FS(), pins.Dependencies)
	if err != nil {
		return err
	}
	dependencies := map[string]string{}
	for pin := range pinned {
		dependencies[pin.Name] = pin.Version
	}
	manifest, _ := json.MarshalIndent(map[string]any{"name": "catalog", "dependencies": dependencies}, "", "  ")
	settings, err := fs.ReadFile(templates.FS(), "nextjs/app/pnpm-workspace.yaml")
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o644),
		os.WriteFile(filepath.Join(dir, "pnpm-workspace.yaml"), settings, 0o644)); err != nil {
		return err
	}
	const npm = "npm install --package-lock-only --ignore-scripts --no-audit --no-fund --omit-lockfile-registry-resolved --lockfile-version=3"
	// The first pass spares npm the whole history of every optional peer.
	for _, line := range []string{npm + " --legacy-peer-deps", npm, "bun install --lockfile-only", "pnpm import"} {
		words := strings.Fields(line)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	}
	return nil
}

// fromNPM puts the project's own entry last, so that every other one ends in a comma.
func fromNPM(lockfile string) string {
	entries := regexp.MustCompile(`(?ms)^    "node_modules/.*?^    \}`).FindAllString(lockfile, -1)
	return "{\n  \"lockfileVersion\": 3,\n  \"requires\": true,\n  \"packages\": {\n\n" + strings.Join(entries, ",\n\n") + ",\n\n    \"\": {}\n  }\n}\n"
}

// fromBun gives it the oldest version of the text format, which every bun since 1.2 reads.
func fromBun(lockfile string) string {
	entries := strings.Join(regexp.MustCompile(`(?m)^    "[^"]+": \[".*$`).FindAllString(lockfile, -1), "\n\n")
	entries = regexp.MustCompile(`(\["[^"]+", )"http[^"]+"`).ReplaceAllString(entries, `$1""`)
	// bun's import lets other packages share one that is bundled in another, with no hash. Without it they get the usual one.
	entries = regexp.MustCompile(`(?m)^.*, \{\}, ""\],\n\n`).ReplaceAllString(entries, "")
	return fmt.Sprintf(`{
  "lockfileVersion": 1,
  "configVersion": 1,
  "workspaces": { "": { "dependencies": { %q: "*" } } },
  "packages": {

%s

  }
}
`, lockfiles.Placeholder, entries)
}

func fromPnpm(lockfile string) string {
	lockfile = regexp.MustCompile(`, tarball: [^}]+`).ReplaceAllString(lockfile, "")
	return regexp.MustCompile(`(?ms)^importers:.*?^packages:`).ReplaceAllString(lockfile, "importers:\n\n  .: {}\n\npackages:")
}

// listNeeds returns a line for each package: its name, then what any version of it has installed with it.
func listNeeds(lockfile []byte) (string, error) {
	var lock struct {
		Packages map[string]struct {
			Name                                                 string // of an alias's real package, which pnpm goes by
			Dependencies, OptionalDependencies, PeerDependencies map[string]string
			PeerDependenciesMeta                                 map[string]struct{ Optional bool }
		}
	}
	if err := json.Unmarshal(lockfile, &lock); err != nil {
		return "", err
	}
	delete(lock.Packages, "")
	needs := map[string][]string{}
	for folder, p := range lock.Packages {
		name := folder[strings.LastIndex(folder, "node_modules/")+len("node_modules/"):]
		maps.DeleteFunc(p.PeerDependencies, func(peer, _ string) bool { return p.PeerDependenciesMeta[peer].Optional })
		for _, group := range []map[string]string{p.Dependencies, p.OptionalDependencies, p.PeerDependencies} {
			needs[name] = slices.AppendSeq(needs[name], maps.Keys(group))
		}
		if p.Name != "" {
			needs[name] = append(needs[name], p.Name)
		}
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		if slices.Sort(needs[name]); len(needs[name]) > 0 {
			fmt.Fprintln(&out, name, strings.Join(slices.Compact(needs[name]), " "))
		}
	}
	return out.String(), nil
}
