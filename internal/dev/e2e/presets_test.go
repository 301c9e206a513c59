//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"loadout/internal/dev/testrepo"
)

// Each web preset is made as a user makes it, and then used. TestGoService has the other.
func TestPresets(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, preset := range readCatalog(t).Presets {
		if !slices.Contains(preset.Batteries, "nextjs") {
			continue
		}
		t.Run(preset.Name, func(t *testing.T) {
			t.Parallel()
			parent := testrepo.Dir(t, nil)
			loadout(t, parent, "create", "acme", "--yes", "--preset="+preset.Name, "--pm=bun")
			a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
			loadout(t, a.dir, "doctor", "--strict")
			a.check(t)
			a.build(t)
			t.Run("required keys", func(t *testing.T) { requiredKeysAreExact(t, a, preset.Name) })
			walk(t, a)
			if changes := run(t, a.dir, "git", "status", "--porcelain"); changes != "" {
				t.Errorf("using the app has changed the repo:\n%s", changes)
			}
		})
	}
}
