package derive_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/client/derive"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard/policy"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
	"loadout/internal/tree"
)

type files = map[string]string

// result is a translation, with its files and its config by path.
type result struct {
	client.Translation
	files files
}

func guard() files {
	all := files{policy.Shim: "#!/bin/sh\n"}
	for _, c := range client.All() {
		all[c.HookFile] = `{"hooks": {"PreToolUse": [{"command": "` + policy.Shim + `"}], "BeforeTool": [{"command": "` + policy.Shim + `"}]}}`
	}
	return all
}

func translate(t *testing.T, to string, layers ...files) result {
	t.Helper()
	all := files{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	r := result{derive.All(derive.Input{Files: repofs.Open(testrepo.Dir(t, all)), Clients: []string{to},
		Ignored: map[string]bool{"private.md": true, ".claude/agents/private.md": true}})[0], files{}}
	for _, f := range append(r.Files, r.Config) {
		r.files[f.Path] = string(f.Data)
	}
	return r
}

// setting returns the value at some keys of the client's config.
func (r result) setting(keys ...string) *tree.Node {
	n := merge.ReadLenientJSON(r.Config.Data)
	if r.Client == client.Codex {
		n, _ = merge.ReadTOML("", r.Config.Data) // a nil node has none of the values that a test expects
	}
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

func agent(fields string) files {
	return files{".claude/agents/a.md": "---\nname: a\ndescription: Mine\n" + fields + "\n---\nDo it.\n"}
}

func TestAnAgentIsHeldOrLosesWhatCannotBeHeld(t *testing.T) {
	restricted := agent("tools: Read, Bash, Edit, mcp__db__list, mcp__db__sql")
	restricted[policy.AgentDir+"/a.json"] = `{"format": 1, "tools": ["mcp__db__*"], "commands": ["git diff"], "write": ["*.md"]}`
	restricted[policy.Dir+"/db.json"] = `{"format": 1, "sql": {"tools": {"mcp__db__sql": "sql"}}}`
	hooked := agent("tools: Read, Bash\nhooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: ./check.sh}]}]}")
	readsLittle := agent("tools: Read")
	readsLittle[policy.AgentDir+"/a.json"] = `{"format": 2, "read": ["*.md"]}`
	withCodex := func(config string) files {
		all := guard()
		all[client.CodexConfig] = config
		return all
	}
	const all, reads = "Read Bash Edit mcp__db__list mcp__db__sql Grep Glob", "Read mcp__db__list Grep Glob"
	for _, c := range []struct {
		about, to    string
		layer, guard files
		hold         client.Hold
		tools        string
	}{
		{"a policy", client.Codex, restricted, guard(), client.ByGuard, all},
		{"a policy", client.Copilot, restricted, guard(), client.ByGuard, all},
		{"a policy", client.OpenCode, restricted, guard(), client.ByGuard, all},
		{"a policy", client.Cursor, restricted, guard(), client.FewerTools, "Read Bash mcp__db__list mcp__db__sql Grep Glob"},
		{"a policy", client.Gemini, restricted, guard(), client.FewerTools, reads + " Bash(git diff)"},
		{"no guard", client.Codex, restricted, nil, client.LeftOut, ""},
		{"no guard", client.Copilot, restricted, nil, client.FewerTools, reads},
		{"no guard", client.OpenCode, restricted, nil, client.FewerTools, reads},
		{"no guard", client.Gemini, restricted, nil, client.FewerTools, reads},
		{"only a list", client.Codex, agent("tools: Read"), guard(), client.ByGuard, "Read"},
		{"only a list, and no guard", client.Codex, agent("disallowedTools: Edit"), nil, client.LeftOut, ""},
		{"only a list, and no guard", client.Gemini, agent("tools: Read"), nil, client.ByClient, "Read"},
		{"few files to read", client.Cursor, readsLittle, guard(), client.LeftOut, ""},
		{"few files to read", client.Codex, readsLittle, guard(), client.LeftOut, ""},
		{"few files to read", client.Gemini, readsLittle, guard(), client.LeftOut, ""},
		{"hooks turned off", client.Codex, agent("tools: Read"), withCodex("features.hooks = false"), client.LeftOut, ""},
		{"hooks turned off by the older name", client.Codex, agent("tools: Read"), withCodex("features.codex_hooks = false"), client.LeftOut, ""},
		{"terminals turned on", client.Codex, agent("tools: Read"), withCodex("features.unified_exec_tty = true"), client.LeftOut, ""},
		{"the user's own", client.Codex, agent("tools: Read"), withCodex("[agents.a]"), client.UsersOwn, ""},
		{"a hook of its own", client.Codex, hooked, guard(), client.LeftOut, ""},
		{"a hook of its own", client.OpenCode, hooked, guard(), client.FewerTools, "Read Grep Glob"},
		{"plan mode", client.Copilot, agent("tools: Read, Write\npermissionMode: plan"), guard(), client.FewerTools, "Read"},
		{"a part of a server", client.Gemini, agent("tools: Read, mcp__db\ndisallowedTools: mcp__db__sql"), guard(), client.FewerTools, "Read"},
		{"a server that it cannot name", client.Gemini, agent("tools: Read, mcp__my_db, mcp__my_db__sql"), guard(), client.FewerTools, "Read mcp__my_db__sql"},
		{"a built-in name", client.OpenCode, agent("name: Plan"), guard(), client.LeftOut, ""},
	} {
		got := translate(t, c.to, c.layer, c.guard)
		if a := got.Agents[0]; a.Hold != c.hold || strings.Join(a.Tools, " ") != c.tools {
			t.Errorf("%s, in %s: got %+v", c.about, c.to, a)
		}
		written := got.setting("agent").Get(got.Agents[0].Name) != nil ||
			slices.ContainsFunc(got.Files, func(f client.File) bool { return strings.Contains(f.Path, "/agents/") })
		if written == (c.hold == client.LeftOut || c.hold == client.UsersOwn) {
			t.Errorf("%s, in %s: written is %t", c.about, c.to, written)
		}
	}
}

func TestAServerBringsNoOtherWhoseNameStartsWithItsOwn(t *testing.T) {
	layer := agent("tools: mcp__db")
	layer[claude.MCPFile] = `{"mcpServers": {"db": {"command": "db"}, "db_admin": {"command": "db"}}}`
	permission := translate(t, client.OpenCode, layer, guard()).setting("agent", "a", "permission")
	if own, other := permission.Get("db_*").Scalar(), permission.Get("db_admin_*").Scalar(); own != "ask" || other != "deny" {
		t.Errorf("db_* is %q, and db_admin_* is %q", own, other)
	}
}

// Copilot would give its own shell for "my.db/execute" while that server is not running.
func TestAServersToolIsNotTakenForOneOfCopilots(t *testing.T) {
	layer := agent("tools: mcp__my_db__execute, mcp__my_db__Search, mcp__mine__create")
	layer[claude.MCPFile] = `{"mcpServers": {"my.db": {"command": "db"}}}`
	got := translate(t, client.Copilot, layer, guard()).files[".github/agents/a.agent.md"]
	if want := `tools: ["my-db-execute", "my-db-Search", "mine-create"]`; !strings.Contains(got, want) {
		t.Errorf("it lacks %s:\n%s", want, got)
	}
}

func TestAToolListIsWrittenInEachClientsWords(t *testing.T) {
	layer := agent("tools: Read, Edit, mcp__my_db__list\ndisallowedTools: Edit")
	layer[claude.MCPFile] = `{"mcpServers": {"my.db": {"command": "db"}}}`
	for _, c := range []struct{ to, file, want string }{
		{client.Copilot, ".github/agents/a.agent.md", `tools: ["read", "my.db/list"]`},
		{client.Gemini, ".gemini/agents/a.md", `tools: ["read_file", "mcp_my.db_list"]`},
		{client.Cursor, ".cursor/agents/a.md", "readonly: true"},
		{client.Codex, ".codex/agents/a.toml", `name = "a" # has limits`},
	} {
		if got := translate(t, c.to, layer, guard()).files[c.file]; !strings.Contains(got, c.want) {
			t.Errorf("%s lacks %s:\n%s", c.file, c.want, got)
		}
	}
	permission := translate(t, client.OpenCode, layer, guard()).setting("agent", "a", "permission")
	for tool, want := range (files{"edit": "deny", "bash": "deny", "*_*": "deny", "my_db_list": "ask", "read": ""}) {
		if got := permission.Get(tool).Scalar(); got != want {
			t.Errorf("in OpenCode, %s is %q", tool, got)
		}
	}
}

func TestAServersPermissionsCarryOver(t *testing.T) {
	layer := files{claude.MCPFile: `{"mcpServers": {"db": {"type": "http", "url": "https://db.test?readonly=true"}, "off": {"command": "x"}, "no": {"command": "x"}}}`,
		claude.SettingsFile: `{"disabledMcpjsonServers": ["off"], "hooks": {"PreToolUse": [{"command": "` + policy.Shim + `"}]}, "permissions": {
			"allow": ["mcp__db", "mcp__db__list", "mcp__db__put_one"], "ask": ["mcp__db__put_*"], "deny": ["mcp__db__drop", "mcp__no__*"]}}`}
	for _, c := range []struct{ to, keys, want string }{
		{client.Codex, "mcp_servers db url", "https://db.test?readonly=true"},
		{client.Codex, "mcp_servers db disabled_tools", "drop"},
		{client.Codex, "mcp_servers db default_tools_approval_mode", "prompt"},
		{client.Codex, "mcp_servers db tools list approval_mode", "approve"},
		{client.Codex, "mcp_servers db tools put_one approval_mode", ""},
		{client.Codex, "mcp_servers off command", ""},
		{client.OpenCode, "permission db_*", "allow"},
		{client.OpenCode, "permission db_put_*", "ask"},
		{client.OpenCode, "permission db_drop", "deny"},
		{client.OpenCode, "mcp no type", ""},
		{client.Gemini, "mcpServers db excludeTools", "drop"},
		{client.Gemini, "policyPaths", ".gemini/policies/loadout.toml ~/.gemini/policies"},
		{client.Copilot, "disabledMcpServers", "no off"},
		{client.Cursor, "mcpServers db url", "https://db.test?readonly=true"},
	} {
		n := translate(t, c.to, guard(), layer).setting(strings.Fields(c.keys)...)
		if got := strings.Join(n.Strings(), " "); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.to, c.keys, got, c.want)
		}
	}
}

func TestAVariableIsWrittenAsEachClientExpandsIt(t *testing.T) {
	layer := files{claude.MCPFile: `{"mcpServers": {"local": {"command": "x", "env": {"KEY": "${KEY}"}},
		"web": {"type": "http", "url": "${BASE:-https://web.test}/mcp", "headers": {"Authorization": "Bearer ${TOKEN}", "X-Org": "${ORG}"}},
		"odd": {"type": "http", "url": "https://odd.test/${PROJECT}"}}}`}
	for _, c := range []struct{ to, keys, want string }{
		{client.Codex, "mcp_servers local env_vars", "KEY"},
		{client.Codex, "mcp_servers web url", "https://web.test/mcp"},
		{client.Codex, "mcp_servers web bearer_token_env_var", "TOKEN"},
		{client.Codex, "mcp_servers web env_http_headers X-Org", "ORG"},
		{client.Codex, "mcp_servers odd url", ""},
		{client.OpenCode, "mcp web headers Authorization", "Bearer {env:TOKEN}"},
		{client.OpenCode, "mcp local environment KEY", "{env:KEY}"},
		{client.Cursor, "mcpServers odd url", "https://odd.test/${env:PROJECT}"},
		{client.Gemini, "mcpServers web url", "${BASE:-https://web.test}/mcp"},
	} {
		n := translate(t, c.to, guard(), layer).setting(strings.Fields(c.keys)...)
		if got := strings.Join(n.Strings(), " "); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.to, c.keys, got, c.want)
		}
	}
}

func TestADollarThatIsTextSurvivesInGemini(t *testing.T) {
	layer := files{claude.MCPFile: `{"mcpServers": {"s": {"command": "s", "env": {"A": "x$y-${SET}"}}}}`}
	if got := translate(t, client.Gemini, layer).setting("mcpServers", "s", "env", "A").Scalar(); got != `x\$y-${SET}` {
		t.Errorf("got %q", got)
	}
}

func TestAShellExpandsWhatCodexCannotAndNothingElse(t *testing.T) {
	const odd = "it's \"$HOME\" `id` \\ $(id)"
	server, err := json.Marshal(map[string]any{"command": "sh", "env": files{"RENAMED": "x-${SET}"},
		"args": []string{"-c", `printf '%s|' "$RENAMED" "$@"`, "sh", "${SET:-no}", "${UNSET:-" + odd + "}", odd}})
	testrepo.Must(t, err)
	got := translate(t, client.Codex, files{claude.MCPFile: fmt.Sprintf(`{"mcpServers": {"s": %s}}`, server)}).setting("mcp_servers", "s")
	cmd := exec.CommandContext(t.Context(), got.Get("command").Text, got.Get("args").Strings()...)
	cmd.Env = []string{"PATH=/usr/bin:/bin", "SET=a b"}
	if out, err := cmd.Output(); string(out) != "x-a b|a b|"+odd+"|"+odd+"|" || !slices.Equal(got.Get("env_vars").Strings(), []string{"SET", "UNSET"}) {
		t.Errorf("got %q, %v from %q", out, err, cmd.Args)
	}
}

func TestEachClientGetsTheInstructionsOnce(t *testing.T) {
	rules := files{".claude/rules/all.md": "RULE", "more.md": "IMPORT", "private.md": "PRIVATE"}
	const imports = "CLAUDE\n@more.md\n@private.md\n"
	for _, c := range []struct {
		about, to string
		layer     files
		copied    string // what the client would not find by itself
	}{
		{"alone", client.Codex, files{"CLAUDE.md": imports}, "IMPORT RULE"},
		{"beside AGENTS.md", client.Codex, files{"CLAUDE.md": imports + "@AGENTS.md", "AGENTS.md": "AGENTS"}, "CLAUDE IMPORT RULE"},
		{"all of which it reads", client.Copilot, files{"CLAUDE.md": imports}, ""},
		{"inside .claude", client.Copilot, files{".claude/CLAUDE.md": "CLAUDE\n@../more.md"}, "CLAUDE IMPORT"},
		{"imported by a rule", client.Copilot, files{".claude/rules/more.md": "@../../more.md"}, "IMPORT"},
		{"as a link", client.Codex, files{"CLAUDE.md": "-> AGENTS.md", "AGENTS.md": "AGENTS"}, "RULE"},
		{"the user's fallbacks", client.Codex, files{"CLAUDE.md": "CLAUDE", client.CodexConfig: "project_doc_fallback_filenames = []"}, "CLAUDE RULE"},
		{"the user's instructions", client.Codex, files{"CLAUDE.md": "CLAUDE", client.CodexConfig: "developer_instructions = 'x'"}, "CLAUDE RULE"},
		{"the user's patterns", client.OpenCode, files{"CLAUDE.md": imports, "opencode.json": `{"instructions": [".claude/rules/*.md"]}`}, "IMPORT"},
		{"beside AGENTS.md", client.Cursor, files{"CLAUDE.md": imports + "@AGENTS.md", "AGENTS.md": "AGENTS"}, "IMPORT RULE"},
		{"alone", client.Gemini, files{"CLAUDE.md": imports}, "RULE"},
		{"the user's setting", client.Gemini, files{"CLAUDE.md": "CLAUDE\n@AGENTS.md", "AGENTS.md": "AGENTS",
			client.GeminiSettings: `{"context": {"fileName": "AGENTS.md"}}`}, "CLAUDE RULE"},
	} {
		all := strings.Fields(strings.Join(slices.Collect(maps.Values(translate(t, c.to, guard(), rules, c.layer).files)), " "))
		copied := slices.DeleteFunc(all, func(word string) bool { return !claude.Names("AGENTS CLAUDE IMPORT PRIVATE RULE").Has(word) })
		if slices.Sort(copied); strings.Join(copied, " ") != c.copied {
			t.Errorf("%s, %s: copied %q", c.to, c.about, copied)
		}
	}
}

func TestCodexReadsInstructionsPastItsLimit(t *testing.T) {
	for size, want := range map[int]string{20_000: "", 40_000: "98304"} {
		if got := translate(t, client.Codex, files{"CLAUDE.md": strings.Repeat("a", size)}).setting("project_doc_max_bytes").Scalar(); got != want {
			t.Errorf("%d bytes: the limit is %q", size, got)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	layer := files{".claude/rules/a.md": "@.env and `@code`\n''' \"\"\" \x1b\n", ".claude/agents/private.md": "---\nname: p\ndescription: P\n---\n",
		".claude/agents/a.md": "---\nname: ../A b\ndescription: \"{file:.env} {env:KEY}\\nx: y\"\n---\n${HOME}\n"}
	if got := translate(t, client.OpenCode, layer); strings.Contains(string(got.Config.Data), "{file:.env}") || strings.Contains(string(got.Config.Data), "{env:") ||
		got.setting("agent", "../A b", "description").Text != "{file:.env} {env:KEY}\nx: y" || len(got.Agents) != 1 {
		t.Errorf("OpenCode: %s", got.Config.Data)
	}
	got := translate(t, client.Gemini, layer).files
	if d := claude.ReadDocument([]byte(got[".gemini/agents/a-b.md"])); len(d.Fields.Items) != 2 || strings.Contains(d.Body, "${HOME}") ||
		!strings.Contains(got[".gemini/instructions.md"], "\\@.env and `@code`") {
		t.Errorf("Gemini: %q", got)
	}
	if got := translate(t, client.Codex, layer).setting("developer_instructions").Scalar(); !strings.HasSuffix(got, "''' \"\"\" \x1b") {
		t.Errorf("Codex: %q", got)
	}
}

func TestAManualSkillStaysManual(t *testing.T) {
	layer := files{".claude/skills/ship/SKILL.md": "---\ndisable-model-invocation: true\n---\n# Ship it\n",
		".claude/skills/ship/agents/openai.yaml": "interface: {display_name: Ship}", ".claude/skills/ship/ref/a.txt": "a\r\n"}
	codex := translate(t, client.Codex, layer).files
	if codex[".agents/skills/ship/agents/openai.yaml"] != "interface: {display_name: Ship}\npolicy:\n  allow_implicit_invocation: false\n" ||
		codex[".agents/skills/ship/ref/a.txt"] != "a\r\n" || !strings.Contains(codex[".agents/skills/ship/SKILL.md"], "name: \"ship\"\ndescription: \"Ship it\"") {
		t.Errorf("Codex: %q", codex)
	}
	if got := translate(t, client.Gemini, layer); got.setting("skills", "disabled").Strings()[0] != "ship" || got.files[".gemini/commands/ship.toml"] == "" {
		t.Errorf("Gemini: %q", got.files)
	}
	if got := translate(t, client.OpenCode, layer); got.setting("permission", "skill", "ship").Scalar() != "deny" {
		t.Errorf("OpenCode: %s", got.Config.Data)
	}
}

func TestASkillThatAClientWouldSkipGetsAPlainCopy(t *testing.T) {
	for head, skippedBy := range map[string]string{
		"name: s\ndescription: Fixes":                                "",
		"description: Fixes":                                         client.OpenCode,
		"description: Use when: stuck\nname: s":                      client.Copilot,
		"name: s\ndescription: Fixes\nargument-hint: [file]":         client.Copilot,
		"name: s\ndescription: Fixes\ndisable-model-invocation: yes": client.Copilot,
		"name: s\ndescription: " + strings.Repeat("é", 1025):         client.Copilot,
	} {
		for _, to := range []string{client.Copilot, client.OpenCode} {
			got := translate(t, to, files{".claude/skills/s/SKILL.md": "---\n" + head + "\n---\nBody"}).files[".agents/skills/s/SKILL.md"]
			if (got != "") != (to == skippedBy) || (got != "" && client.SkillFault(to, claude.ReadDocument([]byte(got))) != "") {
				t.Errorf("%s, in %s: the copy is %q", head, to, got)
			}
		}
	}
}

func TestCopilotsAgentTakesThePlaceOfItsOriginal(t *testing.T) {
	got := translate(t, client.Copilot, files{".claude/agents/team/finder.md": "---\nname: scout\ndescription: Finds\n---\nFind."})
	if !strings.Contains(got.files[".github/agents/team/finder.agent.md"], `name: "scout"`) {
		t.Errorf("got %v", got.files)
	}
}

func TestACommandBecomesAManualSkill(t *testing.T) {
	for _, to := range []string{client.Codex, client.OpenCode, client.Gemini} {
		got := translate(t, to, files{".claude/commands/db/Reset.md": "Reset $ARGUMENTS\n"}).files[".agents/skills/db-reset/SKILL.md"]
		if d := claude.ReadDocument([]byte(got)); !claude.IsTrue(d.Fields.Get("disable-model-invocation")) || strings.TrimSpace(d.Body) != "Reset $ARGUMENTS" {
			t.Errorf("%s: %q", to, got)
		}
	}
}

func TestCursorGetsGlobsWithoutBraces(t *testing.T) {
	got := translate(t, client.Cursor, files{".claude/rules/web/ui.md": "---\npaths: ['src/**/*.{ts,tsx}', docs/API/**, Makefile, '!x']\n---\nRule"})
	if want := "globs: src/**/*.ts,src/**/*.tsx,docs/API/**,**/Makefile,**/Makefile/**\n"; !strings.Contains(got.files[".cursor/rules/web/ui.mdc"], want) {
		t.Errorf("got %q", got.files)
	}
}

func TestABOMAndCRLFGiveTheSameFiles(t *testing.T) {
	plain, saved := agent("tools: Read"), files{}
	maps.Copy(plain, files{"CLAUDE.md": "A\n@a.md\n", "a.md": "B\nC\n", "AGENTS.md": "D\n", ".claude/rules/r.md": "---\npaths: [a/b]\n---\nE\nF\n",
		".claude/skills/s/SKILL.md": "---\nname: s\ndescription: S\n---\nG\n", claude.MCPFile: "{\n\"mcpServers\": {\"s\": {\"command\": \"x\"}}}"})
	for name, content := range plain {
		saved[name] = text.BOM + strings.ReplaceAll(content, "\n", "\r\n")
	}
	for _, to := range client.Names() {
		if want, got := translate(t, to, guard(), plain).files, translate(t, to, guard(), saved).files; !maps.Equal(want, got) {
			t.Errorf("%s:\n got %q\nwant %q", to, got, want)
		}
	}
}
