package derive_test

import (
	"strings"
	"testing"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/client/derive"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard/policy"
	"loadout/internal/repofs"
)

func TestTheGuardRunsOnlyIfAHookCallsItBeforeATool(t *testing.T) {
	atStart := `{"hooks": {"SessionStart": [{"hooks": [{"command": "` + policy.Shim + `"}]}]}}`
	switchedOff := strings.Replace(guard()[claude.SettingsFile], "{", `{"disableAllHooks": true, `, 1)
	for _, c := range []struct{ to, file, content, want string }{
		{client.Codex, client.CodexHooks, atStart, "no longer calls it"},
		{client.Gemini, client.GeminiSettings, atStart, "no longer calls it"},
		{client.Copilot, claude.SettingsFile, atStart, "no longer calls it"},
		{client.Cursor, claude.SettingsFile, switchedOff, "turns hooks off"},
		{client.Copilot, client.CopilotSettings, `{"disableAllHooks": true}`, "turns hooks off"},
	} {
		if notes := strings.Join(translate(t, c.to, guard(), files{c.file: c.content}).Notes, "\n"); !strings.Contains(notes, c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.to, c.content, notes, c.want)
		}
	}
}

func TestASimilarNameDoesNotTakeAnAgentsPlace(t *testing.T) {
	r := translate(t, client.Gemini, guard(), files{
		".claude/agents/a.md":           "---\nname: PR Reviewer\ndescription: Other\n---\n",
		".claude/agents/pr-reviewer.md": "---\nname: pr-reviewer\ndescription: Reviews\ntools: Read\n---\n",
	})
	if got := r.files[".gemini/agents/pr-reviewer.md"]; !strings.Contains(got, `tools: ["read_file"]`) {
		t.Errorf("got %q", got)
	}
}

func TestOpenCodeKeepsTheUsersStricterRules(t *testing.T) {
	layer := agent("tools: mcp__db__list")
	layer[claude.MCPFile], layer[claude.SettingsFile] = `{"mcpServers": {"db": {"command": "db"}}}`, `{"permissions": {"allow": ["mcp__db__list"]}}`
	for users, want := range map[string]string{`{"db_*": "deny"}`: "deny", `"ask"`: "ask", `{"*": "deny", "db_*": "allow"}`: "allow", `{"bash": "deny"}`: "allow"} {
		r := translate(t, client.OpenCode, layer, files{client.OpenCodeConfig: `{"permission": ` + users + `}`})
		if got := r.setting("agent", "a", "permission", "db_list").Scalar(); got != want {
			t.Errorf("with %s the agent has %q, want %q", users, got, want)
		}
		if got := r.setting("permission", "db_list").Scalar(); got != want {
			t.Errorf("with %s the main thread has %q, want %q", users, got, want)
		}
	}
}

func TestIgnoredInstructionsStayOutOfCodexsOverrideFile(t *testing.T) {
	repo := testrepo.Dir(t, files{"AGENTS.md": "My token", ".claude/rules/a.md": "Be brief.", client.CodexConfig: `developer_instructions = "a"`})
	written := derive.All(derive.Input{Files: repofs.Open(repo), Clients: []string{client.Codex}, Ignored: map[string]bool{"AGENTS.md": true}})[0].Files
	if got := string(written[0].Data); strings.Contains(got, "My token") || !strings.Contains(got, "Be brief.") {
		t.Errorf("got %q", got)
	}
}

func TestADerivedFilePointsPastLinks(t *testing.T) {
	layer := files{".claude/agents": "-> ../ai/agents", ".claude/rules": "-> ../ai/rules", ".claude/skills": "-> ../ai/skills",
		"ai/agents/a.md": "---\nname: a\ndescription: A\nskills: [s]\n---\n", "ai/rules/r.md": "---\npaths: [src]\n---\nRule",
		"ai/skills/s/SKILL.md": "---\ndisable-model-invocation: true\n---\nShip"}
	for _, c := range [][3]string{
		{client.OpenCode, client.OpenCodeConfig, "{file:./ai/agents/a.md}"},
		{client.Codex, client.CodexConfig, "`ai/rules/r.md`"},
		{client.Codex, ".codex/agents/a.toml", "read `ai/skills/s/SKILL.md`"},
		{client.Gemini, ".gemini/commands/s.toml", "Read ai/skills/s/SKILL.md"},
	} {
		if got := translate(t, c[0], layer).files[c[1]]; !strings.Contains(got, c[2]) {
			t.Errorf("%s lacks %s:\n%s", c[1], c[2], got)
		}
	}
}

func TestWhatIsNotTranslatedIsNamed(t *testing.T) {
	servers := func(entries string) files { return files{claude.MCPFile: `{"mcpServers": {` + entries + `}}`} }
	hook := func(fields string) files {
		return files{claude.SettingsFile: `{"hooks": {"Stop": [{"hooks": [{"type": "command", ` + fields + `}]}]}}`}
	}
	for _, c := range []struct {
		layer files
		want  string
	}{
		{files{".claude/agents/con.md": "---\nname: con\ndescription: C\n---\n"}, "con.md is left out: "},
		{files{".claude/rules/why?.md": "Rule"}, "Windows cannot store"},
		{files{".claude/skills/s/SKILL.md": "S", ".claude/skills/s/aux/a.txt": ""}, "s/aux is left out"},
		{files{".claude/skills/s/SKILL.md": "S", ".claude/skills/s/run.sh": "-> " + testrepo.Dir(t, files{"a": ""}) + "/a"}, "run.sh is left out"},
		{files{".claude/skills/s/SKILL.md": "S", ".claude/skills/s/node_modules/a/b.js": ""}, ""},
		{files{".claude/skills/s/SKILL.md": "---\nhooks: {Stop: []}\n---\nS"}, "SKILL.md: hooks."},
		{files{".claude/commands/db/reset.md": "A", ".claude/commands/db-reset.md": "B"}, "has the name db-reset"},
		{agent("isolation: worktree\nmaxTurns: 3"), "a.md: isolation, maxTurns."},
		{agent("tools: Read"), "web search"},
		{files{".claude/agents/a.md": agent("tools: Read")[".claude/agents/a.md"], client.CodexConfig: "web_search = 'disabled'"}, ""},
		{files{".claude/agents/a.md": "---\nname:\u00a0a\ndescription: A\n---\n"}, "a.md is left out"},
		{files{".claude/agents/README.md": "Our agents."}, ""},
		{agent("hooks: {Stop: []}"), "a.md: Stop."},
		{servers(`"s": {"type": "http", "command": "x"}`), "s is left out: its entry lacks"},
		{servers(`"s": {"type": "http", "url": "https://s.test", "oauth": {"clientId": "a"}}`), "server s: oauth."},
		{servers(`"a.b": {"command": "x"}, "a_b": {"command": "y"}`), "the same names as those of a.b"},
		{files{claude.MCPFile: servers(`"a.b": {"command": "x"}`)[claude.MCPFile], client.CodexConfig: "mcp_servers.a_b.url = 'u'"}, "Your own MCP server"},
		{files{claude.SettingsFile: `{"sandbox": {"enabled": true}}`}, "settings.json: sandbox."},
		{hook(`"command": "node", "args": [".claude/hooks/mine.mjs"]`), "do not run there: Stop."},
		{hook(`"command": "make lint"`), "do not run there: Stop."},
		{hook(`"command": "sh \"$DIR/` + policy.Shim + `\""`), ""},
	} {
		if notes := strings.Join(translate(t, client.Codex, guard(), c.layer).Notes, "\n"); !strings.Contains(notes, c.want) || (notes == "") != (c.want == "") {
			t.Errorf("%v: got %q, want %q", c.layer, notes, c.want)
		}
	}
}
