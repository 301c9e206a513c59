//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"loadout/internal/dev/testrepo"
)

// app is a Next.js project and the package manager that runs it.
type app struct {
	dir, manager string
	env          []string
}

func (a app) with(env ...string) app {
	a.env = slices.Concat(a.env, env)
	return a
}

// install also runs on a clone, where it must agree with the committed lockfile.
func (a app) install(t *testing.T) {
	t.Helper()
	stdout, stderr := output(t, command(t, a.dir, a.manager, "install"))
	noWarnings(t, "install", stdout+stderr)
}

// offline prepares a script whose Node processes can reach loopback only. The
// test fails, when it ends, if one of them tried another host.
func (a app) offline(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	env, refused := loopbackOnly(t)
	t.Cleanup(func() {
		if hosts := refused(); len(hosts) > 0 {
			t.Errorf("%s tried to reach %v", name, hosts)
		}
	})
	line := []string{"run", name}
	if a.manager == "npm" {
		line = append(line, "--") // or it takes the script's flags for its own
	}
	cmd := command(t, a.dir, a.manager, append(line, args...)...)
	cmd.Env = environ(append(env, a.env...)...)
	return cmd
}

func loopbackOnly(t *testing.T) (env []string, refused func() []string) {
	t.Helper()
	preload, err := filepath.Abs("testdata/loopback-only.cjs")
	testrepo.Must(t, err)
	log, outside := filepath.Join(t.TempDir(), "refused"), newDeadEnd(t)
	env = append(outside.env(), "NODE_OPTIONS=--require "+strconv.Quote(preload), "REFUSED_HOSTS="+log)
	return env, func() []string {
		hosts, err := os.ReadFile(log)
		if !errors.Is(err, fs.ErrNotExist) {
			testrepo.Must(t, err)
		}
		return append(outside.hosts(), strings.Fields(string(hosts))...)
	}
}

// script runs one of the app's scripts, which must pass without a warning, and
// returns its output.
func (a app) script(t *testing.T, name string, args ...string) string {
	t.Helper()
	start := time.Now()
	stdout, stderr := output(t, a.offline(t, name, args...))
	t.Logf("%s run %s: %.0f s", a.manager, name, time.Since(start).Seconds())
	noWarnings(t, name, stdout+stderr)
	return stdout + stderr
}

func (a app) check(t *testing.T) {
	t.Helper()
	for _, name := range []string{"typecheck", "lint", "test"} {
		a.script(t, name)
	}
}

// build uses three workers. On two cores Next would use one, which hides any
// module that opens the embedded database when it is imported.
func (a app) build(t *testing.T) {
	t.Helper()
	if out := a.with("CIRCLE_NODE_TOTAL=4").script(t, "build"); !strings.Contains(out, "using 3 workers") {
		t.Errorf("the build did not use three workers:\n%s", out)
	}
}

func noWarnings(t *testing.T, step, out string) {
	t.Helper()
	warning := regexp.MustCompile(`(?i)(^|[^-\w])warn|\wWarning|⚠|deprecated|^stderr \|`)
	// drizzle-kit's dependencies, which a template cannot choose, and the title of a test that has passed.
	harmless := regexp.MustCompile(`deprecated.*@esbuild-kit/|^ {3,}✓ `)
	for line := range strings.Lines(out) {
		if warning.MatchString(line) && !harmless.MatchString(line) {
			t.Errorf("%s warned: %s\nin:\n%s", step, line, out)
			return
		}
	}
}

// serve starts the built app, and returns a function that kills it. Asked
// politely, Next would wait for as long as Chromium holds a spare connection.
func (a app) serve(t *testing.T, port int) (stop func()) {
	t.Helper()
	cmd := a.with(fmt.Sprint("PORT=", port)).offline(t, "start", "--hostname", "localhost")
	return daemon(t, cmd, syscall.SIGKILL, func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("localhost:", port))
		return err == nil && conn.Close() == nil
	})
}

// daemon starts a server and waits until it is ready. It stops with the test at
// the latest, and a failed test shows its output.
func daemon(t *testing.T, cmd *exec.Cmd, quit syscall.Signal, ready func() bool) (stop func()) {
	t.Helper()
	log := &transcript{}
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel, cmd.WaitDelay = nil, 0 // the limit on a command's time is not for a server, which a long test needs to its end
	testrepo.Must(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it ends by our signal, or the wait for ready reports it
		close(ended)
	}()
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, quit) // it may be gone already
		<-ended
	})
	t.Cleanup(func() {
		stop()
		if t.Failed() {
			t.Logf("%s:\n%s", cmd, log)
		}
	})
	starting, cancel := context.WithTimeout(machine.running, patience)
	defer cancel()
	for !ready() {
		select {
		case <-starting.Done():
			t.Fatalf("%s never became ready", cmd)
		case <-ended:
			t.Fatalf("%s ended before it was ready", cmd)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return stop
}

var portsTaken atomic.Int32

// freePort stays below the ports that the system hands out, since another test could be given one of those before a server starts.
func freePort(t *testing.T) int {
	t.Helper()
	for {
		port := 20000 + int(portsTaken.Add(1))
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			testrepo.Must(t, listener.Close())
			return port
		} else if !errors.Is(err, syscall.EADDRINUSE) {
			t.Fatal(err)
		}
	}
}

// Without this, "no request left loopback" could hold because nothing was watching.
func TestHarnessSeesNodeLeaveLoopback(t *testing.T) {
	t.Parallel()
	env, refused := loopbackOnly(t)
	// The name is not on the preload's list, but it still means this test's own listener.
	address := strings.Replace(newDeadEnd(t).url, "127.0.0.1", "elsewhere.localhost", 1)
	cmd := command(t, t.TempDir(), "node", "-e", `
		const url = process.argv[1];
		fetch(url).catch(() => require("node:https").get(url.replace("http", "https")).on("error", () => {}));`, address)
	cmd.Env = environ(append(env, "NODE_USE_ENV_PROXY=0")...)
	output(t, cmd)
	sameSet(t, "refused hosts", refused(), []string{"elsewhere.localhost", "elsewhere.localhost"})
}
