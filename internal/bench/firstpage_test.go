//go:build bench && unix

package bench

import (
	"fmt"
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

	"loadout/internal/testrepo"
)

// BenchmarkFirstPage times what a user waits for: create with its install, then dev, until the home page has arrived.
// A first round, off the record, fills the package manager's cache.
func BenchmarkFirstPage(b *testing.B) {
	const rounds = 3
	for _, manager := range []string{"bun", "npm"} {
		b.Run(manager, func(b *testing.B) {
			s := newBench(b)
			theirs := strings.NewReplacer("manager npm", "manager "+manager, "--no-install", "--install").Replace(strings.Join(betterFullstack("app"), " "))
			sides := []struct{ name, line, web string }{
				{"loadout", "loadout create app --no-git --pm " + manager, "app"}, {"better-fullstack", theirs, "app/apps/web"}}
			created, served := map[string][]time.Duration{}, map[string][]time.Duration{}
			for b.Loop() {
				for round := range rounds + 1 {
					for _, side := range sides {
						s.do("", "sh", "-c", "rm -rf app && sync")
						creating, _, _ := s.withRegistry().run(runner{args: strings.Fields(side.line)})
						if serving := s.serveFirstPage(side.web, manager); round > 0 {
							created[side.name], served[side.name] = append(created[side.name], creating), append(served[side.name], creating+serving)
						}
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for _, side := range sides {
				b.ReportMetric(median(created[side.name])/1000, side.name+"-installed-s")
				b.ReportMetric(median(served[side.name])/1000, side.name+"-served-s")
			}
		})
	}
}

// withRegistry gives the package managers their settings and caches. No package's install script runs.
func (s bench) withRegistry() bench {
	s.env = append(os.Environ(), "CI=1", "DO_NOT_TRACK=1", "BFS_SKIP_BUILDER_PROMPT=1", "XDG_CACHE_HOME="+filepath.Join(s.dir, "home"),
		"npm_config_ignore_scripts=true", "npm_config_audit=false", "npm_config_fund=false")
	return s
}

func (s bench) serveFirstPage(dir, manager string) time.Duration {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testrepo.Must(s, err)
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	testrepo.Must(s, listener.Close())
	cmd := exec.Command(manager, "run", "dev", "--", "--hostname", host, "--port", port)
	cmd.Dir, cmd.Env = filepath.Join(s.dir, dir), append(slices.Clone(s.env), "NO_PROXY=127.0.0.1,localhost")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	start := time.Now()
	testrepo.Must(s, cmd.Start())
	defer func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may be gone already
		_ = cmd.Wait()
	}()
	for ; time.Since(start) < 3*time.Minute; time.Sleep(20 * time.Millisecond) {
		if response, err := http.Get(fmt.Sprintf("http://%s:%s/", host, port)); err == nil {
			if response.Body.Close(); response.StatusCode != http.StatusOK {
				s.Fatalf("%s answered %s", dir, response.Status)
			}
			return time.Since(start)
		}
	}
	s.Fatalf("%s served no page", dir)
	return 0
}
