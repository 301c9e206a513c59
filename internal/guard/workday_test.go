package guard_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"loadout/internal/client/hook"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard"
)

// The archive has lines of "stop CALL" or "pass CALL", and then the files of a repo's default branch, of its feature branch, of
// uncommitted work and of the home folder. A call is a command, with ⏎ for a line break, or "@Tool [pattern] path".
// The lines are model-labelled, and they are data: they go to the guard, never to a shell.
func TestADaysWorkInManyEcosystems(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/workday.txtar")
	testrepo.Must(t, err)
	files := map[string]map[string]string{"main": {}, "branch": {}, "uncommitted": {}, "home": {}}
	for _, file := range archive.Files {
		place, name, _ := strings.Cut(file.Name, "/")
		files[place][name] = string(file.Data)
	}
	repo, home := added(t, files["main"], "guard"), filepath.ToSlash(testrepo.Dir(t, files["home"]))
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GITHUB_TOKEN", madeUpToken)
	const commit = "-c user.name=Dev -c user.email=dev@example.com commit -q -m Work"
	gitIn(t, repo, "init -q -b main", "add -A", commit, "checkout -q -b feature")
	testrepo.Write(t, repo, files["branch"])
	gitIn(t, repo, "add -A", commit)
	testrepo.Write(t, repo, files["uncommitted"])
	g := open(repo)
	for line := range strings.Lines(string(archive.Comment)) {
		want, typed, _ := strings.Cut(strings.TrimSpace(line), " ")
		call := bash(strings.ReplaceAll(typed, "⏎", "\n"))
		if words := strings.Fields(strings.ReplaceAll(typed, "~", home)); typed[0] == '@' {
			file := words[len(words)-1]
			call = tool(words[0][1:], map[string]any{"file_path": file, "path": file, "pattern": words[1], "content": "b", "new_string": "b"})
		}
		if v := g.Judge(t.Context(), call); (v.Decision == guard.Pass) != (want == "pass") {
			t.Errorf("%s: want %s, got %s %s: %s", typed, want, v.Decision, v.Rule, v.Shown())
		}
	}
}

func TestAnUntrackedFileIsDeletedUnaskedOnlyIfItIsFromThisSession(t *testing.T) {
	repo, home := workInProgress(t)
	t.Setenv("CLAUDE_PROJECT_DIR", repo)
	start := time.Now().Add(-time.Hour)
	testrepo.Write(t, home, map[string]string{"session.jsonl": `{"type":"user","timestamp":"` + start.UTC().Format(time.RFC3339Nano) + `"}`})
	testrepo.Write(t, repo, map[string]string{"probe.js": "a"})
	testrepo.Must(t, os.Chtimes(repo+"/notes.txt", start, start.Add(-time.Minute)))
	for _, c := range []struct {
		file, transcript string
		asks             bool
	}{{"probe.js", "session.jsonl", false}, {"notes.txt", "session.jsonl", true}, {"probe.js", "missing.jsonl", true}} {
		payload, err := json.Marshal(map[string]any{"cwd": repo, "transcript_path": home + "/" + c.transcript,
			"tool_name": "Bash", "tool_input": map[string]any{"command": "rm " + c.file}})
		testrepo.Must(t, err)
		var reply strings.Builder
		testrepo.Must(t, hook.Run(hook.Options{}, bytes.NewReader(payload), &reply))
		if strings.Contains(reply.String(), "discard-work") != c.asks {
			t.Errorf("%+v: got %q", c, reply.String())
		}
	}
}
