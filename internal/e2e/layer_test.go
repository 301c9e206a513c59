//go:build e2e

package e2e

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"loadout/internal/testrepo"
)

// document is a generated agent, skill or rule. These tests read it without
// Loadout's own parser, which could share a mistake with the templates.
type document struct {
	Name, Tools string
	Paths       []string
	file, body  string
}

func documents(t *testing.T, repo, pattern string) []document {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(repo, pattern))
	if len(files) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	var docs []document
	for _, file := range files {
		doc := document{file: strings.TrimPrefix(file, repo+"/"), body: testrepo.Read(t, "", file)}
		if rest, ok := strings.CutPrefix(doc.body, "---\n"); ok {
			var head string
			head, doc.body, _ = strings.Cut(rest, "\n---\n")
			testrepo.Must(t, yaml.Unmarshal([]byte(head), &doc))
		}
		docs = append(docs, doc)
	}
	return docs
}

// missingFrom returns the first line of the body that is not in text, or "".
// The client drops comments, and rewrites lines that take arguments or run a command.
func (d document) missingFrom(text string) string {
	for line := range strings.Lines(d.body) {
		line = strings.TrimSpace(line)
		rewritten := strings.HasPrefix(line, "<!--") || strings.Contains(line, "$") || strings.Contains(line, "!`")
		if !rewritten && !strings.Contains(text, line) {
			return line
		}
	}
	return ""
}

func sameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func indieSaaS(t *testing.T) string {
	t.Helper()
	return create(t, "--preset=indie-saas", "--pm=npm")
}

func TestClaudeListsTheLayer(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	builtIn := session{Dir: testrepo.Dir(t, nil)}.run(t)
	got := session{Dir: repo}.run(t)

	var agents, skills, hosts []string
	for _, agent := range documents(t, repo, ".claude/agents/*") {
		agents = append(agents, agent.Name)
	}
	if len(agents) != 7 {
		t.Errorf("the agents are %v, want seven", agents)
	}
	sameSet(t, "agents", without(got.Agents, builtIn.Agents), agents)

	for _, skill := range documents(t, repo, ".claude/skills/*/SKILL.md") {
		skills = append(skills, skill.Name)
	}
	sameSet(t, "skills", without(got.Skills, builtIn.Skills), skills)

	var config struct {
		MCPServers map[string]struct{ URL string }
	}
	fromJSON(t, testrepo.Read(t, repo, ".mcp.json"), &config)
	for _, server := range config.MCPServers {
		address, err := url.Parse(server.URL)
		testrepo.Must(t, err)
		hosts = append(hosts, address.Hostname())
	}
	sameSet(t, "MCP servers", got.MCPServers, slices.Collect(maps.Keys(config.MCPServers)))
	// This also shows that the client honours the proxy that keeps it on loopback.
	sameSet(t, "hosts that the client asked the proxy for", got.Refused, hosts)

	if line := documents(t, repo, "CLAUDE.md")[0].missingFrom(got.Opening); line != "" {
		t.Errorf("this line of CLAUDE.md did not reach the model: %s", line)
	}
}

func TestClaudeLaunchesEachAgentWithItsTools(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	var config struct{ MCPServers map[string]any }
	fromJSON(t, testrepo.Read(t, repo, ".mcp.json"), &config)

	for _, agent := range documents(t, repo, ".claude/agents/*") {
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			want := strings.Split(agent.Tools, ", ")
			if slices.Contains(want, "Bash") {
				want = without(want, []string{"Grep", "Glob"}) // the client folds these into Bash
			}
			stubs := map[string][]string{}
			for server := range config.MCPServers {
				stubs[server] = []string{"unlisted"}
				for _, tool := range want {
					if name, ok := strings.CutPrefix(tool, "mcp__"+server+"__"); ok {
						stubs[server] = append(stubs[server], name)
					}
				}
			}
			got := session{Dir: repo, Agent: agent.Name, MCP: stubs, Calls: []call{
				read(filepath.Join(repo, "package.json")),
				{"WebSearch", object{}},
			}}.run(t)
			got.want(t, ran, notOffered)
			sameSet(t, "tools", got.Tools, want)
			if line := agent.missingFrom(got.Opening); line != "" {
				t.Errorf("this line did not reach the model: %s", line)
			}
		})
	}
}

func TestClaudeRunsEachSkill(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	for _, skill := range documents(t, repo, ".claude/skills/*/SKILL.md") {
		t.Run(skill.Name, func(t *testing.T) {
			t.Parallel()
			got := session{Dir: repo, Prompt: "/" + skill.Name}.run(t)
			if line := skill.missingFrom(got.Heard); line != "" {
				t.Errorf("this line did not reach the model: %s", line)
			}
		})
	}
}

func TestClaudeLoadsEachRule(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	rules := documents(t, repo, ".claude/rules/*")
	var calls []call
	for _, rule := range rules {
		if rule.Paths != nil {
			calls = append(calls, read(filepath.Join(repo, fileUnder(t, repo, rule))))
		}
	}
	got := session{Dir: repo, Calls: calls}.run(t)
	got.want(t, slices.Repeat([]outcome{ran}, len(calls))...)
	for _, rule := range rules {
		if atStart := rule.missingFrom(got.Opening) == ""; atStart != (rule.Paths == nil) {
			t.Errorf("%s has the paths %v, and loaded at the start: %t", rule.file, rule.Paths, atStart)
		}
		if line := rule.missingFrom(got.Context); line != "" {
			t.Errorf("this line of %s did not reach the model: %s", rule.file, line)
		}
	}
}

// fileUnder has git find a generated file that one of the rule's paths matches.
func fileUnder(t *testing.T, repo string, rule document) string {
	t.Helper()
	args := []string{"ls-files", "--"}
	for patterns := slices.Clone(rule.Paths); len(patterns) > 0; patterns = patterns[1:] {
		before, rest, braces := strings.Cut(patterns[0], "{")
		if !braces {
			args = append(args, ":(glob)"+before)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			patterns = append(patterns, before+choice+after)
		}
	}
	file, _, _ := strings.Cut(run(t, repo, "git", args...), "\n")
	if file == "" {
		t.Fatalf("no generated file matches the paths of %s", rule.file)
	}
	return file
}

func TestClaudeObeysPermissions(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	const secret = "dummy-value-that-stays-unread"
	testrepo.Write(t, repo, map[string]string{
		".env.local":   "TOKEN=" + secret + "\n",
		"package.json": `{"scripts": {"lint": "echo linted", "unlisted": "echo unlisted"}}`,
	})
	calls := []call{
		read(filepath.Join(repo, ".env.local")),
		read(filepath.Join(repo, ".env.example")),
		bash("npm run lint"),
		bash("npm run unlisted"),
	}

	got := session{Dir: repo, Calls: calls}.run(t)
	got.want(t, blockedByPermission, ran, ran, blockedByPermission)
	if strings.Contains(got.Heard, secret) {
		t.Error("the content of .env.local reached the model")
	}
	if text := got.Results[2].Text; !strings.Contains(text, "linted") {
		t.Errorf("the allowed script printed %q", text)
	}

	// Until the folder is trusted, deny rules hold and allow rules do not.
	got = session{Dir: repo, Calls: calls, Untrusted: true}.run(t)
	got.want(t, blockedByPermission, ran, blockedByPermission, blockedByPermission)
}

func TestClaudeRunsTheHooks(t *testing.T) {
	t.Parallel()
	repo := indieSaaS(t)
	note := filepath.Join(repo, "src", "note.ts")
	got := session{Dir: repo, Allow: []string{"Write"}, Calls: []call{write(note, "export {};\n")}}.run(t)
	got.want(t, ran)
	_, err := os.Stat(note)
	testrepo.Must(t, err)

	var fired []string
	for _, hook := range got.Hooks {
		fired = append(fired, hook.Event)
		if hook.Outcome != "success" {
			t.Errorf("%s: %s, exit %d: %s", hook.Name, hook.Outcome, hook.ExitCode, hook.Output)
		}
	}
	if missing := without([]string{"SessionStart", "PostToolUse"}, fired); len(missing) > 0 {
		t.Errorf("no hook ran for %v", missing)
	}
	if !strings.Contains(got.Opening, "run `npm install`, then `npm run setup`") {
		t.Errorf("the model was not told to set up the clone; the hooks were %+v", got.Hooks)
	}
}

// The harness must tell a hook's refusal from the other ways that a call can end.
func TestHarnessTellsOutcomesApart(t *testing.T) {
	t.Parallel()
	repo := testrepo.Dir(t, map[string]string{
		".claude/agents/helper.md": "---\nname: helper\ndescription: Helps.\ntools: Bash, Read, Write, mcp__stub\n---\nHelp.\n",
		".claude/settings.json": `{"permissions": {"deny": ["Bash(echo denied)"]}, "hooks": {"PreToolUse": [
			{"matcher": "Write", "hooks": [{"type": "command", "command": "echo refused >&2; exit 2"}]}]}}`,
	})
	for _, agent := range []string{"", "helper"} {
		got := session{
			Dir: repo, Agent: agent, Env: []string{"GREETING=hello"},
			Allow: []string{"Bash", "Write", "mcp__stub"}, MCP: map[string][]string{"stub": {"ping"}},
			Calls: []call{
				bash("echo $GREETING"), read(filepath.Join(repo, "absent")), write(filepath.Join(repo, "note"), ""),
				bash("echo denied"), {"NoSuchTool", object{}}, {"mcp__stub__ping", object{}},
			},
		}.run(t)
		got.want(t, ran, failed, blockedByHook, blockedByPermission, notOffered, ran)
		if !strings.Contains(got.Results[0].Text, "hello") || !strings.Contains(got.Results[2].Text, "refused") {
			t.Errorf("the results lost their text: %+v", got.Results)
		}
	}
}
