package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/testrepo"
)

// testdata/format-1 is a project as lock format 1 stored it. It is never written again:
// every later release has to open it. Its names are disguised so that it does not act on this repository.
func TestALockOfFormat1StillOpens(t *testing.T) {
	files := map[string]string{
		"kit/battery.yaml":         "{format: 1, name: kit, version: 2.0.0, summary: A kit, options: {team: {default: none}}}",
		"kit/layer/a.md":           "one\n\n\ntwo, again\n",
		"kit/layer/CLAUDE.md.tmpl": "Still {{.Options.team}}",
	}
	for name := range testrepo.Snapshot(t, "testdata/format-1") {
		if stored, isFile := strings.CutSuffix(name, ".stored"); isFile {
			files["repo/"+strings.ReplaceAll(stored, "dot_", ".")] = testrepo.Read(t, "testdata/format-1", name)
		}
	}
	files["repo/a.md"] = "one, mine\n\n\ntwo\n"
	repo := filepath.Join(testrepo.Dir(t, files), "repo")
	run := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "loadout", args...)
		cmd.Dir, cmd.Env = repo, []string{"PATH=" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	run("update", "--from", "../kit", "--trust")
	if !strings.Contains(testrepo.Read(t, repo, "CLAUDE.md"), "Still blue") {
		t.Error("the option was lost")
	}
	run("remove", "kit")
	want := testrepo.Dir(t, map[string]string{"a.md": "one, mine\n\n\ntwo, again\n", ".claude/settings.json": `{"permissions": {"deny": ["Read(mine)"]}}` + "\n"})
	testrepo.Same(t, testrepo.Snapshot(t, want), repo, "after the update and the removal")
}
