package templatetest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project/projecttest"
)

const formatterLists = ".claude/hooks/formatters/"

// edit writes a file, runs the formatting hook as the client would, and returns the file's text afterwards.
func edit(t *testing.T, dir, name, text string, env ...string) string {
	t.Helper()
	testrepo.Write(t, dir, map[string]string{name: text})
	payload, err := json.Marshal(map[string]any{"tool_input": map[string]string{"file_path": filepath.Join(dir, name), "content": text}})
	testrepo.Must(t, err)
	hook := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, ".claude/hooks/format.sh"))
	hook.Stdin, hook.Env = bytes.NewReader(payload), append(os.Environ(), env...)
	if output, err := hook.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("%s: the hook is not silent: %v %s", name, err, output)
	}
	return testrepo.Read(t, dir, name)
}

func writeProgram(t *testing.T, dir, name, script string) {
	testrepo.Write(t, dir, map[string]string{name: "#!/bin/sh\n" + script + "\n"})
	testrepo.Must(t, os.Chmod(filepath.Join(dir, name), 0o700))
}

func commitAll(t *testing.T, dir string) {
	for _, args := range []string{"init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -q -m Start"} {
		testrepo.Must(t, exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run())
	}
}

func TestTheFormattingHookChangesOnlyWhatItShould(t *testing.T) {
	t.Parallel()
	const messy, tidy = "package a\nvar  A=\"✔\"\n", "package a\n\nvar A = \"✔\"\n"
	dir := add(t, map[string]string{
		formatterLists + "team.txt": "files *.go !*_gen.go\r\nwhen other.mod,*.mod ^module\r\npipe missing-formatter,gofmt",
		"api/go.mod":                "module api\n", "api/tidy.go": tidy, "api/messy.go": messy, "docs/go.mod": "",
	}, "format-on-edit")
	commitAll(t, dir)
	for name, want := range map[string]string{
		"api/tidy.go": tidy, "api/new.go": tidy, "api/my [id]/$(x) *.go": tidy,
		"api/messy.go": messy, "api/a_gen.go": messy, "api/a.txt": messy, "docs/a.go": messy, "a.go": messy,
		"api/testdata/a.go": messy, "api/vendor/b/a.go": messy,
	} {
		if got := edit(t, dir, name, messy); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if got := edit(t, dir, "api/tidy.go", messy+"func {"); got != messy+"func {" {
		t.Errorf("a file that does not parse became %q", got)
	}
	outside := testrepo.Dir(t, map[string]string{"go.mod": "module outside\n"})
	testrepo.Must(t, os.Symlink(outside, filepath.Join(dir, "api/link")))
	if got := edit(t, dir, "api/link/a.go", messy); got != messy {
		t.Errorf("a file outside the repo became %q", got)
	}
}

func TestTheFormattingHookLosesNoText(t *testing.T) {
	t.Parallel()
	dir := add(t, map[string]string{formatterLists + "team.txt": "files *.txt\nwhen sign\npipe tools/format {}\n", "sign": ""}, "format-on-edit")
	for script, want := range map[string]string{
		"tr a-z A-Z":                      "EDITED\n",
		"echo half; exit 1":               "edited\n",
		"exit 0":                          "edited\n",
		`tr a-z A-Z; echo "saved" > "$1"`: "saved\n",
	} {
		writeProgram(t, dir, "tools/format", script)
		if got := edit(t, dir, "a.txt", "edited\n"); got != want {
			t.Errorf("with the formatter %q: got %q, want %q", script, got, want)
		}
	}
}

func TestTheFormattingHookHandsEachClientTheLintFindings(t *testing.T) {
	t.Parallel()
	dir := add(t, map[string]string{
		formatterLists + "team.txt": "files *.txt\nwhen sign\npipe tools/format\n\nfiles *.txt\nwhen sign\nlint tools/lint {}\n", "sign": "",
	}, "format-on-edit")
	writeProgram(t, dir, "tools/format", "tr a-z A-Z")
	writeProgram(t, dir, "tools/lint", `! grep -H BAD "$1"`)
	const patch = `"*** Begin Patch\n*** Add File: a.txt\n*** Update File: old.txt\n*** Move to: b c.txt\n*** Add File: good.txt\n*** End Patch"`
	const first, second = "./src/a.txt:\"BAD\" \\\n", "./src/b c.txt:BAD\n"
	for _, c := range []struct{ payload, field, want string }{
		{`"tool_input": {"file_path": "a.txt"}, "tool_response": {"filePath": "` + dir + `/src/a.txt"}`, "hookSpecificOutput", first},
		{`"tool_input": {"command": ` + patch + `}`, "hookSpecificOutput", first + second},
		{`"timestamp": "now", "tool_input": ` + patch, "additionalContext", first + second},
		{`"timestamp": "now", "tool_input": {"path": "b c.txt"}`, "additionalContext", second},
		{`"cursor_version": "3", "tool_input": {"file_path": "a.txt"}`, "additional_context", first},
	} {
		testrepo.Write(t, dir, map[string]string{"src/a.txt": "\"bad\"\t\\\n", "src/b c.txt": "bad\n", "src/good.txt": "good\n"})
		hook := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, ".claude/hooks/format.sh"))
		hook.Stdin = strings.NewReader(`{"hook_event_name": "PostToolUse", "cwd": "` + dir + `/src", ` + c.payload + "}")
		output, err := hook.Output()
		var reply map[string]any
		testrepo.Must(t, errors.Join(err, json.Unmarshal(output, &reply)))
		if got := fmt.Sprint(reply[c.field]); !strings.Contains(got, "does not.\n\n"+c.want) || strings.Count(got, "BAD") != strings.Count(c.want, "BAD") {
			t.Errorf("%s: got %s", c.payload, output)
		}
	}
}

// Each stand-in records how it was called, so this holds the lists to the formatter that a repo has chosen.
func TestEachLanguageCallsTheFormatterThatTheRepoUses(t *testing.T) {
	t.Parallel()
	dir := add(t, nil, "javascript", "python", "rust", "ruby", "php", "jvm", "dotnet", "elixir", "terraform")
	log := filepath.Join(dir, "calls")
	for _, program := range strings.Fields("node_modules/.bin/prettier node_modules/.bin/biome node_modules/.bin/oxfmt .venv/bin/black .venv/bin/ruff " +
		"vendor/bin/pint vendor/bin/php-cs-fixer vendor/bin/phpcbf path/rustfmt path/bundle path/google-java-format path/dotnet path/mix path/terraform") {
		writeProgram(t, dir, program, `case $1 in lint | check) exit ;; esac; echo "${0##*/} $*" >> "$CALLS"`)
	}
	for _, c := range []struct{ sign, text, file, want string }{
		{"package.json", `{"devDependencies": {"prettier": "3"}}`, "a.ts", "prettier --stdin-filepath ./src/a.ts"},
		{"package.json", `{"devDependencies": {"eslint-config-prettier": "9"}}`, "a.ts", ""},
		{"biome.jsonc", "{}", "a.tsx", "biome format --write ./src/a.tsx"},
		{".oxfmtrc.json", "{}", "a.js", "oxfmt ./src/a.js"},
		{"pyproject.toml", "[tool.ruff.lint]\n", "a.py", "ruff format"},
		{"pyproject.toml", "[tool.ruff]\n[dependency-groups]\ndev = [\"ruff\", \"black>=24\"]\n", "a.py", "black"},
		{"pyproject.toml", "[tool.isort]\nprofile = \"black\"\n", "a.py", ""},
		{"Cargo.toml", "[workspace.package]\nedition = \"2021\"\n", "a.rs", "rustfmt --edition 2021"},
		{".rubocop.yml", "", "a.rb", "bundle exec rubocop --fix-layout"},
		{".rubocop.yml", "", "schema.rb", ""},
		{"composer.json", `{"require-dev": {"laravel/pint": "^1"}}`, "a.php", "pint ./src/a.php"},
		{"pint.json", "{}", "a.blade.php", ""},
		{".php-cs-fixer.dist.php", "", "a.php", "php-cs-fixer fix"},
		{"phpcs.xml", "", "a.php", "phpcbf ./src/a.php"},
		{"build.gradle", "googleJavaFormat().aosp()\n", "A.java", "google-java-format --aosp"},
		{"pom.xml", "<project/>", "A.java", ""},
		{".github/workflows/ci.yml", "- run: dotnet format --verify-no-changes\n", "A.cs", "dotnet format whitespace"},
		{".editorconfig", "root = true\n", "A.cs", ""},
		{".formatter.exs", "[]", "a.ex", "mix format ./src/a.ex"},
		{"main.tf", "", "a.tfvars", "terraform fmt -"},
	} {
		testrepo.Must(t, os.RemoveAll(filepath.Join(dir, "project")))
		testrepo.Write(t, dir, map[string]string{"project/" + c.sign: c.text, "calls": ""})
		edit(t, dir, "project/src/"+c.file, "text\n", "CALLS="+log, "PATH="+filepath.Join(dir, "path")+string(os.PathListSeparator)+os.Getenv("PATH"))
		if got := testrepo.Read(t, dir, "calls"); !strings.HasPrefix(got, c.want) || strings.Count(got, "\n") != min(len(c.want), 1) {
			t.Errorf("%s beside %s with %q: got the calls %q, want %q", c.file, c.sign, c.text, got, c.want)
		}
	}
}

func TestOurNextAppKeepsItsOwnFormattingHookForJavaScript(t *testing.T) {
	t.Parallel()
	dir := projecttest.Create(t, "minimal", resolve.Recipe{With: []string{"javascript", "python"}, Manager: "npm"})
	lists, err := os.ReadDir(filepath.Join(dir, formatterLists))
	if testrepo.Must(t, err); len(lists) != 1 || lists[0].Name() != "python.txt" {
		t.Errorf("got the lists %v, want only Python's", lists)
	}
}
