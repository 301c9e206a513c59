//go:build unix

package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
)

const (
	enter = "\r"
	down  = "\x1b[B"
	ctrlC = "\x03"
)

func loadout(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "loadout", args...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "NO_COLOR=1"}
	return cmd
}

func TestTheInterviewMakesTheChoices(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	screen, exit := testrepo.Converse(t, loadout(t, dir, "create", "--no-git"),
		"(my-app) ", "Field Notes"+enter, "minimal - ", enter, "(y/N) ", "y"+enter, "daylight - ", enter,
		"core - ", "better-auth "+enter, "cannot drop better-auth", "", "core - ", "stripe "+enter,
		"gemini - ", " "+enter, "  eu", down+enter, "  npm", "npm"+down+enter, "(Y/n) ", enter)
	const command = "create field-notes --preset indie-saas --with codex --without better-auth,stripe --name 'Field Notes' --pm npm --set posthog.region=eu"
	if exit != 0 || !strings.Contains(screen, command) || !strings.Contains(screen, "ran npm run setup") || !strings.Contains(screen, "Start Codex") || strings.Contains(screen, "\x1b[3") {
		t.Fatalf("exit %d:\n%s", exit, screen)
	}
}

func TestTheInterviewOffersOnlyWhatCanBeChosen(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	flags := []string{"--no-git", "--no-install", "--name", "Shop", "--set", "posthog.region=eu", "--pm", "npm"}
	screen, exit := testrepo.Converse(t, loadout(t, dir, append([]string{"create", "a", "--preset", "indie-saas"}, flags...)...),
		"(y/N) ", "y"+enter, "daylight - ", enter, "core - ", "stripe supabase "+enter, "gemini - ", enter, "(Y/n) ", enter)
	if exit != 0 || strings.Contains(screen, "payments-base") || !strings.Contains(screen, "neon is left out") {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
	screen, _ = testrepo.Converse(t, loadout(t, dir, "create", "b", "--preset", "go-service", "--name", "Shop"), "(y/N) ", "y"+enter, "github-actions - ", ctrlC)
	if strings.Contains(screen, "postgres") || strings.Contains(screen, "nextjs") {
		t.Errorf("Next.js batteries are offered for Go:\n%s", screen)
	}
}

func TestAddSwapsARivalThatIsPicked(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	testrepo.Must(t, loadout(t, dir, "create", ".", "--preset", "minimal", "--pm", "npm", "--no-git", "--no-install").Run())
	screen, exit := testrepo.Converse(t, loadout(t, dir, "add", "--no-install"), "In place of daylight", "paper "+enter, "(Y/n) ", enter)
	if exit != 0 || testrepo.Read(t, dir, lock.RecordFile("paper")) == "" {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}

func TestAStackWithItsOwnInstallIsAskedForNoManager(t *testing.T) {
	t.Parallel()
	cmd := loadout(t, testrepo.Dir(t, nil), "create", "shop", "--preset", "go-service", "--no-git", "--no-install")
	screen, exit := testrepo.Converse(t, cmd, "(shop) ", enter, "(y/N) ", enter, "gemini - ", enter, "(Y/n) ", enter)
	if exit != 0 || strings.Contains(screen, "--pm") || !strings.Contains(screen, "go mod download") {
		t.Fatalf("exit %d:\n%s", exit, screen)
	}
}

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, pairs := range [][]string{{"(shop) ", ctrlC}, {"(shop) ", enter, "(y/N) ", enter, "gemini - ", enter, "(Y/n) ", ctrlC}, {"(shop) ", enter, "(y/N) ", enter, "gemini - ", enter, "(Y/n) ", "n" + enter}} {
		dir := testrepo.Dir(t, nil)
		if screen, exit := testrepo.Converse(t, loadout(t, dir, "create", "apps/shop", "--preset", "minimal", "--pm", "npm"), pairs...); exit != 130 {
			t.Errorf("exit %d:\n%s", exit, screen)
		}
		testrepo.Same(t, testrepo.Tree{}, dir, "after a cancel")
	}
}

func TestCtrlCDuringTheInstallKeepsTheProject(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	cmd := loadout(t, dir, "create", "shop", "--yes", "--pm", "npm")
	cmd.Env = append(cmd.Env, "HANG=install")
	screen, exit := testrepo.Converse(t, cmd, "ran npm install", ctrlC)
	if exit != 130 || !strings.Contains(screen, "To resume: cd shop && npm install") || testrepo.Read(t, dir, "shop/package.json") == "" {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}

// Otherwise both would run the setup, and the first commit would hold half of the add.
func TestAnAddWaitsUntilCreateHasInstalledAndCommitted(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	create := loadout(t, dir, "create", "shop", "--preset", "minimal", "--pm", "npm")
	create.Env = append(create.Env, "HANG=install")
	progress, err := create.StderrPipe()
	testrepo.Must(t, err)
	testrepo.Must(t, create.Start())
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if lines.Text() == "ran npm install" {
			break
		}
	}
	defer func() { _, _ = create.Process.Signal(os.Interrupt), create.Wait() }() // it ends as cancelled
	add := loadout(t, filepath.Join(dir, "shop"), "add", "sentry", "--yes", "--no-install")
	if screen, exit := testrepo.Converse(t, add, "Waiting for another Loadout run", ctrlC); exit != 130 {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}

func TestEachConflictIsSettledInTheTerminal(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"repo/": "", "kit/battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: A kit}", "kit/layer/a.md": "old\n", "kit/layer/b.md": "old\n"})
	repo := filepath.Join(dir, "repo")
	testrepo.Must(t, loadout(t, repo, "add", "../kit").Run())
	testrepo.Write(t, dir, map[string]string{"repo/a.md": "mine\n", "repo/b.md": "mine\n", "kit/layer/a.md": "new\n", "kit/layer/b.md": "new\n"})
	screen, exit := testrepo.Converse(t, loadout(t, repo, "update"), "markers - ", enter, "Conflict in b.md", "", "markers - ", down+enter, "(Y/n) ", enter)
	if got := testrepo.Read(t, repo, "a.md") + testrepo.Read(t, repo, "b.md"); exit != 0 || got != "mine\nnew\n" {
		t.Errorf("exit %d, files %q:\n%s", exit, got, screen)
	}
}

func TestWithoutATerminalNothingWaits(t *testing.T) {
	t.Parallel()
	silent, open, err := os.Pipe()
	testrepo.Must(t, err)
	defer open.Close()
	for _, args := range [][]string{{"create", "--no-git"}, {"add"}} {
		cmd := loadout(t, testrepo.Dir(t, nil), args...)
		cmd.Stdin = silent
		testrepo.Must(t, cmd.Run())
	}
}

// killAt runs a create and kills it as soon as a path appears. It reports whether the kill came in time.
func killAt(t *testing.T, parent, sign string) bool {
	cmd := loadout(t, parent, "create", "shop", "--pm", "npm", "--no-install", "--no-git")
	testrepo.Must(t, cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for len(done) == 0 {
		if _, err := os.Stat(filepath.Join(parent, sign)); err == nil {
			_ = cmd.Process.Kill() // it may have ended by now
			break
		}
	}
	_, killed := errors.AsType[*exec.ExitError](<-done)
	return killed
}

func TestAKilledCreateLeavesNoProjectOrAWholeOne(t *testing.T) {
	for sign, before := range map[string]map[string]string{
		".loadout-new/src":                     nil,
		"shop/" + lock.LocalDir + "/staging/9": {"shop/.gitignore": "mine\n"},
		"shop/.claude/settings.json":           {"shop/.gitignore": "mine\n", "shop/empty/": ""},
	} {
		clean, inTime := testrepo.Dir(t, before), false
		if killAt(t, clean, "never") {
			t.Fatal("the create failed")
		}
		whole := testrepo.Snapshot(t, filepath.Join(clean, "shop"))
		for try := 0; try < 50 && !inTime; try++ {
			parent := testrepo.Dir(t, before)
			inTime = killAt(t, parent, sign)
			if _, err := os.Stat(filepath.Join(parent, "shop")); before == nil && err == nil {
				testrepo.Same(t, whole, filepath.Join(parent, "shop"), "after the kill")
			}
			_ = loadout(t, parent, "create", "shop", "--pm", "npm", "--no-install", "--no-git").Run() // refused if the first had finished
			testrepo.Same(t, whole, filepath.Join(parent, "shop"), "after the next run")
			if entries, _ := os.ReadDir(parent); len(entries) != 1 {
				t.Fatalf("left behind: %v", entries)
			}
		}
		if !inTime {
			t.Errorf("no kill came while %s was there", sign)
		}
	}
}

func TestAPresetsOptionIsOfferedInAnyLetterCase(t *testing.T) {
	t.Parallel()
	const preset = "{format: 1, name: house, summary: Ours, extends: minimal, batteries: [posthog], set: {posthog.region: EU}}"
	dir := testrepo.Dir(t, map[string]string{"house.yaml": preset})
	cmd := loadout(t, dir, "create", "shop", "--preset", "house.yaml", "--name", "Shop", "--pm", "npm", "--no-git", "--no-install")
	screen, exit := testrepo.Converse(t, cmd, "(y/N) ", "y"+enter, "daylight - ", enter, "core - ", enter, "gemini - ", enter, "> eu", enter, "(Y/n) ", enter)
	if exit != 0 || !strings.Contains(screen, "--set posthog.region=eu") {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}

func TestInitLetsTheUserAdjustBatteriesAndCommands(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"go.mod": "module shop\n", "Dockerfile": ""})
	screen, exit := testrepo.Converse(t, loadout(t, dir, "init"), "docker - ", "docker "+enter,
		"build - ", down+down+down+enter, "(go test ./...) ", "go test -race ./..."+enter, "test - go test -race", enter, "(Y/n) ", enter)
	if _, err := os.Stat(filepath.Join(dir, lock.RecordFile("docker"))); exit != 0 || err == nil ||
		!strings.Contains(testrepo.Read(t, dir, "CLAUDE.md"), "Test: `go test -race ./...`") {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}
