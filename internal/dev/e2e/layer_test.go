//go:build e2e

package e2e

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gopkg.in/yaml.v3"

	"loadout/internal/dev/testrepo"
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

// eachLayer runs a test on each preset, and then on projects with the batteries that no preset has.
// isNew tells whether a file is met for the first time: by its path in CI, else by its text.
func eachLayer(t *testing.T, test func(t *testing.T, repo string, isNew func(document) bool)) {
	t.Parallel()
	c, repos := readCatalog(t), map[string]string{}
	var rest []string
	for _, b := range c.Batteries {
		rest = append(rest, b.Name)
	}
	for _, preset := range c.Presets {
		repos[preset.Name], rest = create(t, "--preset="+preset.Name), without(rest, preset.Batteries)
	}
	signIn := []string{"magic-link", "passkeys"} // they need better-auth, whose rival is among the rest
	for name, batteries := range map[string][]string{"sign-in": signIn, "the rest": without(rest, signIn)} {
		repos[name] = create(t, "--preset=minimal", "--with="+strings.Join(batteries, ","))
	}
	var met sync.Map
	isNew := func(d document) bool {
		key := d.file
		if !testing.Short() {
			key += d.Tools + d.body
		}
		_, before := met.LoadOrStore(key, true)
		return !before
	}
	for name, repo := range repos {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, repo, isNew)
		})
	}
}

type mcpServer struct{ URL string }

func mcpServers(t *testing.T, repo string) map[string]mcpServer {
	var config struct{ MCPServers map[string]mcpServer }
	if data, err := os.ReadFile(filepath.Join(repo, ".mcp.json")); err == nil {
		fromJSON(t, string(data), &config)
	}
	return config.MCPServers
}

func TestClaudeListsTheLayer(t *testing.T) {
	builtIn := session{Dir: testrepo.Dir(t, nil)}.run(t)
	eachLayer(t, func(t *testing.T, repo string, _ func(document) bool) { listsTheLayer(t, repo, builtIn) })
}

func listsTheLayer(t *testing.T, repo string, builtIn report) {
	got := session{Dir: repo, Env: []string{"npm_config_offline=true"}}.run(t) // a server that npx starts is listed without being fetched

	var agents, skills, hosts []string
	for _, agent := range documents(t, repo, ".claude/agents/*") {
		agents = append(agents, agent.Name)
	}
	sameSet(t, "agents", without(got.Agents, builtIn.Agents), agents)

	for _, skill := range documents(t, repo, ".claude/skills/*/SKILL.md") {
		skills = append(skills, skill.Name)
	}
	sameSet(t, "skills", without(got.Skills, builtIn.Skills), skills)

	for _, server := range mcpServers(t, repo) {
		address, err := url.Parse(server.URL)
		if testrepo.Must(t, err); server.URL != "" {
			hosts = append(hosts, address.Hostname())
		}
	}
	sameSet(t, "MCP servers", got.MCPServers, slices.Collect(maps.Keys(mcpServers(t, repo))))
	// This also shows that the client honours the proxy that keeps it on loopback.
	sameSet(t, "hosts that the client asked the proxy for", got.Refused, hosts)

	if line := documents(t, repo, "CLAUDE.md")[0].missingFrom(got.Opening); line != "" {
		t.Errorf("this line of CLAUDE.md did not reach the model: %s", line)
	}
}

func TestClaudeLaunchesEachAgentWithItsTools(t *testing.T) { eachLayer(t, launchesEachAgent) }

func launchesEachAgent(t *testing.T, repo string, isNew func(document) bool) {
	for _, agent := range documents(t, repo, ".claude/agents/*") {
		if !isNew(agent) {
			continue
		}
		t.Run(agent.Name, func(t *testing.T) {
			t.Parallel()
			want := strings.Split(agent.Tools, ", ")
			if slices.Contains(want, "Bash") {
				want = without(want, []string{"Grep", "Glob"}) // the client folds these into Bash
			}
			stubs := map[string][]string{}
			for server := range mcpServers(t, repo) {
				stubs[server] = []string{"unlisted"}
				for _, tool := range want {
					if name, ok := strings.CutPrefix(tool, "mcp__"+server+"__"); ok {
						stubs[server] = append(stubs[server], name)
					}
				}
			}
			got := session{Dir: repo, Agent: agent.Name, MCP: stubs, Calls: []call{
				read(filepath.Join(repo, "CLAUDE.md")),
				{"NotebookEdit", object{}},
			}}.run(t)
			got.want(t, ran, notOffered)
			sameSet(t, "tools", got.Tools, want)
			if line := agent.missingFrom(got.Opening); line != "" {
				t.Errorf("this line did not reach the model: %s", line)
			}
		})
	}
}

func TestClaudeRunsEachSkill(t *testing.T) { eachLayer(t, runsEachSkill) }

func runsEachSkill(t *testing.T, repo string, isNew func(document) bool) {
	for _, skill := range documents(t, repo, ".claude/skills/*/SKILL.md") {
		if !isNew(skill) {
			continue
		}
		t.Run(skill.Name, func(t *testing.T) {
			t.Parallel()
			got := session{Dir: repo, Prompt: "/" + skill.Name}.run(t)
			if line := skill.missingFrom(got.Heard); line != "" {
				t.Errorf("this line did not reach the model: %s", line)
			}
		})
	}
}

func TestClaudeLoadsEachRule(t *testing.T) { eachLayer(t, loadsEachRule) }

func loadsEachRule(t *testing.T, repo string, _ func(document) bool) {
	// The batteries that are only a layer are for files that the repo has already.
	for name := range strings.FieldsSeq(`tool.py shop/models.py api/main.py prisma/schema.prisma Dockerfile k8s/service.yaml main.tf lib.rs
		app/user.rb app/User.php Main.java Program.cs lib/shop.ex`) {
		testrepo.Write(t, repo, map[string]string{name: "ours\n"})
	}
	run(t, repo, "git", "add", ".")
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
