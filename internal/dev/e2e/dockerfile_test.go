//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// stage is one FROM of a Dockerfile, carried out without Docker. dir stands for its WORKDIR.
type stage struct {
	dir, workdir, user string
	env, cmd           []string
}

// buildImage carries out a project's Dockerfile with this machine's programs in place of the base
// images. It returns the last stage, having deleted the others so that nothing can lean on them.
func buildImage(t *testing.T, project string, env ...string) stage {
	t.Helper()
	var build, s stage
	context := buildContext(t, project)
	for line := range strings.Lines(testrepo.Read(t, project, "Dockerfile")) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case verb == "FROM":
			build, s = s, stage{dir: testrepo.Dir(t, nil)}
		case verb == "WORKDIR":
			s.workdir = rest
		case verb == "ENV":
			s.env = append(s.env, strings.Fields(rest)...)
		case verb == "USER":
			s.user = rest
		case verb == "CMD":
			fromJSON(t, rest, &s.cmd)
		case s.workdir == "": // it installs the package manager, which is on PATH here
		case verb == "RUN":
			if os.Geteuid() != 0 {
				rest, _, _ = strings.Cut(rest, " && chown")
			}
			cmd := command(t, s.dir, "sh", "-c", rest)
			cmd.Env = environ(slices.Concat(env, s.env)...)
			output(t, cmd)
		case verb == "COPY":
			paths := slices.DeleteFunc(strings.Fields(rest), func(word string) bool { return strings.HasPrefix(word, "--") })
			from := context
			if strings.Contains(rest, "--from=build") {
				from, paths[0] = build.dir, strings.TrimPrefix(paths[0], build.workdir+"/")
			}
			// Docker copies what a folder holds, where cp would copy the folder.
			sources := strings.Join(paths[:len(paths)-1], " ")
			run(t, from, "sh", "-ec", `for name in `+sources+`; do [ -d "$name" ] && name=$name/.; cp -a "$name" "$0"; done`,
				filepath.Join(s.dir, paths[len(paths)-1]))
		case !slices.Contains([]string{"", "#", "ARG", "EXPOSE", "HEALTHCHECK"}, verb):
			t.Fatalf("this test cannot carry out %s", line)
		}
	}
	testrepo.Must(t, os.RemoveAll(build.dir))
	if id, _, _ := strings.Cut(s.user, ":"); id == "" || id == "0" || id == "root" {
		t.Errorf("the image runs as %q", s.user)
	}
	return s
}

// buildContext copies what .dockerignore lets through. For the patterns that ours has, git reads it as Docker does.
func buildContext(t *testing.T, project string) string {
	t.Helper()
	dir := testrepo.Dir(t, nil)
	run(t, project, "sh", "-ec", `GIT_INDEX_FILE="$0.none" git ls-files -z --others --exclude-from=.dockerignore | tar -cf - --null -T - | tar -xf - -C "$0"`, dir)
	if found := run(t, dir, "find", ".", "-name", ".env*", "-o", "-name", ".data"); found != "" {
		t.Errorf("the build would see:\n%s", found)
	}
	return dir
}

// service is one of compose.yaml's, as Compose has resolved it.
type service struct {
	Command     []string
	Environment map[string]string
	Ports       []struct{ Published string }
	DependsOn   map[string]struct{ Condition string } `json:"depends_on"`
}

// composeServices has the real Compose check a project's file, with the settings in its .env.
func composeServices(t *testing.T, project string) map[string]service {
	t.Helper()
	compose := program(t, "Docker Compose 2 or later, or micromamba for \"make e2e-all\" to do so", "docker-compose")
	stdout, stderr := output(t, command(t, project, compose, "config", "--format=json"))
	noWarnings(t, "docker-compose config", stderr)
	var config struct{ Services map[string]service }
	fromJSON(t, stdout, &config)
	for name, s := range config.Services {
		if (len(s.Ports) > 0) != (name == "proxy") {
			t.Errorf("%s publishes %v", name, s.Ports)
		}
	}
	return config.Services
}
