package main

import (
	"archive/zip"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
)

// The format-1 fixtures in testdata are as lock format 1 stored them. They are never written again:
// every later release has to open them. The folder's file names are disguised so that they do not act on this repository.
func stored(t *testing.T) (repo string) {
	const fixture = "format-1"
	files := map[string]string{}
	for name := range testrepo.Snapshot(t, "testdata/"+fixture) {
		if target, isFile := strings.CutSuffix(name, ".stored"); isFile {
			files["repo/"+strings.ReplaceAll(target, "dot_", ".")] = testrepo.Read(t, "testdata/"+fixture, name)
		}
	}
	return filepath.Join(testrepo.Dir(t, files), "repo")
}

func mustRun(t *testing.T, dir, line string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "loadout", strings.Fields(line)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
}

func TestALockOfFormat1StillOpens(t *testing.T) {
	repo := stored(t)
	testrepo.Write(t, filepath.Dir(repo), map[string]string{
		"kit/battery.yaml":         "{format: 1, name: kit, version: 2.0.0, summary: A kit, options: {team: {default: none}}}",
		"kit/layer/a.md":           "one\n\n\ntwo, again\n",
		"kit/layer/CLAUDE.md.tmpl": "Still {{.Options.team}}",
		"repo/a.md":                "one, mine\n\n\ntwo\n",
	})
	mustRun(t, repo, "update --from ../kit --trust")
	if !strings.Contains(testrepo.Read(t, repo, "CLAUDE.md"), "Still blue") {
		t.Error("the option was lost")
	}
	mustRun(t, repo, "remove kit")
	want := testrepo.Dir(t, map[string]string{"a.md": "one, mine\n\n\ntwo, again\n", ".claude/settings.json": `{"permissions": {"deny": ["Read(mine)"]}}` + "\n"})
	testrepo.Same(t, testrepo.Snapshot(t, want), repo, "after the update and the removal")
}

// The zip is what `loadout create shop --preset b2b-saas --pm bun` wrote in the first release.
func TestAReleasedProjectUpdatesToWhatCreateMakesToday(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader("testdata/format-1-b2b-saas.zip")
	testrepo.Must(t, err)
	defer archive.Close()
	dir := testrepo.Dir(t, nil)
	released, today := filepath.Join(dir, "released"), filepath.Join(dir, "shop")
	testrepo.Must(t, os.CopyFS(released, archive))
	mustRun(t, dir, "create shop --preset b2b-saas --pm bun --no-install --no-git")

	const agent, page, plans = ".claude/agents/pr-reviewer.md", "src/app/(auth)/sign-in/page.tsx", "src/lib/billing/plans.ts"
	testrepo.Write(t, released, map[string]string{page: testrepo.Read(t, released, page) + "// Ours.\n"})
	for _, repo := range []string{released, today} {
		testrepo.Write(t, repo, map[string]string{agent: strings.Replace(testrepo.Read(t, repo, agent), "name:", "# Ours.\nname:", 1)})
	}
	// An edited seed stays, and so do the plans, edited or not.
	testrepo.Write(t, today, map[string]string{page: testrepo.Read(t, released, page), plans: testrepo.Read(t, released, plans)})

	mustRun(t, released, "status")
	mustRun(t, released, "update --no-install")
	mustRun(t, released, "add example social-sign-in two-factor --no-install") // the preset has gained them, and update only offers them
	mustRun(t, released, "status --check")
	want, got := testrepo.Snapshot(t, today), testrepo.Snapshot(t, released)
	delete(want, "bun.lock") // a project that has no lockfile is not given one
	for _, tree := range []testrepo.Tree{want, got} {
		maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasPrefix(name, lock.Dir) })
		// An entry that has passed from one battery to another stays where it was.
		tree[".env.example"] = strings.Join(slices.Sorted(strings.Lines(tree[".env.example"])), "")
	}
	if diff := testrepo.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
