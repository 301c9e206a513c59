//go:build bench && unix

package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"loadout/internal/dev/testrepo"
)

var managers = []string{"bun", "npm", "pnpm"}

// side is one way to a first page.
type side struct {
	name, create string
	web          string // the folder in which dev runs
	before       string // a shell command, off the record
	signsUp      bool
	stayUp       time.Duration // after the page has arrived
}

// sidesWith returns Loadout's side, then Better Fullstack's.
func sidesWith(manager string) []side {
	theirs := strings.NewReplacer("manager npm", "manager "+manager, "--no-install", "--install").Replace(strings.Join(betterFullstack("app"), " "))
	return []side{
		{name: "loadout", create: "loadout create app --no-git --pm " + manager, web: "app", before: "true", signsUp: true},
		{name: "better-fullstack", create: theirs, web: "app/apps/web", before: "true"},
	}
}

// BenchmarkFirstPage times what a user waits for: create with its install, then dev, until the home page has arrived.
// Our app must then take a sign-up at once. A first create, off the record, fills each side's caches.
func BenchmarkFirstPage(b *testing.B) {
	for _, manager := range managers {
		b.Run(manager, func(b *testing.B) {
			s := newBench(b)
			sides := sidesWith(manager)
			for _, side := range sides {
				s.create(side)
			}
			if manager == "bun" { // a user's first project also makes the empty database, which takes as long with any manager
				ours := sides[0]
				ours.name, ours.before = "loadout-first-project", `rm -rf "$XDG_CACHE_HOME/loadout/pglite"`
				sides = append(sides, ours)
			}
			s.inSeconds(func(record func(string, time.Duration)) {
				for _, side := range sides {
					creating := s.create(side)
					record(side.name+"-installed", creating)
					record(side.name+"-served", creating+s.serveFirstPage(side, manager))
				}
			})
		})
	}
}

// BenchmarkLaterStart times dev to the home page in a project where it has run before.
func BenchmarkLaterStart(b *testing.B) {
	for _, side := range sidesWith("bun") {
		b.Run(side.name, func(b *testing.B) {
			s := newBench(b)
			s.create(side)
			side.stayUp = 30 * time.Second // Next.js saves what it has compiled only once it is idle
			s.serveFirstPage(side, "bun")
			side.stayUp, side.signsUp = 0, false
			s.inSeconds(func(record func(string, time.Duration)) { record("served", s.serveFirstPage(side, "bun")) })
		})
	}
}

func (s bench) create(side side) time.Duration {
	s = s.withRegistry()
	s.do("", "sh", "-c", side.before+" && rm -rf app && sync")
	elapsed, _, _ := s.run(runner{args: strings.Fields(side.create)})
	return elapsed
}

// withRegistry gives the package managers their settings and caches. No package's install script runs.
func (s bench) withRegistry() bench {
	s.env = append(os.Environ(), "CI=1", "DO_NOT_TRACK=1", "NEXT_TELEMETRY_DISABLED=1", "BFS_SKIP_BUILDER_PROMPT=1",
		"XDG_CACHE_HOME="+filepath.Join(s.dir, "home"), "npm_config_ignore_scripts=true", "npm_config_audit=false", "npm_config_fund=false")
	return s
}

// serveFirstPage runs dev without the network, so a page that asks for a web font gets its fallback.
func (s bench) serveFirstPage(side side, manager string) time.Duration {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testrepo.Must(s, err)
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	testrepo.Must(s, listener.Close())
	args := []string{"run", "dev", "--hostname", host, "--port", port}
	if manager == "npm" { // or it takes the script's flags for its own
		args = slices.Insert(args, 2, "--")
	}
	cmd := exec.Command(manager, args...)
	cmd.Dir, cmd.Env = filepath.Join(s.dir, side.web), append(slices.Clone(s.env), "NO_PROXY=127.0.0.1,localhost")
	// Otherwise pnpm refuses to run Better Fullstack's app, whose overrides are where pnpm no longer reads them.
	cmd.Env = append(cmd.Env, "pnpm_config_verify_deps_before_run=false")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	running, ended := context.WithTimeout(s.Context(), 3*time.Minute)
	defer ended()
	start, gone := time.Now(), make(chan struct{})
	testrepo.Must(s, cmd.Start())
	go func() {
		_ = cmd.Wait() // it ends by being killed
		ended()
		close(gone)
	}()
	err = awaitPage(running, "http://"+listener.Addr().String())
	elapsed := time.Since(start)
	if err == nil && side.signsUp {
		err = signUp(running, "http://"+listener.Addr().String(), "http://localhost:"+port)
	}
	time.Sleep(side.stayUp)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may be gone already
	if <-gone; err != nil {
		s.Fatalf("%s: %v\n%s", side.name, err, &out)
	}
	return elapsed
}

// awaitPage asks until a server answers, and reads the whole page, since its headers may come early.
func awaitPage(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	for err != nil && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
		response, err = http.DefaultClient.Do(request)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func signUp(ctx context.Context, url, origin string) error {
	const form = `{"name": "Test", "email": "test@example.com", "password": "correct horse battery"}`
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/api/auth/sign-up/email", strings.NewReader(form))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Origin", origin)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("sign-up answered %s: %s", response.Status, body)
	}
	return nil
}
