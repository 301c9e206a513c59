package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"loadout/internal/dev/testrepo"
	"loadout/internal/host"
	"loadout/internal/text"
)

func TestMain(m *testing.M) {
	commands := map[string]func(){"loadout": main}
	for _, name := range host.OfferedManagers() {
		commands[name] = func() { fakeManager(host.Manager(name)) }
	}
	testscript.Main(m, commands)
}

// fakeManager stands in for a package manager: it echoes its call, writes what
// the real one would, and fails or waits where $FAIL or $HANG names the subcommand.
// An install copies the lockfile that it was given to $OFFERED, and `config` prints the file $NPM_SETTINGS.
func fakeManager(m host.Manager) {
	if os.Args[1] == "config" {
		settings, _ := os.ReadFile(os.Getenv("NPM_SETTINGS")) // most tests have none
		fmt.Println(string(settings))
		return
	}
	fmt.Println("ran", m, strings.Join(os.Args[1:], " "))
	if offered, err := os.ReadFile(m.Lockfiles()[0]); err == nil && os.Args[1] == "install" && os.Getenv("OFFERED") != "" {
		_ = os.WriteFile(os.Getenv("OFFERED"), offered, 0o644)
	}
	switch os.Args[1] {
	case os.Getenv("FAIL"):
		os.Exit(1)
	case os.Getenv("HANG"):
		time.Sleep(time.Minute)
	case "install":
		_ = os.WriteFile(m.Lockfiles()[0], nil, 0o644)
		_ = os.MkdirAll("node_modules/x", 0o755)
	case "run":
		_ = os.WriteFile(".env.local", []byte("SECRET=1\n"), 0o600)
		_ = os.MkdirAll("drizzle", 0o755)
		_ = os.WriteFile("drizzle/0000_start.sql", nil, 0o644)
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Values["snapshots"] = map[string]testrepo.Tree{}
			if err := os.MkdirAll(env.Getenv("HOME"), 0o755); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte("[user]\nname = Test\nemail = test@example.com\n"), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "snapshot": snapshot(t), "unchanged": unchanged(t),
			"replace": replace, "append": appendLine, "resave": resave, "json": jsonValue,
		},
	})
}

// exits CODE COMMAND... runs a command that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		code = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if code != args[0] {
		ts.Fatalf("exit code %s, want %s", code, args[0])
	}
}

func snapshots(ts *testscript.TestScript) map[string]testrepo.Tree {
	all, _ := ts.Value("snapshots").(map[string]testrepo.Tree)
	return all
}

// snapshot NAME DIR remembers every byte, mode and link in DIR.
func snapshot(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		snapshots(ts)[args[0]] = testrepo.Snapshot(t, ts.MkAbs(args[1]))
	}
}

// unchanged NAME DIR compares DIR with a snapshot.
func unchanged(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if diff := testrepo.Diff(snapshots(ts)[args[0]], testrepo.Snapshot(t, ts.MkAbs(args[1]))); (diff != "") != negated {
			ts.Fatalf("compared with %s:\n%s", args[0], diff)
		}
	}
}

func unescape(s string) string { return strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(s) }

// replace FILE OLD NEW edits a file, which must hold OLD.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, old, unescape(args[2]), 1)), 0o644))
}

// append FILE LINE adds a line to a file, which it makes if need be.
func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	old, _ := os.ReadFile(ts.MkAbs(args[0]))
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(old, unescape(args[1])+"\n"...), 0o644))
}

// resave crlf|bom|no-final-newline PATH saves a file, or all the text in a folder, another way.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.Contains(filepath.ToSlash(name), "/.git/") {
			return err
		}
		data := []byte(ts.ReadFile(name))
		style, clean := text.StyleOf(data), text.Clean(data)
		switch args[0] {
		case "crlf":
			style.EOL = "\r\n"
		case "bom":
			style.BOM = text.BOM
		default:
			clean = clean[:len(clean)-1]
		}
		return os.WriteFile(name, style.Apply(clean), 0o644)
	}))
}

// json FILE KEY.KEY VALUE checks one value in a JSON file, or in stdout.
func jsonValue(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal(text.Clean([]byte(ts.ReadFile(args[0]))), &value))
	for key := range strings.SplitSeq(args[1], ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			value = nil
			if i, err := strconv.Atoi(key); err == nil && i < len(container) {
				value = container[i]
			}
		}
	}
	if got := fmt.Sprint(value); (got == args[2]) == negated {
		ts.Fatalf("%s is %s", args[1], got)
	}
}
