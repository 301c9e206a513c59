package doctor_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	codexConfig  = ".codex/config.toml"
	codexAgent   = "name = \"a\"\ndescription = \"Reviews.\"\ndeveloper_instructions = \"Review.\"\n"
	manualSkill  = "name: ship\ndescription: Ships.\ndisable-model-invocation: true"
	geminiPolicy = "[[rule]]\nsubagent = \"a\"\ntoolName = \"run_shell_command\"\ncommandRegex = \".*\"\ndecision = \"deny\"\n"
)

// hooksAt returns a JSON file with one hook, in the nesting that most clients share.
func hooksAt(event, body string) string {
	return `{"hooks": {"` + event + `": [{"hooks": [{"type": "command", ` + body + `}]}]}}`
}

// guarded returns a repo whose agent a has the shell, and which the guard holds to reading.
func guarded() files {
	return agent("tools: Bash").and(".claude/hooks/guard.sh", "", ".claude/guard/agents/a.json", "{}",
		settingsFile, hooksAt("PreToolUse", `"command": "sh \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh"`))
}

func clientExamples() []example {
	long := strings.Repeat("Ten bytes\n", 3300)
	return []example{
		{"", files{"AGENTS.md": long}},
		{"instructions-cut", files{"AGENTS.md": long, codexConfig: ""}},
		{"instructions-cut", files{"CLAUDE.md": long, codexConfig: "\ufeffproject_doc_fallback_filenames = [\"CLAUDE.md\"]\r\n"}},
		{"", files{"AGENTS.md": long, codexConfig: "project_doc_max_bytes = 65_536"}},
		{"client-ignores", files{"CLAUDE.md": "Be brief.", codexConfig: ""}},
		{"client-ignores", files{"AGENTS.md": "See @docs/a.md", "docs/a.md": "A.", codexConfig: ""}},
		{"client-rejects", files{codexConfig: "model = "}},
		{"client-rejects", files{".codex/agents/a.toml": `name = "a"`}},
		{"client-agent-writes", files{".codex/agents/a.toml": codexAgent + `sandbox_mode = "read-only"`}},
		{"client-agent-writes", agent("tools: Read").and(".codex/agents/a.toml", codexAgent)},
		{"mcp-variable-literal", files{codexConfig: "[mcp_servers.db]\ncommand = \"x\"\nenv = { TOKEN = \"${TOKEN}\" }"}},
		{"", files{codexConfig: "[mcp_servers.db]\ncommand = \"sh\"\nargs = [\"-c\", \"x ${TOKEN}\"]"}},
		{"secret-literal", files{codexConfig: "[mcp_servers.db.env]\nTOKEN = \"" + fakeKey + "\""}},
		{"skill-other-client client-ignores", files{codexConfig: "", ".agents/skills/ship/SKILL.md": page(manualSkill)}},
		{"", files{".codex/skills/ship/SKILL.md": page(manualSkill), ".codex/skills/ship/agents/openai.yaml": "policy: {allow_implicit_invocation: false}"}},
		{"client-hook-fails", files{".codex/hooks.json": hooksAt("PreToolUse", `"command": "$CLAUDE_PROJECT_DIR/check"`)}},
		{"client-hook-fails", files{".codex/hooks.json": hooksAt("PreToolUse", `"command": "sh $(pwd)/check.sh"`), "check.sh": `echo '{"permissionDecision": "ask"}'`}},
		{"guard-binary-missing client-unguarded", guarded().and(codexConfig, "")},

		{"client-rejects", agent("tools: Read\nhooks:\n  PreSkillShellCommand: []").and(".github/copilot-instructions.md", "Be brief.")},
		{"client-agent-writes", agent("tools: Bash"+ownHook).and(".github/copilot-instructions.md", "Be brief.")},
		{"client-ignores", agent("tools: mcp__db__query").and(".mcp.json", server(`"command": "x"`)[".mcp.json"], ".github/copilot-instructions.md", "")},
		{"client-hook-fails", hook("Bash", `"type": "command", "command": "node", "args": ["-v"]`).and(".github/copilot-instructions.md", "")},
		{"client-loads-twice", files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Be brief.", ".github/copilot-instructions.md": ""}},
		{"client-loads-twice", command("exit 2").and(".github/hooks/a.json", `{"hooks": {"preToolUse": [{"bash": "exit 2"}]}}`)},

		{"client-rejects", files{".gemini/agents/a.md": page("name: a\ndescription: Finds.\ntools: ['mcp_my_db_*']")}},
		{"", files{".gemini/agents/a.md": page("name: a\ndescription: Finds.\ntools: ['mcp_db_*', mcp_my_db_query]")}},
		{"client-rejects", files{".opencode/agents/a.md": page("description: Reviews.\ntools: Read, Grep")}},
		{"client-rejects", files{"opencode.json": `{"agent": {"a": {"prompt": "{file:./.claude/agents/a.md}"}}}`}},
		{"", agent("tools: Write").and("opencode.json", `{"agent": {"a": {"prompt": "{file:./.claude/agents/a.md}"}}}`)},
		{"client-agent-writes", files{".opencode/agents/a.md": page("permission: {edit: deny, bash: {'*': deny, 'echo *': allow}}")}},
		{"", files{".opencode/agents/a.md": page("permission: {edit: deny, bash: deny}")}},
		{"", agent("tools: Read, Bash").and("opencode.json", `{"agent": {"a": {"permission": {"edit": "deny"}}}}`)},
		{"mcp-variable-literal", files{"opencode.jsonc": `{"mcp": {"db": {"url": "https://x.test/${TOKEN}"}}, /* ours */}`}},
		{"client-ignores", files{"opencode.json": "{}", ".claude/skills/ship/SKILL.md": page(manualSkill)}},
		{"", files{"opencode.json": `{"permission": {"skill": {"sh*": "deny"}}}`, ".claude/skills/ship/SKILL.md": page(manualSkill)}},
		{"skill-duplicate", skill("name: s").and(".opencode/skills/s/SKILL.md", "---\nname: s\ndescription: Does it.\n---\nOther text.")},
		{"client-ignores", skill("").and("opencode.json", "{}")},
		{"client-ignores", files{".claude/CLAUDE.md": "Be brief.", ".github/copilot-instructions.md": ""}},
		{"client-ignores", files{"CLAUDE.md": "Be kind.", ".claude/CLAUDE.md": "Be brief.", ".github/copilot-instructions.md": ""}},
		{"", files{"CLAUDE.md": "@.claude/CLAUDE.md", ".claude/CLAUDE.md": "Be brief.", ".github/copilot-instructions.md": ""}},
		{"client-ignores", skill("argument-hint: [file]").and(".github/copilot-instructions.md", "")},
		{"", skill(`argument-hint: "[file]"`).and(".github/copilot-instructions.md", "")},
		{"", skill("argument-hint: [file]").and(".github/copilot-instructions.md", "", ".agents/skills/s/SKILL.md", page("name: s\ndescription: Does it."))},

		{"client-ignores", files{".cursor/rules/a.mdc": page("globs: **/*.{ts,tsx}")}},
		{"", files{".cursor/rules/a.mdc": page("globs: **/*.ts,**/*.tsx"), ".cursor/mcp.json": `{"mcpServers": {"db": {"url": "${env:URL}"}}}`}},
		{"client-agent-writes", agent("tools: Read").and(".cursorrules", "")},
		{"", agent("tools: Read").and(".cursor/agents/a.md", page("readonly: true"))},

		{"client-ignores", files{"AGENTS.md": "Be brief.", ".gemini/settings.json": "{}"}},
		{"", files{"AGENTS.md": "Be brief.", ".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`}},
		{"client-ignores", files{".gemini/policies/a.toml": geminiPolicy}},
		{"client-rejects", files{".gemini/agents/a.md": page("name: a\ndescription: Reviews.\ncolor: red")}},
		{"client-rejects", files{".gemini/agents/a.md": page("name: a\ndescription: Reviews.\ntools: [Read]")}},
		{"client-hook-fails", files{".gemini/settings.json": hooksAt("BeforeTool", `"command": "check", "timeout": 30`)}},
		{"client-hook-fails", files{".gemini/settings.json": hooksAt("PreToolUse", `"command": "check"`)}},
		{"client-hook-fails", files{".gemini/settings.json": hooksAt("BeforeTool", `"command": "echo permissionDecision"`)}},
	}
}

func TestWhatAnAgentCanDoInEachClient(t *testing.T) {
	const guardHook = `"command": "sh .claude/hooks/guard.sh"`
	geminiAgent := page("name: a\ndescription: Reviews.\ntools: [run_shell_command]")
	for _, c := range []struct {
		repo files
		want string
	}{
		{guarded().and(".codex/agents/a.toml", codexAgent), "codex: can write"},
		{guarded().and(".codex/agents/a.toml", codexAgent, ".codex/hooks.json", hooksAt("PreToolUse", guardHook)), "codex: guarded, reads only"},
		{guarded().and(codexConfig, ""), "codex: [a] absent"},
		{guarded().and(".github/copilot-instructions.md", ""), "copilot: guarded, reads only"},
		{agent("tools: Bash").and(".github/agents/a.agent.md", page("description: Reviews.\ntools: [read]")), "copilot: reads only"},
		{files{".github/agents/a.agent.md": page("description: Plans.\ntools: [read, edit/editFiles]")}, "copilot: can write"},
		{files{".github/agents/a.agent.md": page("description: Plans.\ntools: [read, db/execute]")}, "copilot: can write"},
		{files{".github/agents/a.agent.md": page("description: Plans.\ntools: [read/readFile, db/query]")}, "copilot: reads only"},
		{guarded().and("opencode.json", `{"agent": {"a": {}}}`), "opencode: can write"},
		{guarded().and("opencode.json", `{"agent": {"a": {}}}`, ".opencode/plugins/loadout.js", `run("guard.sh")`), "opencode: guarded, reads only"},
		{files{"opencode.json": `{"permission": "ask", "agent": {"a": {}}}`}, "opencode: can write if you agree"},
		{files{"opencode.json": `{"permission": {"*": "ask"}, "agent": {"a": {"permission": {"bash": "deny"}}}}`}, "opencode: can write if you agree"},
		{files{"opencode.json": `{"agent": {"a": {"permission": "deny"}}}`}, "opencode: reads only"},
		{files{"opencode.json": `{"agent": {"a": {"permission": {"edit": "deny", "bash": {"rm *": "deny"}}}}}`}, "opencode: can write"},
		{files{"opencode.json": `{"agent": {"a": {"permission": {"edit": "deny", "bash": "deny", "*": "allow"}}}}`}, "opencode: can write"},
		{files{"opencode.json": `{"agent": {"a": {"permission": {"edit": "deny", "bash": {"ls *": "allow", "*": "deny"}}}}}`}, "opencode: reads only"},
		{guarded().and(".cursorrules", ""), "cursor: [a] absent"},
		{guarded().and(".cursor/agents/a.md", page("readonly: true")), "cursor: reads only"},
		{guarded().and(".gemini/agents/a.md", geminiAgent, ".gemini/policies/a.toml", geminiPolicy), "gemini: can write"},
		{guarded().and(".gemini/agents/a.md", geminiAgent, ".gemini/policies/a.toml", geminiPolicy,
			".gemini/settings.json", `{"policyPaths": [".gemini/policies"]}`), "gemini: runs only what its policy allows"},
		{guarded().and(".agents/skills/s/SKILL.md", ""), ""},
	} {
		got := ""
		for _, client := range check(c.repo).Clients {
			for _, agent := range client.Agents {
				got += client.Name + ": " + agent.Access()
			}
			if len(client.AbsentAgents) > 0 {
				got += fmt.Sprintf("%s: %v absent", client.Name, client.AbsentAgents)
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
