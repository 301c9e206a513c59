//go:build bench && unix

// Package bench times whole processes side by side: Loadout against its peers,
// taking turns so that both meet the same load. `make bench` runs it.
package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"loadout/internal/dev/testrepo"
)

// bench is a scratch folder, a built binary and an environment without telemetry or network.
type bench struct {
	*testing.B
	dir, root string
	env       []string
}

func newBench(b *testing.B) bench {
	dir := testrepo.Dir(b, map[string]string{"home/": ""})
	root, err := filepath.Abs("../../..")
	testrepo.Must(b, err)
	s := bench{B: b, dir: dir, root: root}
	path := []string{filepath.Dir(s.build(root, "loadout")), root + "/.tools/peers/node_modules/.bin", root + "/.tools/node_modules/.bin", os.Getenv("PATH")}
	const nowhere = "http://127.0.0.1:1"
	s.env = []string{"HOME=" + dir + "/home", "PATH=" + strings.Join(path, ":"), "CI=1", "DO_NOT_TRACK=1", "NEXT_TELEMETRY_DISABLED=1",
		"BFS_SKIP_BUILDER_PROMPT=1", "HTTPS_PROXY=" + nowhere, "HTTP_PROXY=" + nowhere, "NODE_USE_ENV_PROXY=1", "npm_config_offline=true"}
	b.Setenv("PATH", strings.Join(path, ":"))
	return s
}

// build compiles a module's binary as `make build` does, and returns its path.
func (s bench) build(module, name string) string {
	binary := filepath.Join(s.dir, "bin", name)
	cmd := exec.CommandContext(s.Context(), "go", "build", "-trimpath", "-o", binary, "./cmd/loadout")
	cmd.Dir, cmd.Env = module, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// in returns the same bench for a sub-benchmark.
func (s bench) in(b *testing.B) bench {
	s.B = b
	return s
}

// runner is one side of a race.
type runner struct {
	name  string
	dir   string // from the scratch folder
	args  []string
	stdin string
	// call is timed in place of a process, for a side that is a server.
	call func()
	// reset runs before each round, off the clock.
	reset func()
	// slow is for a side that takes so long that a few rounds are enough.
	slow bool
}

// run runs a command that must succeed, and returns its time, its peak memory and its output.
func (s bench) run(r runner) (elapsed time.Duration, mebibytes float64, output string) {
	s.Helper()
	if r.call != nil {
		start := time.Now()
		r.call()
		return time.Since(start), 0, ""
	}
	cmd := exec.CommandContext(s.Context(), r.args[0], r.args[1:]...)
	var out strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(s.dir, r.dir), &out, &out
	if cmd.Env = append(slices.Clone(s.env), "CLAUDE_PROJECT_DIR="+cmd.Dir); r.stdin != "" {
		cmd.Stdin = strings.NewReader(r.stdin)
	}
	start := time.Now()
	err := cmd.Run()
	if elapsed = time.Since(start); err != nil {
		s.Fatalf("%v: %v\n%s", r.args, err, &out)
	}
	// On Linux this is never less than the benchmark's own size, so it is an upper bound.
	if mebibytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024; runtime.GOOS == "darwin" {
		mebibytes /= 1024
	}
	return elapsed, mebibytes, out.String()
}

// do runs a command for its effect.
func (s bench) do(dir string, args ...string) string {
	s.Helper()
	_, _, output := s.run(runner{dir: dir, args: args})
	return output
}

func (s bench) clear(name string) func() {
	return func() { testrepo.Must(s, os.RemoveAll(filepath.Join(s.dir, name))) }
}

// race reports each side's median time and peak memory, and how many times the first side's time each other takes.
func (s bench) race(runners ...runner) {
	const rounds, slowEvery = 49, 7
	times, peaks := make([][]time.Duration, len(runners)), make([]float64, len(runners))
	for s.Loop() {
		for round := range rounds {
			for i, r := range runners {
				if r.slow && round%slowEvery != 0 {
					continue
				}
				if r.reset != nil {
					r.reset()
				}
				elapsed, peak, _ := s.run(r)
				times[i], peaks[i] = append(times[i], elapsed), max(peaks[i], peak)
			}
		}
	}
	s.ReportMetric(0, "ns/op")
	for i, r := range runners {
		s.ReportMetric(median(times[i]), r.name+"-ms")
		if s.ReportMetric(peaks[i], r.name+"-MiB"); i > 0 {
			s.ReportMetric(median(times[i])/median(times[0]), r.name+"/"+runners[0].name)
		}
	}
}

// inSeconds is for jobs too long to race. It reports the median of each time that three rounds record.
func (s bench) inSeconds(round func(record func(name string, elapsed time.Duration))) {
	times := map[string][]time.Duration{}
	for s.Loop() {
		for range 3 {
			round(func(name string, elapsed time.Duration) { times[name] = append(times[name], elapsed) })
		}
	}
	s.ReportMetric(0, "ns/op")
	for name, each := range times {
		s.ReportMetric(median(each)/1000, name+"-s")
	}
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
