package templatetest

import (
	"regexp"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// Vercel deploys with the newest Node.js that the range in engines allows.
func TestTheNewestNodeAllowedIsTheOneThatCITests(t *testing.T) {
	find := func(file, pattern string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(testrepo.Read(t, templatesDir, file))
		if match == nil {
			t.Fatalf("%s has nothing like %s", file, pattern)
		}
		return match[1]
	}
	allowed := find("nextjs/app/package.json.tmpl", `"node": "(.+)"`)
	tested := find("github-actions/app/dot_github/workflows/ci.yml.tmpl", `node-version: (\d+)`)
	if image := find("docker/app/Dockerfile.tmpl", `FROM node:(\d+)`); image != tested {
		t.Errorf("the image has Node.js %s, and CI tests %s", image, tested)
	}
	ranges := strings.Split(allowed, " || ")
	if !strings.HasPrefix(ranges[len(ranges)-1], "^"+tested+".") {
		t.Errorf("engines allows %s, which does not end at %s, the version that CI tests", allowed, tested)
	}
}
