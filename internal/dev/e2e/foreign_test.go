//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

func TestAddPostHogToCreateNextApp(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, layout := range []string{"src-dir", "no-src-dir"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			const key = "phc_dummy"
			host, received := newCollector(t)
			a := createNextApp(t, layout).with("NEXT_PUBLIC_POSTHOG_KEY="+key, "NEXT_PUBLIC_POSTHOG_HOST="+host)
			addAndPaste(t, a.dir, "posthog")
			a.build(t)

			port := freePort(t)
			a.serve(t, port)
			newBrowser(t).open(fmt.Sprint("http://localhost:", port))
			if !eventually(func() bool {
				return strings.Contains(received.String(), `"event":"$pageview"`) && strings.Contains(received.String(), key)
			}) {
				t.Errorf("no page view arrived, only:\n%s", received)
			}
		})
	}
}

func TestAddSentryAndResendToCreateNextApp(t *testing.T) {
	slow(t)
	t.Parallel()
	a := createNextApp(t, "no-src-dir")
	addAndPaste(t, a.dir, "sentry", "resend")
	a.build(t)
}

// createNextApp makes the default app, less the fonts that a build would fetch from Google.
func createNextApp(t *testing.T, layout string) app {
	t.Helper()
	parent := testrepo.Dir(t, nil)
	cmd := command(t, parent, "create-next-app", "site", "--yes", "--"+layout,
		"--typescript", "--app", "--use-bun", "--skip-install", "--disable-git", "--no-agent-feedback")
	// It saves preferences, and with CI set it does not read them.
	cmd.Env = environ("HOME="+parent, "XDG_CONFIG_HOME="+parent, "CI=1")
	output(t, cmd)

	a, root := app{dir: filepath.Join(parent, "site"), manager: "bun"}, "app/layout.tsx"
	if layout == "src-dir" {
		root = "src/" + root
	}
	fonts := regexp.MustCompile(`import .* "next/font/google";\n|const geist\w+ = [^;]+;\n|\$\{geist\w+\.variable\} `)
	testrepo.Write(t, a.dir, map[string]string{root: fonts.ReplaceAllString(testrepo.Read(t, a.dir, root), "")})
	a.install(t)
	return a
}

// wire is what add tells the user to paste for one slot.
type wire struct{ File, Lines string }

// addAndPaste follows add's instructions. status must remind until that is done.
func addAndPaste(t *testing.T, dir string, batteries ...string) {
	t.Helper()
	var added struct{ Wires []wire }
	fromJSON(t, loadout(t, dir, append([]string{"add", "--json", "--yes"}, batteries...)...), &added)
	unwired := func() int {
		var status struct{ Unwired []wire }
		fromJSON(t, loadout(t, dir, "status", "--json"), &status)
		return len(status.Unwired)
	}
	if reminders := unwired(); reminders == 0 || reminders != len(added.Wires) {
		t.Fatalf("add printed %d wires, and status reminds of %d", len(added.Wires), reminders)
	}
	for _, w := range added.Wires {
		w.paste(t, dir)
	}
	if reminders := unwired(); reminders > 0 {
		t.Errorf("status still reminds of %d wires", reminders)
	}
}

// paste does as the lines say. What follows a comment "in place of X:" replaces
// X, and what precedes it goes on top. Without such a comment, all is appended.
func (w wire) paste(t *testing.T, dir string) {
	t.Helper()
	old, _ := os.ReadFile(filepath.Join(dir, w.File)) // it may be the user's to create
	text := string(old) + w.Lines
	instruction := regexp.MustCompile("(?is)^(.*)//[^\n]*in place of `?([^\n]+?)`?:\n(.*)$")
	if parts := instruction.FindStringSubmatch(w.Lines); parts != nil {
		imports, target, replacement := parts[1], parts[2], strings.TrimSuffix(strings.TrimSpace(parts[3]), ";")
		if strings.Count(string(old), target) != 1 {
			t.Fatalf("the lines are to replace %s, which is not in %s exactly once:\n%s", target, w.File, old)
		}
		text = imports + strings.Replace(string(old), target, replacement, 1)
	}
	testrepo.Write(t, dir, map[string]string{w.File: text})
}

// newCollector stands in for a vendor's ingestion host, and keeps what it is sent.
func newCollector(t *testing.T) (string, *transcript) {
	received := &transcript{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a broken request shows as a missing event
		if zipped, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
			body, _ = io.ReadAll(zipped)
		}
		_, _ = fmt.Fprintf(received, "%s %s %s\n", r.Method, r.URL, body)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		_, _ = io.WriteString(w, "{}")
	}))
	t.Cleanup(server.Close)
	return server.URL, received
}
