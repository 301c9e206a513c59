//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/project/projecttest"
)

// Many repos run Prettier over everything. With its default settings, that must not count as an edit to the layer.
func TestPrettierChangesNothingThatCountsAsAnEdit(t *testing.T) {
	t.Parallel()
	cat := projecttest.Env(t, ".").Catalog
	foreign := testrepo.Dir(t, map[string]string{"package.json": `{"scripts": {"lint": "eslint .", "test": "vitest run"}}`})
	for _, name := range cat.Names() {
		_ = loadoutCommand(t, foreign, "add", name, "--layer-only").Run() // a rival of an earlier one is refused
	}
	repos := []string{foreign, create(t, "--preset", "b2b-saas", "--with", "vercel,ai,storage,content,playwright", "--pm", "pnpm", "--no-install")}
	if !testing.Short() {
		for _, preset := range cat.PresetNames() {
			repos = append(repos, create(t, "--preset", preset, "--pm", "bun", "--no-install"))
		}
	}
	for _, repo := range repos {
		run(t, repo, "prettier", "--write", "--no-error-on-unmatched-pattern", ".claude", "docs", "*.md", ".mcp.json", ".github", ".loadout")
		if status := loadout(t, repo, "status"); strings.Contains(status, "Your changes") {
			t.Errorf("after Prettier:\n%s", status)
		}
	}
	// Removing everything also takes out the seeds, which status does not list.
	records, err := os.ReadDir(filepath.Join(foreign, ".loadout", "batteries"))
	testrepo.Must(t, err)
	remove := []string{"remove"}
	for _, record := range records {
		if name, isRecord := strings.CutSuffix(record.Name(), ".json"); isRecord {
			remove = append(remove, name)
		}
	}
	if out := loadout(t, foreign, remove...); len(remove) < 20 || strings.Contains(out, "you edited it") {
		t.Errorf("removing %d batteries:\n%s", len(remove)-1, out)
	}
}

// A repo whose CI checks its formatting stays green, whatever its settings and whenever a client is added.
func TestFormatCheckStillPassesAfterInit(t *testing.T) {
	t.Parallel()
	const biomeVersion = `"@biomejs/biome": "^2.6.0"`
	biomeWrite, biomeCheck := []string{"biome", "check", "--write", "."}, []string{"biome", "ci", "."}
	for _, c := range []struct {
		dependency, file, config string
		write, check             []string
	}{
		{`"prettier": "3"`, ".prettierrc", `{"useTabs": true, "printWidth": 60, "proseWrap": "always"}`, []string{"prettier", "--write", "."}, []string{"prettier", "--check", "."}},
		{biomeVersion, "biome.json", "{\n\"formatter\": {\"lineWidth\": 120}}", biomeWrite, biomeCheck},
		{biomeVersion, "biome.jsonc", "{\n// Ours\n\"overrides\": [\n{\"includes\": [\"old/**\"], \"linter\": {\"enabled\": false}}]}", biomeWrite, biomeCheck},
	} {
		t.Run(c.file, func(t *testing.T) {
			repo := testrepo.Dir(t, map[string]string{
				"package.json": `{"dependencies": {"@sentry/node": "1"}, "devDependencies": {` + c.dependency + `}}`,
				c.file:         c.config,
			})
			run(t, repo, c.write[0], c.write[1:]...)
			loadout(t, repo, "init", "--with", "codex")
			run(t, repo, c.check[0], c.check[1:]...)
			loadout(t, repo, "add", "copilot", "opencode", "cursor", "gemini")
			run(t, repo, c.check[0], c.check[1:]...)
		})
	}
}
