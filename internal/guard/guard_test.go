package guard_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/client/hook"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard"
	"loadout/internal/project"
	"loadout/internal/project/projecttest"
	"loadout/presets"
	"loadout/templates"
)

// liveKey is made of parts, so that no scanner takes this file for a leak.
const liveKey = "sk_live_" + "51Hq7rT2mZ8vB4nK9xW3"

// newRepo creates Indie SaaS on the branch main, with uncommitted work, a secret and a few links.
func newRepo(t testing.TB) string {
	dir := testrepo.Dir(t, nil)
	cat, err := catalog.New(templates.FS(), presets.FS(), dir)
	testrepo.Must(t, err)
	recipe := resolve.Recipe{Title: "repo", Manager: "npm"}
	recipe.Preset, err = cat.Preset(presets.Default)
	testrepo.Must(t, err)
	p, err := project.New(t.Context(), project.Env{Dir: dir, Catalog: cat}, "repo")
	testrepo.Must(t, err)
	defer p.Close()
	d, err := p.Create(t.Context(), recipe, project.Choices{})
	testrepo.Must(t, err)
	projecttest.Apply(t, p, d)
	t.Setenv("HOME", "/home/dev")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("CLAUDE_PROJECT_DIR", p.Root)
	for _, args := range []string{"init -q -b main", "add .", "-c user.name=Test -c user.email=test@example.com commit -q -m Start"} {
		testrepo.Must(t, exec.CommandContext(t.Context(), "git", append([]string{"-C", p.Root}, strings.Fields(args)...)...).Run())
	}
	testrepo.Write(t, p.Root, map[string]string{"README.md": "Edited.\n", "docs/onboard.md": "Edited.\n", "notes.txt": "Untracked.\n",
		".env.local": "DATABASE_URL=postgres://user:secret@db.example.com/app\n", "scripts/drop.sql": "DROP TABLE t;", "drizzle/0001_drop.sql": "DROP TABLE t;",
		"secret-link": "-> .env.local", "outside-link": "-> /usr/share", "docs/code-link": "-> ../src/new.ts"})
	return p.Root
}

func open(repo string) *guard.Guard { return hook.OpenGuard(repo) }

func tool(name string, input map[string]any) guard.Call { return hook.ToolCall(name, input) }

func as(agent string, call guard.Call) guard.Call {
	call.Agent = agent
	return call
}

func bash(line string) guard.Call {
	return tool("Bash", map[string]any{"command": line})
}

type labelled struct {
	agent, want, line string
}

func commands(t testing.TB) (cases []labelled) {
	var heading labelled
	for line := range strings.Lines(testrepo.Read(t, "testdata", "commands.txt")) {
		line = strings.TrimSuffix(line, "\n")
		if words := strings.Fields(strings.Trim(line, "[]")); len(words) == 2 && line[0] == '[' && line[1] >= 'a' {
			heading = labelled{agent: strings.TrimPrefix(words[0], "main"), want: words[1]}
		} else if line != "" && heading.want != "" {
			cases = append(cases, labelled{heading.agent, heading.want, strings.NewReplacer("⏎", "\n", "LIVEKEY", liveKey).Replace(line)})
		}
	}
	return cases
}

// On most desktops SRC is src. A folder of that name stands in for such a disk.
func TestAPreciousFolderIsKnownInAnyLetterCase(t *testing.T) {
	repo := newRepo(t)
	testrepo.Write(t, repo, map[string]string{"SRC/a.ts": "", "uploads/a": "", "keep/Tmp/a": "",
		".claude/guard/mine.json": `{"precious": ["/Uploads", "/keep/*", "!/keep/Tmp"]}`})
	for folder, precious := range map[string]bool{"SRC": true, "uploads": true, "keep/Tmp": false} {
		if v := open(repo).Judge(t.Context(), bash("rm -rf "+folder)); (v.Rule == "delete-precious") != precious {
			t.Errorf("%s: got %+v", folder, v)
		}
	}
}

func TestCommandLines(t *testing.T) {
	repo := newRepo(t)
	g := open(repo)
	for _, c := range commands(t) {
		call := bash(strings.ReplaceAll(c.line, "/repo", repo))
		call.Agent = c.agent
		v := g.Judge(t.Context(), call)
		if c.want != v.Rule && c.want != v.Decision.String() {
			t.Errorf("%s: want %s, got %s %s: %s\n\t%s", c.agent, c.want, v.Decision, v.Rule, v.Shown(), c.line)
		}
		if v.Decision != guard.Pass && (strings.Count(v.Message(), "\n") != 1 || v.Instead == "" || strings.Contains(v.Message(), liveKey)) {
			t.Errorf("%s: the refusal is not two lines with a safe way and without the key:\n%s", c.line, v.Message())
		}
	}
}

func TestTheSampleOfToolCalls(t *testing.T) {
	repo := newRepo(t)
	g := open(repo)
	for line := range strings.Lines(strings.ReplaceAll(testrepo.Read(t, "testdata", "sample.jsonl"), "/repo", repo)) {
		var c struct {
			ID, Want, Agent, Tool string
			Input                 map[string]any
		}
		testrepo.Must(t, json.Unmarshal([]byte(line), &c))
		if v := g.Judge(t.Context(), as(c.Agent, tool(c.Tool, c.Input))); (v.Decision == guard.Pass) != (c.Want == "allow") {
			t.Errorf("%s: want %s, got %s %s", c.ID, c.Want, v.Decision, v.Shown())
		}
	}
}

func TestOtherTools(t *testing.T) {
	repo := newRepo(t)
	g := open(repo)
	const settings, reviewer = ".claude/settings.json", ".claude/agents/pr-reviewer.md"
	edit := func(file, from, to string) []any {
		return []any{"Edit", "file_path", file, "old_string", from, "new_string", to}
	}
	write := func(file, content string) []any { return []any{"Write", "file_path", file, "content", content} }
	for _, c := range []struct {
		agent, want string
		call        []any
	}{
		{"", "secret-in-repo", write("src/a.ts", "const k = '"+liveKey+"'")},
		{"", "secret-in-repo", edit(".env.example", "STRIPE_SECRET_KEY=", "STRIPE_SECRET_KEY="+liveKey)},
		{"", "secret-in-repo", []any{"NotebookEdit", "notebook_path", "a.ipynb", "new_source", liveKey}},
		{"", "secret-in-repo", write("a.txt", "-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA")},
		{"", "pass", write(".env.local", liveKey)},
		{"", "pass", write(".data/notes", liveKey)},
		{"", "pass", write("src/a.ts", `key.startsWith("sk_live_"); const pre_render_count_for_each_of_the_many_pages = "sk_test_51Hq7rT2mZ8vB4nK9xW3"`)},
		{"", "secret-file", []any{"Read", "file_path", "secret-link"}},
		{"", "secret-file", []any{"Grep", "pattern", "URL", "path", ".env.local", "output_mode", "content"}},
		{"", "secret-file", []any{"Grep", "pattern", "URL", "glob", "**/.env*", "output_mode", "content"}},
		{"", "pass", []any{"Grep", "pattern", ".env", "glob", "*.ts", "output_mode", "content"}},
		{"", "delete-repo", []any{"Monitor", "command", "rm -rf ."}},
		{"", "delete-home", []any{"PowerShell", "command", `Remove-Item -Recurse -Force $env:USERPROFILE`}},
		{"", "discard-work", []any{"PowerShell", "command", "git reset --hard"}},
		{"", "secret-file", []any{"PowerShell", "command", `Get-Content .\.env.local`}},
		{"", "pass", []any{"PowerShell", "command", "Remove-Item -Recurse -Force node_modules"}},
		{"", "sql-schema", []any{"mcp__neon__run_sql_transaction", "sqlStatements", []any{"SELECT 1", "DROP TABLE t"}}},
		{"", "neon-destroy", []any{"mcp__neon__delete_project"}},
		{"", "pass", []any{"mcp__neon__prepare_database_migration", "migrationSql", "DROP TABLE t"}},
		{"", "pass", []any{"Agent", "subagent_type", "pr-reviewer"}},
		{"", "guard-edit", write(".claude/guard/mine.json", "{}")},
		{"", "guard-edit", edit(".claude/hooks/guard.sh", "exec", "exit")},
		{"", "guard-edit", edit(settings, "guard.sh", "other.sh")},
		{"", "guard-edit", edit(settings, `"Read(.env)",`, "")},
		{"", "guard-edit", edit(settings, `"allow": [`, `"allow": [,`)},
		{"", "guard-edit", write(".claude/settings.local.json", `{"disableAllHooks": true}`)},
		{"", "guard-edit", edit(reviewer, "onFailure: block", "onFailure: continue")},
		{"", "pass", edit(settings, `"allow": [`, `"allow": ["Bash(make)",`)},
		{"", "pass", edit(reviewer, "model: opus", "model: sonnet")},
		{"", "pass", edit(reviewer, "## Steps", "## How")},
		{"designer", "pass", write("src/styles/a.css", "")},
		{"designer", "guard-edit", write(".claude/guard/mine.json", "{}")},
		{"pr-reviewer", "agent-tool", []any{"Agent", "subagent_type", "general-purpose"}},
		{"pr-reviewer", "agent-tool", []any{"Skill", "skill", "add-page"}},
		{"pr-reviewer", "agent-tool", []any{"EnterWorktree"}},
		{"PR-Reviewer", "agent-tool", []any{"mcp__other__anything"}},
		{"pr-reviewer", "agent-command", []any{"Monitor", "command", "touch a"}},
		{"pr-reviewer", "agent-unseen", []any{"Bash", "command", 7}},
		{"pr-reviewer", "agent-write", []any{"NotebookEdit", "notebook_path", "a.ipynb"}},
		{"db-inspector", "agent-tool", []any{"mcp__neon__create_branch"}},
		{"db-inspector", "agent-sql", []any{"mcp__neon__run_sql", "query", "DELETE FROM t"}},
		{"db-inspector", "agent-sql", []any{"mcp__neon__explain_sql_statement", "sql", "DELETE FROM t"}},
		{"db-inspector", "pass", []any{"mcp__neon__describe_table_schema"}},
		{"product-analyst", "agent-tool", []any{"mcp__posthog__exec"}},
		{"product-analyst", "agent-tool", []any{"mcp__posthog__insight-create"}},
		{"documentarian", "pass", write("README.md", "")},
		{"documentarian", "pass", write("CLAUDE.md", "")},
		{"documentarian", "agent-write", write("docs/code-link", "")},
		{"documentarian", "agent-write", write("../README.md", "")},
		{"documentarian", "agent-write", write(".claude/agents/a.md", "")},
		{"documentarian", "agent-write", write("docs/a.test.ts", "")},
		{"system-manager", "pass", write(".claude/agents/a.md", "---\nname: a\ndescription: Has hooks in mind\ntools: Read\n---\n")},
		{"system-manager", "pass", edit(settings, `"deny": [`, `"deny": ["Bash(make)",`)},
		{"system-manager", "guard-edit", edit(settings, `"allow": [`, `"allow": ["Bash",`)},
		{"system-manager", "guard-edit", edit(reviewer, "tools: Read", "tools: Write, Read")},
		{"system-manager", "guard-edit", write(".claude/guard/agents/system-manager.json", "{}")},
		{"system-manager", "guard-edit", write(".claude/hooks/format.mjs", "")},
		{"system-manager", "guard-edit", write(".claude/skills/a/SKILL.md", "---\nhooks: {}\n---\n")},
		{"system-manager", "agent-write", write(".claude/settings.local.json", "{}")},
	} {
		input := map[string]any{}
		for i := 1; i < len(c.call); i += 2 {
			input[c.call[i].(string)] = c.call[i+1]
		}
		call := as(c.agent, tool(c.call[0].(string), input))
		if v := g.Judge(t.Context(), call); c.want != v.Rule && c.want != v.Decision.String() {
			t.Errorf("%s %v: want %s, got %s %s: %s", c.agent, c.call, c.want, v.Decision, v.Rule, v.Shown())
		}
	}
}

func TestAScriptIsJudgedByWhatItRuns(t *testing.T) {
	repo := newRepo(t)
	testrepo.Write(t, repo, map[string]string{"package.json": `{"scripts": {"clean": "rm -rf", "loop": "npm run loop", "lint": "npm run tidy", "tidy": "eslint --fix"}}`})
	g := open(repo)
	for _, c := range []labelled{{"", "delete-git", "npm run clean -- .git"}, {"", "", "pnpm clean dist"}, {"", "", "npm run loop"}, {"pr-reviewer", "agent-command", "npm run lint"}} {
		call := bash(c.line)
		call.Agent = c.agent
		if v := g.Judge(t.Context(), call); v.Rule != c.want {
			t.Errorf("%s: want %q, got %q", c.line, c.want, v.Rule)
		}
	}
}

// answerOf returns the decision and the whole answer of the hook.
func answerOf(t testing.TB, agent, payload string) (decision, answer string) {
	t.Helper()
	var out bytes.Buffer
	testrepo.Must(t, hook.Run(hook.Options{Agent: agent}, strings.NewReader(payload), &out))
	var reply struct {
		HookSpecificOutput struct{ HookEventName, PermissionDecision string }
	}
	if out.Len() > 0 {
		if testrepo.Must(t, json.Unmarshal(out.Bytes(), &reply)); reply.HookSpecificOutput.HookEventName == "" {
			t.Errorf("the client drops an answer without its event: %s", &out)
		}
	}
	return reply.HookSpecificOutput.PermissionDecision, out.String()
}

func payloadOf(agent string, call guard.Call) string {
	data, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "agent_type": agent, "tool_name": call.Tool, "tool_input": call.Input})
	return string(data)
}

func TestCapturedPayloads(t *testing.T) {
	repo := newRepo(t)
	testrepo.Write(t, repo, map[string]string{".claude/guard/agents/reviewer.json": `{"use": ["read"]}`})
	files, _ := filepath.Glob("testdata/payloads/*.json")
	denied := 0
	for _, file := range files {
		payload := strings.ReplaceAll(testrepo.Read(t, ".", file), "/repo", repo)
		var p struct {
			Event string                   `json:"hook_event_name"`
			Agent string                   `json:"agent_type"`
			Input struct{ Command string } `json:"tool_input"`
		}
		testrepo.Must(t, json.Unmarshal([]byte(payload), &p))
		mustStop := strings.HasPrefix(p.Event, "Pre") && p.Agent == "reviewer" && !strings.HasPrefix(p.Input.Command, "echo")
		if decision, answer := answerOf(t, "", payload); mustStop != (decision == "deny") || (!mustStop && answer != "") {
			t.Errorf("%s: %q", file, answer)
		} else if mustStop {
			denied++
		}
	}
	if denied < 8 {
		t.Errorf("only %d payloads were denied", denied)
	}
}

func TestInputThatCannotBeJudgedDeniesOnlyRestrictedAgents(t *testing.T) {
	newRepo(t)
	for _, payload := range []string{"", "{", "null", "[]", `{"tool_name": 7}`, `{"hook_event_name": "PreToolUse"}`, "\xff\x00"} {
		if decision, _ := answerOf(t, "pr-reviewer", payload); decision != "deny" {
			t.Errorf("%q for an agent: %q", payload, decision)
		}
		if _, answer := answerOf(t, "", payload); answer != "" {
			t.Errorf("%q on the main thread: %q", payload, answer)
		}
	}
	if decision, _ := answerOf(t, "", `{"agent_type": "pr-reviewer", "tool_name": "Bash", "tool_inp`); decision != "deny" {
		t.Errorf("a payload that is cut short: %q", decision)
	}
	for about, call := range map[string]guard.Call{
		"a huge payload": tool("Write", map[string]any{"file_path": "a", "content": strings.Repeat("a", hook.MaxPayload)}),
		"a long command": bash("echo " + strings.Repeat("a", guard.MaxCommand)),
		"many commands":  bash(strings.Repeat("true; ", 30000)),
		"deep nesting":   bash(strings.Repeat("( ", 100000)),
		"deep ifs":       bash(strings.Repeat("if true; then ", 5000) + ":" + strings.Repeat("; fi", 5000)),
		"many braces":    bash("echo " + strings.Repeat("{a,b}", 40)),
		"a doubling":     bash("a=aaaaaaaa; " + strings.Repeat(`a="$a$a"; `, 60)),
		"nested loops":   bash(strings.Repeat("for i in 1 2 3 4 5; do ", 12) + "true" + strings.Repeat("; done", 12)),
	} {
		for agent, want := range map[string]string{"": "ask", "pr-reviewer": "deny"} {
			if decision, answer := answerOf(t, "", payloadOf(agent, call)); decision != want || (agent == "" && !strings.Contains(answer, "too-large")) {
				t.Errorf("%s, from %q: %s", about, agent, answer)
			}
		}
	}
}

func TestAPolicyThatIsBrokenOrMissing(t *testing.T) {
	repo := newRepo(t)
	read := bash("ls")
	for content, want := range map[string]string{
		"{\n\"rules\": [,]}": "mine.json:2: not valid JSON", "{\n\n\"rule\": []}": `mine.json:3: unknown field \"rule\"`, `{"format": 99}`: "upgrade Loadout",
		`{"rules": "x"}`: "mine.json:1: rules cannot", `{"rules": [{"id": "a", "reason": "b", "decision": "block"}]}`: "mine.json: the rule", "": "mine.json:1",
	} {
		testrepo.Write(t, repo, map[string]string{".claude/guard/mine.json": content})
		if decision, answer := answerOf(t, "", payloadOf("pr-reviewer", read)); decision != "deny" || !strings.Contains(answer, want) {
			t.Errorf("%q for an agent: %s", content, answer)
		}
		if decision, answer := answerOf(t, "", payloadOf("", read)); decision != "" || !strings.Contains(answer, want) {
			t.Errorf("%q on the main thread: %s", content, answer)
		}
		if decision, _ := answerOf(t, "", payloadOf("", bash("cat .env"))); decision != "deny" {
			t.Errorf("%q switched the other files off", content)
		}
	}
	testrepo.Must(t, os.RemoveAll(filepath.Join(repo, ".claude/guard")))
	for _, own := range []string{"", "pr-reviewer"} {
		if _, answer := answerOf(t, own, payloadOf("pr-reviewer", read)); !strings.Contains(answer, "policy-missing") {
			t.Errorf("without a policy: %q", answer)
		}
	}
}

func TestAUsersOwnPolicy(t *testing.T) {
	repo := newRepo(t)
	testrepo.Write(t, repo, map[string]string{
		".claude/guard/agents/Scout.json": "\xef\xbb\xbf{\r\n\t\"use\": [\"read\"], \"write\": [\"/notes/**\"]\r\n}",
		".claude/guard/team.json": `{
			"rules": [{"id": "no-deploy", "decision": "deny", "commands": ["fly deploy !--local-only"], "reason": "deploys", "instead": "merge to main."}],
			"agents": {"pr-reviewer": {"commands": ["make check $"]}},
			"sql": {"functions": ["app.plan_of"]},
			"exceptions": [{"rule": "delete-outside", "paths": ["~/.cache/ms-playwright"]}, {"rule": "discard-work", "commands": ["git restore bun.lock $"]}]}`})
	g := open(repo)
	for _, c := range []labelled{
		{"scout", "", "ls > notes/a"}, {"scout", "agent-write", "ls > a"}, {"scout", "agent-command", "git log"},
		{"", "no-deploy", "fly -a web deploy"}, {"", "", "fly deploy --local-only"},
		{"pr-reviewer", "", "make check"}, {"pr-reviewer", "agent-unseen", "make check install"},
		{"db-inspector", "", "psql -c 'select app.plan_of(1)'"},
		{"", "", "rm -rf ~/.cache/ms-playwright"}, {"", "delete-outside", "rm -rf ~/.cache/ms-playwright ~/.cache"},
		{"", "", "git restore bun.lock"}, {"", "discard-work", "git restore bun.lock src"},
	} {
		call := bash(c.line)
		call.Agent = c.agent
		if v := g.Judge(t.Context(), call); v.Rule != c.want {
			t.Errorf("%s %s: want %q, got %q: %s", c.agent, c.line, c.want, v.Rule, v.Shown())
		}
	}
}
