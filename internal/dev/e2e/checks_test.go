//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loadout/internal/dev/testrepo"
)

// The examples in testdata/checks are copied into an app. A comment on a line names what must be
// reported there, and every other line must pass:
//
//	<- SEC-6        by lint
//	<- test DB-7    by the tests in scripts/checks
//	<- fails DB-1   by those tests, with no line
func TestChecksReportTheBadExamplesAndNoOthers(t *testing.T) {
	t.Parallel()
	parent := testrepo.Dir(t, nil)
	loadout(t, parent, "create", "acme", "--yes", "--preset=b2b-saas", "--with=ai,storage,upstash,playwright,vercel", "--pm=bun")
	a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
	examples := readExamples(t)
	testrepo.Write(t, a.dir, examples)

	// Both fail, as they should. A crash shows as findings that are missing.
	lint, _ := a.offline(t, "lint", "--reporter=concise", "--max-diagnostics=none", "--formatter-enabled=false").CombinedOutput()
	tests, _ := a.with("NO_COLOR=1").offline(t, "test", "scripts/checks").CombinedOutput()
	got := findings(string(lint), string(tests))
	want := marked(examples)
	for _, finding := range want {
		if _, id, ok := strings.Cut(finding, " fails "); ok && strings.Contains(string(tests), id+": ") {
			continue
		}
		if !slices.Contains(got, finding) {
			t.Errorf("not reported: %s", finding)
		}
	}
	for _, finding := range got {
		if !slices.Contains(want, finding) {
			t.Errorf("reported, but not marked: %s", finding)
		}
	}
	if strings.Contains(string(lint), " errored: ") || t.Failed() {
		t.Errorf("lint said:\n%s\nthe tests said:\n%s", lint, tests)
	}
}

func readExamples(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("testdata/checks/*.txtar")
	testrepo.Must(t, err)
	if len(names) == 0 {
		t.Fatal("there are no examples")
	}
	files := map[string]string{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		testrepo.Must(t, err)
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
	}
	return files
}

// marked lists what the examples expect, each as "path:line [test|fails] id".
func marked(files map[string]string) (want []string) {
	marker := regexp.MustCompile(`<- ([\w, -]*\w)`)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for i, line := range strings.Split(files[name], "\n") {
			if match := marker.FindStringSubmatch(line); match != nil {
				for id := range strings.SplitSeq(match[1], ", ") {
					want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, id))
				}
			}
		}
	}
	return want
}

// findings leaves out Biome's other rules, which the examples are too short to satisfy.
func findings(lint, tests string) (got []string) {
	inLint := regexp.MustCompile(`(\S+:\d+):\d+: (?:\S+: ([A-Z][A-Z0-9]+-\d+): |lint/\w+/(noDangerouslySetInnerHtml))`)
	for _, match := range inLint.FindAllStringSubmatch(lint, -1) {
		got = append(got, match[1]+" "+match[2]+match[3])
	}
	inTests := regexp.MustCompile(`(?m)^(?:AssertionError: )?(\S+:\d+) ([A-Z][A-Z0-9]+-\d+): `)
	for _, match := range inTests.FindAllStringSubmatch(tests, -1) {
		got = append(got, match[1]+" test "+match[2])
	}
	return got
}
