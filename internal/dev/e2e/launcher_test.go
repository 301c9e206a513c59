//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"loadout/internal/dev/testrepo"
)

// launcherPassesThrough installs the two tarballs as the docs say, with no registry.
func launcherPassesThrough(t *testing.T, dist string) {
	u := arrive(t)
	platform := "create-loadout-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	install := func(name string) {
		u.run("npm", "install", "--global", "--offline", "--prefix", u.home, filepath.Join(dist, name+"-"+release+".tgz"))
	}
	start := func(name string, args ...string) *exec.Cmd {
		cmd := u.command(filepath.Join(u.home, "bin", name), args...)
		cmd.SysProcAttr = nil // a terminal gives it a session of its own
		return cmd
	}

	install("create-loadout")
	if screen, exit := testrepo.Converse(t, start("loadout", "version")); exit != 1 || !strings.Contains(screen, platform) {
		t.Errorf("without the binary's package: exit %d, %s", exit, screen)
	}
	install(platform)
	for line, want := range map[string]int{"version": 0, "show no-such-thing": 1, "--no-such-flag": 2} {
		if screen, exit := testrepo.Converse(t, start("loadout", strings.Fields(line)...)); exit != want {
			t.Errorf("loadout %s: exit %d, want %d\n%s", line, exit, want, screen)
		}
	}

	if screen, exit := testrepo.Converse(t, start("create-loadout"), "(my-app) ", "\x03"); exit != 130 {
		t.Errorf("Ctrl-C at a question: exit %d\n%s", exit, screen)
	}
	screen, exit := testrepo.Converse(t, start("create-loadout", "--no-install", "--no-git", "--pm=npm"),
		"(my-app) ", "acme\r", "minimal - ", "\r", "(y/N) ", "\r", "gemini - ", "\r", "(Y/n) ", "\r")
	if exit != 0 {
		t.Fatalf("answering the questions: exit %d\n%s", exit, screen)
	}

	// From here on the install waits, and a hook that goes through Node.js fails.
	testrepo.Write(t, u.home, map[string]string{"bin/bun": "#!/bin/sh\necho installing >&2\nexec sleep 600\n"})
	testrepo.Must(t, os.Chmod(filepath.Join(u.home, "bin", "bun"), 0o755))
	if screen, exit := testrepo.Converse(t, start("create-loadout", "typed", "--yes", "--pm=bun"), "installing", "\x03"); exit != 130 || !strings.Contains(screen, "To resume") {
		t.Errorf("Ctrl-C during the install: exit %d\n%s", exit, screen)
	}
	cmd, log := start("create-loadout", "signalled", "--yes", "--pm=bun"), &transcript{}
	cmd.Stderr = log
	testrepo.Must(t, cmd.Start())
	eventually(func() bool { return strings.Contains(log.String(), "installing") })
	testrepo.Must(t, cmd.Process.Signal(syscall.SIGINT))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || !strings.Contains(log.String(), "To resume") {
		t.Errorf("a signal to the launcher alone: %v\n%s", cmd.ProcessState, log)
	}

	u.env = append(u.env, "NODE_OPTIONS=--no-such-option")
	u.hasIndieSaaS(testrepo.Snapshot(t, create(t, "--no-git", "--pm=npm")))
}
