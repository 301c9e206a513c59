package guard_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard"
	"loadout/internal/host/tasks"
	"loadout/internal/project/projecttest"
	"loadout/presets"
)

// Each archive is a small repo, after lines of "pass COMMAND" or "deny COMMAND" for its reviewer. The lines are
// model-labelled, and they are data: they go to the guard, never to a shell.
func TestAReviewerRunsOnlyChecksThatWriteNothing(t *testing.T) {
	standIns(t, "", "") // every lockfile is current
	names, _ := filepath.Glob("testdata/checks/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	offer := regexp.MustCompile("`([^`]+)`")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		testrepo.Must(t, err)
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		g := open(added(t, files, "core"))
		for line := range strings.Lines(string(archive.Comment)) {
			want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
			v := g.Judge(t.Context(), as("pr-reviewer", bash(command)))
			if v.Decision.String() != want {
				t.Errorf("%s: %s: got %s %s", name, line, v.Decision, v.Shown())
			}
			for _, offered := range offer.FindAllStringSubmatch(v.Instead, -1) {
				if second := g.Judge(t.Context(), as("pr-reviewer", bash(offered[1]))); second.Decision != guard.Pass {
					t.Errorf("%s: %s offers %s: %s", name, command, offered[0], second.Shown())
				}
			}
		}
	}
}

func monorepo(lint string) map[string]string {
	return map[string]string{
		"package.json":          `{"workspaces": ["apps/*"], "scripts": {"lint": "npm run lint -w web", "typecheck": "tsc --noEmit", "test": "jest -u"}}`,
		"apps/web/package.json": "{\"name\": \"web\",\n\"scripts\": {\n\"lint\": \"" + lint + "\"}}",
	}
}

func TestARefusalNamesTheScriptAndAReadOnlyCommand(t *testing.T) {
	v := open(added(t, monorepo("biome check --write src"), "core")).Judge(t.Context(), as("pr-reviewer", bash("npm run lint")))
	for _, want := range []string{"`biome check --write src`, which changes files (in `lint`, apps/web/package.json:3)", "`cd apps/web && npx biome check src`"} {
		if !strings.Contains(v.Message(), want) {
			t.Errorf("%q is not in:\n%s", want, v.Message())
		}
	}
}

func TestACheckThatWritesIsNeitherApprovedNorNamed(t *testing.T) {
	for lint, isReadOnly := range map[string]bool{"eslint .": true, "eslint . --fix": false, "node lint.js": false} {
		repo := added(t, monorepo(lint), "core", "dev-agents")
		for _, file := range []string{".claude/settings.json", ".claude/agents/pr-reviewer.md"} {
			content := testrepo.Read(t, repo, file)
			if strings.Contains(content, "npm run lint") != isReadOnly || !strings.Contains(content, "npm run typecheck") {
				t.Errorf("%s, where lint is %q:\n%s", file, lint, content)
			}
		}
		for _, file := range []string{".claude/settings.json", ".claude/agents/pr-reviewer.md", ".claude/agents/test-runner.md"} {
			if strings.Contains(testrepo.Read(t, repo, file), "npm run test") {
				t.Errorf("%s names a test script that updates snapshots", file)
			}
		}
	}
}

// An approval that ends in * covers every flag, those that update snapshots or write a report too.
func TestNoCheckIsApprovedWithAnyArguments(t *testing.T) {
	withAnyArguments := regexp.MustCompile(`^Bash\(.*\b(test|pytest|lint|typecheck|mypy|ruff|vet)\b.*\*\)$`)
	for _, repo := range []string{
		added(t, map[string]string{"pyproject.toml": "", "go.mod": "module a\n"}, "core", "python", "go"),
		projecttest.Create(t, "minimal", resolve.Recipe{With: []string{"core"}}),
	} {
		var settings struct{ Permissions struct{ Allow []string } }
		testrepo.Must(t, json.Unmarshal([]byte(testrepo.Read(t, repo, ".claude/settings.json")), &settings))
		if allowed := settings.Permissions.Allow; len(allowed) == 0 || slices.ContainsFunc(allowed, withAnyArguments.MatchString) {
			t.Errorf("approved: %q", allowed)
		}
	}
}

// A stack's checks are named before its files exist, so they must turn out to be read-only.
func TestTheChecksOfEveryPresetAreReadOnly(t *testing.T) {
	entries, err := fs.Glob(presets.FS(), "*")
	testrepo.Must(t, err)
	for _, entry := range entries {
		repo := projecttest.Create(t, strings.TrimSuffix(entry, ".yaml"), resolve.Recipe{With: []string{"core"}})
		_, step, _ := strings.Cut(testrepo.Read(t, repo, ".claude/agents/pr-reviewer.md"), "**Run the checks:** `")
		step, _, _ = strings.Cut(step, "`.")
		lines := strings.Split(step, "`, `")
		for _, line := range lines {
			if result := tasks.Open(os.DirFS(repo)).Check(".", line); result.Effect != tasks.ReadOnly || len(result.Programs) == 0 || len(lines) != 3 {
				t.Errorf("%s: %q of %q: %s", entry, line, lines, result.Reason)
			}
		}
	}
}

func TestAPolicyThatListsACheckByNameStillStopsOneThatWrites(t *testing.T) {
	for lint, want := range map[string]guard.Decision{"eslint . --fix": guard.Deny, "node lint.js": guard.Pass} {
		files := monorepo(lint)
		files[".claude/guard/agents/scout.json"] = `{"format": 1, "commands": ["@script lint"]}`
		if v := open(testrepo.Dir(t, files)).Judge(t.Context(), as("scout", bash("npm run lint"))); v.Decision != want {
			t.Errorf("%s: got %s %s", lint, v.Decision, v.Shown())
		}
	}
}

func TestTheMainThreadsRulesSeeWhatATaskRuns(t *testing.T) {
	g := open(added(t, map[string]string{
		"Makefile":              "include .env\nreset: drop\ndrop:\n\tdropdb $(PASSWORD)\nclean:\n\trm -rf $(shell cat dirs.txt) dist\nfmt:\n\tgofmt -w .\n",
		".env":                  "PASSWORD=hunter2\n",
		"justfile":              "undo:\n  git reset --hard\n",
		"package.json":          `{"workspaces": ["apps/*"], "scripts": {"prefresh": "npm run drop --workspaces", "fresh": "true"}}`,
		"apps/web/package.json": `{"scripts": {"drop": "dropdb app"}}`,
	}, "guard"))
	for line, want := range map[string]string{"make reset": "database-reset", "make -n reset": "", "make clean fmt": "", "just undo": "discard-work",
		"npm run fresh": "database-reset", "make no-such-target": ""} {
		if v := g.Judge(t.Context(), bash(line)); v.Rule != want || strings.Contains(v.Message(), "hunter2") {
			t.Errorf("%s: want %q, got %s", line, want, v.Message())
		}
	}
}
