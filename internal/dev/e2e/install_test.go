//go:build e2e

package e2e

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

const release = "0.7.3"

// newcomer has a home of their own, and no Loadout yet.
type newcomer struct {
	t    *testing.T
	home string
	env  []string
}

func arrive(t *testing.T, env ...string) newcomer {
	home := testrepo.Dir(t, nil)
	own := slices.DeleteFunc(environ(), func(entry string) bool {
		name := strings.ToUpper(entry)
		return strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "NPM_CONFIG_") || strings.HasPrefix(name, "BUN_") || strings.HasPrefix(name, "PNPM_")
	})
	return newcomer{t, home, slices.Concat(own, []string{"HOME=" + home, "TMPDIR=" + t.TempDir(),
		"PATH=" + filepath.Join(home, "bin") + ":" + machine.path, "npm_config_audit=false", "npm_config_update_notifier=false"}, env)}
}

func (u newcomer) command(name string, args ...string) *exec.Cmd {
	cmd := command(u.t, u.home, name, args...)
	cmd.Env = u.env
	return cmd
}

func (u newcomer) run(name string, args ...string) string {
	u.t.Helper()
	stdout, _ := output(u.t, u.command(name, args...))
	return stdout
}

// hasIndieSaaS checks the project in acme, and its guard by the hook command that it registers.
func (u newcomer) hasIndieSaaS(want testrepo.Tree) {
	u.t.Helper()
	repo := filepath.Join(u.home, "acme")
	if diff := testrepo.Diff(want, testrepo.Snapshot(u.t, repo)); diff != "" {
		u.t.Errorf("the project differs from that of the binary under test:\n%s", diff)
	}
	for line, denied := range map[string]bool{"ls": false, marker: true} {
		cmd := registeredHooks(u.t, repo)["PreToolUse"][0].command(u.t, repo)
		cmd.Env = append(slices.Clone(u.env), "CLAUDE_PROJECT_DIR="+repo)
		cmd.Stdin = strings.NewReader(toJSON(u.t, object{"hook_event_name": "PreToolUse", "cwd": repo,
			"agent_type": "pr-reviewer", "tool_name": "Bash", "tool_input": object{"command": line}}))
		if verdict, _ := output(u.t, cmd); strings.Contains(verdict, `"deny"`) != denied {
			u.t.Errorf("the guard on %q: %q", line, verdict)
		}
	}
}

// buildRelease tags a copy of this repository, and builds from a clone of that. It returns
// what `go install` and `make dist` made, once the source is gone.
func buildRelease(t *testing.T) (installed, dist string) {
	work, kept := testrepo.Dir(t, nil), testrepo.Dir(t, nil)
	origin, clone := filepath.Join(work, "origin"), filepath.Join(work, "clone")
	files := map[string]string{}
	for name := range strings.SplitSeq(run(t, machine.root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(filepath.Join(machine.root, name)); name != "" && !errors.Is(err, fs.ErrNotExist) {
			testrepo.Must(t, err)
			files[name] = string(data)
		}
	}
	testrepo.Write(t, origin, files)
	run(t, origin, "sh", "-c", "git init -q && git add -A && git commit -qm Release && git tag v"+release)
	run(t, work, "git", "clone", "-q", "file://"+origin, "clone")
	testrepo.Must(t, os.Mkdir(filepath.Join(clone, ".tools"), 0o755))
	for _, tool := range glob(t, machine.root, ".tools/goreleaser-*") {
		testrepo.Must(t, os.Symlink(tool, filepath.Join(clone, ".tools", filepath.Base(tool))))
	}
	for _, line := range [][]string{{"go", "install", "./cmd/loadout"}, {"make", "dist"}} {
		cmd := command(t, clone, line[0], line[1:]...)
		cmd.Env = append(os.Environ(), "GOBIN="+kept, "MAKEFLAGS=", "GOFLAGS=-buildvcs=auto")
		output(t, cmd)
	}
	dist = filepath.Join(kept, "dist")
	testrepo.Must(t, errors.Join(os.Rename(filepath.Join(clone, "dist"), dist), os.RemoveAll(work)))
	return filepath.Join(kept, "loadout"), dist
}

func TestInstalling(t *testing.T) {
	slow(t)
	t.Parallel()
	installed, dist := buildRelease(t)
	flags := []string{"--yes", "--no-install", "--no-git"}
	reference := func(manager string) testrepo.Tree {
		return testrepo.Snapshot(t, create(t, "--no-git", "--pm="+manager))
	}
	// The binary is deleted before the guard is tried, as a package runner's would be.
	createsWith := func(u newcomer, binary string) {
		if got := u.run(binary, "version"); got != "loadout "+release+"\n" {
			u.t.Errorf("the version is %q", got)
		}
		u.run(binary, append([]string{"create", "acme", "--pm=npm"}, flags...)...)
		testrepo.Must(u.t, os.Remove(binary))
		u.hasIndieSaaS(reference("npm"))
	}

	t.Run("go install", func(t *testing.T) { createsWith(arrive(t), installed) })
	t.Run("archive", func(t *testing.T) {
		u, archive := arrive(t), fmt.Sprintf("loadout_%s_%s_%s.tar.gz", release, runtime.GOOS, runtime.GOARCH)
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testrepo.Read(t, dist, archive))), archive); !strings.Contains(testrepo.Read(t, dist, "checksums.txt"), line) {
			t.Errorf("checksums.txt lacks %s", line)
		}
		u.run("tar", "-xzf", filepath.Join(dist, archive))
		createsWith(u, filepath.Join(u.home, "loadout"))
	})
	t.Run("every platform", func(t *testing.T) { hasEveryPlatform(t, dist) })

	address := registry(t, dist)
	published := []string{"npm_config_registry=" + address, "pnpm_config_registry=" + address, "BUN_CONFIG_REGISTRY=" + address, "npm_config_yes=true"}
	for manager, start := range map[string][]string{"npm": {"loadout@latest", "acme", "--"}, "bun": {"loadout", "acme"}, "pnpm": {"loadout", "acme"}} {
		t.Run(manager+" create", func(t *testing.T) {
			u := arrive(t, published...)
			u.run(manager, slices.Concat([]string{"create"}, start, flags)...)
			u.hasIndieSaaS(reference(manager))
		})
	}
	t.Run("launcher", func(t *testing.T) { launcherPassesThrough(t, dist) })
}

func hasEveryPlatform(t *testing.T, dist string) {
	var want []string
	for system, goos := range map[string]string{"linux": "linux", "darwin": "darwin", "win32": "windows"} {
		for cpu, goarch := range map[string]string{"x64": "amd64", "arm64": "arm64"} {
			name, dir := "create-loadout-"+system+"-"+cpu, t.TempDir()
			want = append(want, name)
			tarball := filepath.Join(dist, name+"-"+release+".tgz")
			if m := packedManifest(t, tarball); fmt.Sprint(m["os"], m["cpu"], m["scripts"]) != "["+system+"] ["+cpu+"] <nil>" {
				t.Errorf("the manifest of %s is %v", name, m)
			}
			run(t, dir, "tar", "-xzf", tarball)
			info := run(t, dir, "go", "version", "-m", glob(t, dir, "package/loadout*")[0])
			for _, setting := range []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0"} {
				if !strings.Contains(info, setting) {
					t.Errorf("%s was not built with %s", name, setting)
				}
			}
			glob(t, dist, fmt.Sprintf("loadout_%s_%s_%s.*", release, goos, goarch))
		}
	}
	optional, _ := packedManifest(t, filepath.Join(dist, "create-loadout-"+release+".tgz"))["optionalDependencies"].(object)
	sameSet(t, "optional dependencies", slices.Collect(maps.Keys(optional)), want)
}

func TestOnlyAPublishedBuildNamesAnInstallCommand(t *testing.T) {
	slow(t)
	t.Parallel()
	published := filepath.Join(testrepo.Dir(t, nil), "loadout")
	build := command(t, machine.root, "go", "build", "-trimpath", "-ldflags=-X loadout/internal/version.published=true", "-o", published, "./cmd/loadout")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	output(t, build)
	for binary, names := range map[string]bool{published: true, machine.loadout: false} {
		u := arrive(t)
		u.run(binary, "create", "acme", "--yes", "--no-install", "--no-git", "--preset=minimal")
		for _, file := range []string{"docs/onboard.md", ".claude/guard/README.md", ".claude/hooks/guard.sh"} {
			text := testrepo.Read(t, u.home, "acme/"+file)
			if strings.Contains(text, "npm install --global create-loadout") != names || strings.Contains(text, "whoever set up this repo") == names {
				t.Errorf("%s, from a build that is published (%v), has:\n%s", file, names, text)
			}
		}
	}
}
