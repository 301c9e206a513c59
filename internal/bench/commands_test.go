//go:build bench && unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/testrepo"
)

func create(dir string, flags ...string) []string {
	return append([]string{"loadout", "create", dir, "--pm", "npm", "--no-install", "--no-git"}, flags...)
}

func betterFullstack(dir string) []string {
	return strings.Fields("create-better-fullstack create " + dir + " --template saas --db-setup neon --manual-db " +
		"--ai-docs claude-md agents-md --package-manager npm --no-git --no-install --disable-analytics")
}

func BenchmarkCreate(b *testing.B) {
	s := newBench(b)
	s.do("", create("result")...)
	s.race(
		runner{name: "loadout", args: create("ours"), reset: s.clear("ours")},
		runner{name: "cp", args: []string{"cp", "-r", "result", "copy"}, reset: s.clear("copy")},
		runner{name: "better-fullstack", args: betterFullstack("theirs"), reset: s.clear("theirs"), slow: true},
		runner{name: "create-next-app", reset: s.clear("next"), slow: true,
			args: strings.Fields("create-next-app next --yes --skip-install --disable-git --use-npm --no-agent-feedback")},
	)
}

// adding returns the side that adds PostHog to a project in a git repo, which also holds so many other files.
func (s bench) adding(name string, files int) runner {
	s.do("", create(name, "--without", "posthog")...)
	for folder := range files / 100 {
		contents := map[string]string{}
		for file := range 100 {
			contents[fmt.Sprintf("src/more/%d/%d.ts", folder, file)] = ""
		}
		testrepo.Write(s, filepath.Join(s.dir, name), contents)
	}
	add := []string{"loadout", "add", "posthog", "--no-install"}
	s.do(name, "sh", "-c", "git init -q && git add . && sync")
	s.do(name, add...)
	return runner{name: name, dir: name, args: add, reset: func() { s.do(name, "loadout", "remove", "posthog", "--no-install") }}
}

func BenchmarkAdd(b *testing.B) {
	s := newBench(b)
	s.do("", betterFullstack("pristine")...)
	s.race(s.adding("loadout", 0), s.adding("100000-files", 100000),
		runner{name: "better-fullstack", dir: "theirs", args: strings.Fields("create-better-fullstack add --analytics posthog"), slow: true,
			reset: func() { s.do("", "sh", "-c", "rm -rf theirs && cp -r pristine theirs && sync") }})
}

func BenchmarkOtherCommands(b *testing.B) {
	s := newBench(b)
	s.do("", create("shop")...)
	s.do("shop", "git", "init", "-q")
	in := func(name string, args ...string) runner {
		return runner{name: name, dir: "shop", args: append([]string{"loadout"}, args...)}
	}
	remove := in("remove", "remove", "posthog", "--no-install")
	remove.reset = func() { s.do("shop", "loadout", "add", "posthog", "--no-install") }
	s.race(runner{name: "create", args: create("ours"), reset: s.clear("ours")}, remove, in("update", "update"), in("status", "status"),
		in("list", "list"), in("show", "show", "indie-saas"), in("completion", "__complete", "add", ""))
}

// BenchmarkGuard times one call through the command that settings.json registers, as the client starts it.
func BenchmarkGuard(b *testing.B) {
	s := newBench(b)
	s.do("", create("shop")...)
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	testrepo.Must(b, json.Unmarshal([]byte(testrepo.Read(b, s.dir, "shop/.claude/settings.json")), &settings))
	sides := func(line string) []runner {
		payload, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": s.dir + "/shop",
			"tool_name": "Bash", "tool_input": map[string]string{"command": line}})
		return []runner{
			{name: "loadout", dir: "shop", args: []string{"sh", "-c", settings.Hooks.PreToolUse[0].Hooks[0].Command}, stdin: string(payload)},
			{name: "cc-safety-net", dir: "shop", args: []string{"sh", "-c", "cc-safety-net hook --coding-cli"}, stdin: string(payload)},
		}
	}
	for _, side := range sides("git reset --hard") {
		if _, _, answer := s.run(side); !strings.Contains(answer, "permissionDecision") {
			b.Fatalf("%s is not at work: it answered %q", side.name, answer)
		}
	}
	s.race(sides("git diff --stat | head -20 && npm run lint")...)
}

// copies writes a git source with so many copies of each built-in battery, and a battery of plain Markdown.
func (s bench) copies(name string, n int) string {
	dir := filepath.Join(s.dir, name)
	testrepo.Write(s, dir, map[string]string{"kit/battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: A kit}", "kit/layer/docs/kit.md": "Kit.\n"})
	batteries, _ := filepath.Glob("../../templates/*/battery.yaml")
	for i := range n {
		for _, manifest := range batteries {
			original := filepath.Base(filepath.Dir(manifest))
			renamed := fmt.Sprint(original, "-", i)
			testrepo.Must(s, os.CopyFS(filepath.Join(dir, renamed), os.DirFS(filepath.Dir(manifest))))
			testrepo.Write(s, dir, map[string]string{renamed + "/battery.yaml": strings.Replace(testrepo.Read(s, "", manifest), "name: "+original, "name: "+renamed, 1),
				renamed + "/layer/unused.md.tmpl": `{{fail "a battery that is not in use was rendered"}}`})
		}
	}
	s.do(name, "sh", "-c", "git init -q && git add . && git -c user.name=Bench -c user.email=bench@example.com commit -qm Start")
	return dir
}

// BenchmarkSource sets a source the size of the built-in catalog against one ten times that.
func BenchmarkSource(b *testing.B) {
	for about, side := range map[string]func(s bench, dir string) runner{
		"first-fetch": func(s bench, dir string) runner {
			return runner{args: create("shop", "--with", "file://"+dir+"//kit"), slow: true, reset: func() { s.clear("shop")(); s.clear("home/.cache/loadout/sources")() }}
		},
		"update-from": func(s bench, dir string) runner {
			s.do("", create(dir+"-shop", "--with", dir+"/kit")...)
			return runner{dir: filepath.Base(dir) + "-shop", args: []string{"loadout", "update", "--from", dir}}
		},
	} {
		b.Run(about, func(b *testing.B) {
			s := newBench(b)
			once, tenfold := side(s, s.copies("once", 1)), side(s, s.copies("tenfold", 10))
			once.name, tenfold.name = "once", "tenfold"
			s.race(once, tenfold)
		})
	}
}
