//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/creack/pty"

	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
)

func TestAClosedPipeStopsNothing(t *testing.T) {
	t.Parallel()
	reader, closed, err := os.Pipe()
	testrepo.Must(t, err)
	testrepo.Must(t, reader.Close())
	dir := testrepo.Dir(t, nil)
	for _, line := range []string{"create shop --no-install", "-C shop remove sentry --no-install", "list --json"} {
		cmd := loadout(t, dir, strings.Fields(line)...)
		cmd.Stdout, cmd.Stderr = closed, closed
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	if state, err := lock.Read(os.DirFS(filepath.Join(dir, "shop"))); err != nil || state.Record("sentry") != nil || state.Record("core") == nil {
		t.Errorf("the project has %v (%v)", state.Names(), err)
	}
}

func TestOutputThatIsLostFailsTheCommand(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no device that is always full")
	}
	var stderr strings.Builder
	cmd := loadout(t, t.TempDir(), "list")
	cmd.Stdout, cmd.Stderr = full, &stderr
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("%v: %s", cmd.ProcessState, &stderr)
	}
}

func TestWithNoHomeNoGitAndNoNodeTheProjectIsKept(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	cmd := loadout(t, dir, "create", "shop")
	cmd.Env = []string{"PATH=" + t.TempDir()}
	out, _ := cmd.CombinedOutput()
	for _, want := range []string{"git is not installed", "put loadout on PATH", "Node.js", "To resume: cd shop && npm install"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("it did not say %q:\n%s", want, out)
		}
	}
	if cmd.ProcessState.ExitCode() != 1 || testrepo.Read(t, dir, "shop/package.json") == "" {
		t.Error(cmd.ProcessState)
	}
}

func TestAReadOnlyProjectCanBeLookedAtAndIsNotChanged(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, nil)
	testrepo.Must(t, loadout(t, dir, "create", "shop", "--no-install", "--no-git").Run())
	testrepo.Write(t, dir, map[string]string{"shop/.loadout/local/staging/0": "left by a run that was killed"})
	binary := filepath.Join(dir, "loadout")
	testrepo.Must(t, os.WriteFile(binary, []byte(testrepo.Read(t, "", loadout(t, dir).Path)), 0o755))
	chmod := func(mode string) { testrepo.Must(t, exec.Command("chmod", "-R", mode, filepath.Dir(dir)).Run()) }
	chmod("a+rX,a-w")
	defer chmod("u+w")
	before := testrepo.Snapshot(t, dir)
	for line, want := range map[string]string{"-C shop status": "Batteries", "-C shop doctor": "Always in context",
		"-C shop remove sentry": "Make the folder writable", "create other": "Make the folder writable"} {
		cmd := loadout(t, dir, strings.Fields(line)...)
		if cmd.Path = binary; os.Geteuid() == 0 { // root may write anywhere
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), want) || (err != nil) != strings.Contains(want, "writable") {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
	testrepo.Same(t, before, dir, "afterwards")
}

func TestListsFitANarrowTerminal(t *testing.T) {
	t.Parallel()
	const columns = 40
	for _, line := range []string{"list", "show indie-saas"} {
		cmd := loadout(t, t.TempDir(), strings.Fields(line)...)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 20, Cols: columns})
		testrepo.Must(t, err)
		screen, _ := io.ReadAll(terminal) // it ends with an error when the command does
		testrepo.Must(t, cmd.Wait())
		for row := range strings.Lines(string(screen)) {
			// A command is left whole, to be copied, and a single word cannot be broken.
			if row = strings.TrimRight(row, "\r\n"); utf8.RuneCountInString(row) > columns && !strings.Contains(row, "`loadout") && len(strings.Fields(row)) > 1 {
				t.Errorf("%s printed %q", line, row)
			}
		}
	}
}
