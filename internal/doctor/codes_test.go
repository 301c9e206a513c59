package doctor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loadout/internal/doctor"
)

// example is a repo and all the codes that it gives. None means that it is odd but right.
type example struct {
	want string
	repo files
}

const (
	ownHook  = "\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - {type: command, command: exit 2}"
	shimHook = "\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: exec sh \"$d/.claude/hooks/guard.sh\" a"
	rooted   = `"$CLAUDE_PROJECT_DIR"/`
)

// hookRunning returns frontmatter with one hook, whose command is the given YAML.
func hookRunning(command string) string {
	return "\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: " + command
}

func guardRule(command string) files {
	return files{".claude/guard/team.json": `{"rules": [{"id": "deploy", "decision": "ask", "reason": "It is live.", "commands": [` + toJSON(command) + `]}]}`}
}

// manySkills returns skills with descriptions of 500 characters.
func manySkills(n int, fields string) files {
	all := files{}
	for i := range n {
		all[fmt.Sprintf(".claude/skills/chore-%d/SKILL.md", i)] = page("description: " + strings.Repeat("x", 500) + "\n" + fields)
	}
	return all
}

func agentExamples() []example {
	return []example{
		{"", agent("tools: Read Grep\nmodel: Sonnet\nmaxTurns: \"5\"\neffort: 3\nbackground: true\nisolation: worktree\nid: x\nversion: 1\nmode: subagent")},
		{"", agent("tools: '*'\nmodel: us.anthropic.claude-sonnet-4-5\ndisallowedTools: mcp__*, MultiEdit")},
		{"", agent("tools: Read, Write\nmemory: project")},
		{"", agent("tools: Read\nmemory: project\ndisallowedTools: Write, Edit")},
		{"", agent("tools: mcp__my_db__query, mcp__plugin_kit_x").and(".mcp.json", `{"mcpServers": {"my.db": {"command": "x"}}}`)},
		{"", described("Reviews. # a note", "tools: Read # enough")},
		{"", described("Sets up read-only replicas.", "tools: Write")},
		{"", described("Read-only reviewer.", "tools: Read, Bash"+ownHook)},
		{"", described("Read-only.", "tools: mcp__db").and(".mcp.json", server(`"type": "http", "url": "https://x.test/mcp?readonly=true"`)[".mcp.json"])},
		{"", files{".claude/agents/docs/style.md": "# Style\n```\n---\nname: x\n---\n```\n", ".claude/agents/a.md.disabled": page("name: a")}},
		{"agent-no-frontmatter", files{agentFile: "You review code.\n"}},
		{"frontmatter-not-first", files{agentFile: "<!-- generated -->\n" + page("name: a\ndescription: b")}},
		{"frontmatter-unclosed", files{agentFile: "---\nname: a\n"}},
		{"frontmatter-cut", described("Before --- after", "tools: Read")},
		{"frontmatter-cut", described("|\n  Before\n  ---\n  after", "tools: Read")},
		{"frontmatter-invalid", files{agentFile: page("name:a\ndescription: b")}},
		{"frontmatter-invalid", agent("tools:\u00a0Read")},
		{"frontmatter-not-first", files{agentFile: "---\rname: a\rdescription: b\r---\r"}},
		{"value-cut", described("Fixes issue #12 and more", "tools: Read")},
		{"key-repeated", agent("tools: Read\ntools: Bash")},
		{"agent-name", files{agentFile: page("name: 7\ndescription: b\ntools: Read")}},
		{"agent-name", files{agentFile: page("name: db:read\ndescription: b\ntools: Read")}},
		{"agent-name", files{agentFile: page("name: " + strings.Repeat("a", 257) + "\ndescription: b\ntools: Read")}},
		{"agent-description", described(`""`, "tools: Read")},
		{"agent-duplicate", agent("tools: Read").and(".claude/agents/b.md", agent("tools: Bash")[agentFile])},
		{"agent-limit-ignored", agent("allowedTools: Read")},
		{"agent-limit-ignored", agent("Tools: Read")},
		{"key-near-miss", agent("tools: Read\npermision-mode: plan\npermission_mode: plan")},
		{"agent-scope-ignored", agent("tools: Read, Bash(git diff *)")},
		{"agent-scope-ignored", agent("tools: Agent(Explore)")},
		{"agent-scope-removes", agent("disallowedTools: Bash(git push *)")},
		{"agent-cannot-start", agent("tools: read, grep")},
		{"agent-cannot-start", agent("tools: all")},
		{"tool-unknown", agent("tools: Read, MultiEdit")},
		{"tool-unknown", agent("tools: Read, mcp__*")},
		{"tool-unknown", agent(`disallowedTools: "*"`)},
		{"agent-memory-writes", agent("tools: Read, Bash\nmemory: user")},
		{"agent-inherits-tools agent-not-read-only", described("A read-only reviewer.", "")},
		{"agent-not-read-only", described("Reviews (read only).", "tools: Read, Bash")},
		{"agent-not-read-only", agent("readonly: true\ndisallowedTools: Write, Edit")},
		{"agent-not-read-only", described("Read-only.", "tools: mcp__db__run_sql").and(".mcp.json", server(`"command": "x"`)[".mcp.json"])},
		{"agent-search-tools", agent("tools: Grep, Bash")},
		{"agent-permission-mode", agent("tools: Read\npermissionMode: plan")},
		{"model-unknown", agent("tools: Read\nmodel: gpt-4o")},
		{"value-ignored value-ignored", agent("tools: Read\nmaxTurns: many\nbackground: yes")},
		{"value-ignored", agent("tools: Read\nmcpServers:\n  db:\n    command: x")},
		{"value-odd", agent("tools: Read\ncolor: teal")},
		{"server-unknown", agent("tools: Read, mcp__db__query")},
		{"skill-unknown", agent("tools: Read\nskills: s").and(skillFile, page("disable-model-invocation: true"))},
		{"builtin-replaced", files{agentFile: page("name: Explore\ndescription: b\ntools: Read")}},
		{"file-misplaced", files{".claude/agent/a.md": page("name: a")}},
		{"file-misplaced", files{".claude/agents/a.MD": page("name: a")}},
		{"file-misplaced", files{".claude/agents/a.txt": page("name: a")}},
		{"file-unreadable", files{agentFile: "\x00\x01"}},
		{"file-unreadable", files{agentFile: "\xff\xfe-\x00"}},
		{"file-unreadable", files{agentFile: strings.Repeat("x", 1<<20+1)}},
		{"file-unreadable", agent(strings.Repeat("key: value\n", 4000))},
		{"file-unreadable", files{".claude/skills": "../.agents/skills"}},
		{"layer-in-subfolder", files{"apps/web/" + agentFile: ""}},
		{"hook-script-missing", agent("tools: Bash" + shimHook)},
		{"guard-policy", agent("tools: Bash"+shimHook).and(".claude/hooks/guard.sh", "", ".claude/guard/x.json", "{}")},
		{"guard-policy", agent("tools: Bash").and(".claude/guard/agents/a.json", "{}")},
		{"guard-policy", files{".claude/guard/x.json": "{,}"}},
		{"guard-policy", guardRule("Bash(npm run deploy)")},
		{"guard-policy", guardRule("make build && make deploy")},
		{"", guardRule("npm run deploy")},
		{"file-unreadable", files{agentFile: "../../team/a.md", "team/a.md": ""}},
		{"guard-binary-missing", described("Read-only.", "tools: Bash"+shimHook).and(".claude/hooks/guard.sh", "", ".claude/guard/agents/a.json", "{}")},
	}
}

func textExamples() []example {
	return []example{
		{"", files{skillFile: "No frontmatter.\n\n---\n\nMore.", ".claude/skills/README.md": "", ".claude/skills/s/notes/more.md": ""}},
		{"", skill("argument-hint: [a] [b]\nallowed-tools: Bash(git add:*) Read\nuser-invocable: no\nversion: 2\ncontext: fork\nagent: Explore")},
		{"", files{".claude/skills/kit/.claude-plugin/plugin.json": "{}", ".claude/skills/kit/skills/s/SKILL.md": ""}},
		{"", files{".claude/commands/git/commit.md": page(`name: "Git: Commit"`)}},
		{"frontmatter-invalid", skill("argument-hint: \"a\" \"b\"")},
		{"frontmatter-not-first", files{skillFile: "\n" + page("disable-model-invocation: true")}},
		{"key-near-miss", skill("tools: Read")},
		{"key-near-miss", skill("user-invokable: false")},
		{"agent-unknown", skill("context: fork\nagent: explore")},
		{"agent-unknown", settings(`"agent": "nobody"`)},
		{"skill-duplicate", skill("").and(".claude/commands/s.md", "x")},
		{"value-ignored", files{".claude/commands/s.md": page("name: other")}},
		{"value-ignored", skill("disable-model-invocation: true\nuser-invocable: false")},
		{"skill-other-client", files{".agents/skills/s/SKILL.md": ""}},
		{"skill-listing-cut", skill("when_to_use: " + strings.Repeat("x", 1600))},
		{"skill-runs-shell", files{skillFile: "Status: !`git status`"}},
		{"file-misplaced", files{".claude/skills/team/deploy/SKILL.md": ""}},
		{"skill-name-reserved", files{".claude/skills/Claude-API/SKILL.md": "x"}},
		{"skill-name-reserved", files{".claude/skills/synced/SKILL.md": "x"}},
		{"skill-name-reserved", files{".claude/commands/workflow-authoring.md": "x"}},
		{"", files{".claude/commands/synced.md": "x"}},
		{"", manySkills(44, "")},
		{"skill-listing-cut", manySkills(48, "")},
		{"", manySkills(48, "disable-model-invocation: true")},
		{"", manySkills(48, "").and(settingsFile, `{"skillListingBudgetFraction": 0.02}`)},

		// Links that git checked out as text.
		{"file-unreadable", files{skillFile: "../../../common/SKILL.md"}},
		{"file-unreadable", files{".claude/skills/s": "../../common/s"}},
		{"file-unreadable", files{".claude/rules/shared": "../../common"}},
		{"file-unreadable", files{"CLAUDE.md": "AGENTS.md", "AGENTS.md": "Tabs."}},
		{"file-unreadable", files{".claude": "../team"}},
		{"file-unreadable", command("sh "+rooted+scriptFile).and(scriptFile, "../../check.sh")},
		{"", files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Tabs."}},

		{"", rule("id: r-1\npaths: **/*.ts")},
		{"", rule(`paths: ["/src/**", "!src/gen/**", "*.[jt]s", "src/[a-z]/x", "{src,lib}/**"]`)},
		{"", rule("globs: src/**\nalwaysApply: true")},
		{"", rule("title: \"a\" b")},
		{"rule-always-loads", rule("paths: []")},
		{"key-near-miss", rule("path: src/**")},
		{"frontmatter-not-first", files{ruleFile: "\n" + page("paths: src/**")}},
		{"path-never-matches", rule("paths: ./src/**")},
		{"path-never-matches", rule("paths: [**/*.ts]")},
		{"path-never-matches", rule(`paths: "src/[...slug]/**"`)},
		{"path-never-matches", rule(`paths: "!src/**"`)},
		{"path-absent", rule("paths: lib/**")},
		{"path-absent", rule("paths: src/**/*.tsx")},
		{"path-absent", rule(`paths: ["*.vue", "!*.ts"]`).and("node_modules/x/a.vue", "")},
		{"path-absent", rule("paths: web/src").and("apps/web/src/a.ts", "")},
		{"path-absent", rule("paths: /lib/**").and("apps/lib/a.ts", "")},
		{"path-absent", skill("paths: '*.go'")},
		{"", rule("paths: lib/**").and("apps/lib/a.ts", "")},
		{"", rule("paths: lib/**, docs/*.md, SRC/*.{js,TS}")},
		{"", rule(`paths: "{lib/**,*.ts}"`)},
		{"", rule(`paths: 'app/\[id\]/*'`).and("app/[id]/page.tsx", "")},
		{"", rule("paths: '**/*.yml'").and(".github/workflows/ci.yml", "")},
		{"", rule("paths: node_modules/x/*.md").and("node_modules/x/a.md", "")},
		{"file-misplaced", files{".claude/rules/r.mdc": ""}},

		{"", files{"CLAUDE.md": "Ask @ann, use @types/node and @/lib/x.ts, `@a.md` (@b.md) x@c.md\n```\n@d.md\n```\n<!-- @e.md -->\n\n    @f.md"}},
		{"", files{"CLAUDE.md": "See **@docs/a.md**, or @AGENTS.md.", "docs/a.md": "@../CLAUDE.md", "AGENTS.md": "Tabs."}},
		{"", files{"CLAUDE.md": "Tabs.\n", "AGENTS.md": "Tabs."}},
		{"import-missing", files{ruleFile: "@docs/a.md", "docs/a.md": ""}},
		{"import-missing", files{"CLAUDE.md": "See\u00a0@a.md\u00a0too"}},
		{"", agent("tools: Read, LS").and(doctor.SilenceFile, "# why\rtool-unknown **\r")},
		{"import-not-loaded", files{"CLAUDE.md": "@../other/a.md"}},
		{"import-not-loaded", files{"CLAUDE.md": "@1.md", "1.md": "@2.md", "2.md": "@3.md", "3.md": "@4.md", "4.md": "@5.md", "5.md": ""}},
		{"import-personal", files{"CLAUDE.md": "@~/.claude/mine.md"}},
		{"import-personal", files{"CLAUDE.md": "@notes.md", "notes.md": "", ".gitignore": "notes.md"}},
		{"ignore-file-unread", files{".claudeignore": "# secrets\n.env\n"}},
		{"ignore-file-unread", files{".claude/ignore": ".env\n"}},
		{"", files{".claudeignore": "# nothing yet\n"}},
		{"", command("claude-ignore").and(".claudeignore", ".env")},
		{"agents-md-unread", files{"CLAUDE.local.md": "Mine.", "AGENTS.md": "Tabs."}},
		{"context-large", files{"CLAUDE.md": strings.Repeat("word ", 9000)}},
		{"secret-literal", files{"CLAUDE.md": "Use " + fakeKey + ", not ghp_your_token_goes_right_here."}},
		{"silence-invalid", files{doctor.SilenceFile: "# why\nno-such-code x\n"}},
	}
}

func settingsExamples() []example {
	return []example{
		{"", files{settingsFile: "", ".mcp.json": "{}"}},
		{"", settings(`"disableAllHooks": true, "//": 1, "//": 2`)},
		{"", permission("deny", "mcp__db__run_sql(sql:insert*)")},
		{"", permission("deny", "Bash(echo $(date))")},
		{"", permission("allow", "mcp__db__run_*")},
		{"json-invalid", settings(`"a": 1,`)},
		{"json-invalid", files{".claude/settings.local.json": "[]"}},
		{"settings-discarded", settings(`"permissions": {"defaultMode": "readonly"}`)},
		{"key-near-miss", settings(`"permission": {}`)},
		{"permission-not-enforced", settings(`"deny": ["Bash"]`)},
		{"permission-not-enforced", settings(`"permissions": {"denied": ["Bash"]}`)},
		{"permission-not-enforced", permission("deny", "Bash(rm *")},
		{"permission-not-enforced", permission("deny", "bash(rm *)")},
		{"permission-not-enforced", permission("deny", "Bash(rm *), Bash(mv *)")},
		{"permission-not-enforced", permission("ask", "WebFetch(https://x.test/a)")},
		{"permission-not-enforced", permission("deny", "Read(/home/ann/private/**)")},
		{"permission-not-enforced", permission("ask", "Edit(/etc)")},
		{"permission-ignored", permission("allow", "Read(/opt/**)")},
		{"permission-ignored", permission("deny", "Edit(/tmp/**)")},
		{"", permission("deny", "Read(/home/private/**)").and("home/page.tsx", "")},
		{"", permission("deny", "Read(//home/ann/**)")},
		{"", permission("deny", "Read(/secrets/**)")},
		{"json-invalid permission-not-enforced", settings("// why\n" + `"permissions": {"deny": ["bash"]}`)},
		{"started-in-subfolder", matcher("Bash").and("sub/here", "x")},
		{"", files{"sub/here": "x"}},
		{"permission-ignored", permission("allow", "mcp__docs__:*")},
		{"permission-ignored", permission("allow", "mcp__db__run(sql:*)")},
		{"permission-ignored", permission("deny", "Shell(rm *)")},
		{"permission-redundant", settings(`"permissions": {"deny": ["Write(a)", "Edit(a)"]}`)},

		{"", matcher("Edit|MultiEdit|Write")},
		{"", matcher("mcp__db__.*")},
		{"", matcher("^(?!Read)")},
		{"", matcher("Task")},
		{"", hook("Write", `"type": "command", "command": "exit 2", "if": "Write(src/**)"`)},
		{"", command(`[ -f ` + rooted + `x.sh ] && sh ` + rooted + `x.sh || true`)},
		{"", command(`cd "$CLAUDE_PROJECT_DIR" && sh `+scriptFile).and(scriptFile, "exit 2")},
		{"", command(`jq -r .a | { read f; echo "$f" >>"$HOME/log.sh"; } # ./x.sh`)},
		{"", command(`node `+rooted+".claude/hooks/a.js").and(".claude/hooks/a.js", "import './lib'\r\n", ".claude/hooks/lib.js", "")},
		{"hook-never-fires", matcher("bash")},
		{"hook-never-fires", matcher("Bash(git *)")},
		{"hook-never-fires", matcher("*Bash")},
		{"hook-never-fires", matcher("mcp__db")},
		{"hook-never-fires", matcher(`\.ts$`)},
		{"hook-never-fires", hook("Bash", `"type": "command", "command": "exit 2", "if": "git *"`)},
		{"hook-matcher-part", matcher("Edit|write")},
		{"hook-malformed", settings(`"hooks": [{"event": "Stop"}]`)},
		{"hook-malformed", settings(`"hooks": {"PostToolUse": [{"command": "x"}]}`)},
		{"hook-event-unknown", settings(`"PreToolUse": [{"hooks": []}]`)},
		{"hook-event-unknown", settings(`"hooks": {"PreCommit": []}`)},
		{"hook-cannot-block", command("echo no; exit 1")},
		{"hook-cannot-block", command(`echo '{"permissionDecision": "deny"}'`)},
		{"hook-cannot-block", command(`echo '{"decision": "deny"}'`)},
		{"", command(`echo '{"decision": "block", "reason": "denied"}' || exit 1`)},
		{"hooks-disabled", matcher("Bash").and(".claude/settings.local.json", `{"disableAllHooks": true}`)},
		{"hook-script-missing", command("python3 " + rooted + "x.py")},
		{"hook-script-not-executable", command(rooted+"plain.sh").and("plain.sh", "#!/bin/sh\n")},
		{"hook-script-crlf", command("sh "+rooted+scriptFile).and(scriptFile, "exit 2\r\n")},
		{"hook-script-ignored", command("sh "+rooted+scriptFile).and(scriptFile, "", ".gitignore", scriptFile)},
		{"hook-script-ignored", agent("tools: Read"+hookRunning("sh "+rooted+scriptFile)).and(scriptFile, "", ".gitignore", scriptFile)},
		{"", command("sh "+rooted+scriptFile).and(scriptFile, "", ".gitignore", scriptFile+" "+settingsFile)},
		{"key-near-miss", hook("Bash", `"type": "command", "command": "exit 2", "timeout_ms": 500`)},
		{"key-near-miss", hook("Bash", `"type": "command", "command": "exit 2", "timeoutSec": 5`)},
		{"key-near-miss", server(`"command": "x", "startup_timeout_sec": 5`)},
		{"value-ignored", hook("Bash", `"type": "command", "command": "exit 2", "enabled": false`)},
		{"value-ignored", settings(`"hooks": {"Stop": [{"timeout": 5, "hooks": []}]}`)},
		{"", command("notes get --key release_notes_2026_q3")},
		{"", command("vault read --secret billingDatabase2026Eu")},
		{"", settings(`"env": {"CACHE_KEY": "build-linux-node24-v3"}`)},
		{"secret-literal", command("notes get --key 9f8e7d6c5b4a3928f1e0d9c8")},
		{"secret-literal", command("notes get --key R7x2Lq9Vb4Nm8Kd3Zs6Wt1Hy")},
		{"secret-literal", command("notes get --key tok_qe7rituv2moxa9zulpy4")},
		{"secret-literal", command("login --password correct_horse_battery_9")},
		{"hook-script-unused", files{scriptFile: "#!/bin/sh\n"}},
		{"hook-exec-form", hook("Bash", `"type": "command", "command": "tool guard", "args": []`)},
		{"hook-exec-form", hook("Bash", `"type": "command", "command": "sh", "args": ["$CLAUDE_PROJECT_DIR/x.sh"]`)},
		{"hook-path-unquoted", command("$CLAUDE_PROJECT_DIR/"+scriptFile).and(scriptFile, "#!/bin/sh\n")},
		{"hook-path-relative", command("bash ./"+scriptFile).and(scriptFile, "")},
		{"hook-path-personal", command("~/bin/check.sh")},
		{"hook-input-variable", command(`prettier --write "$CLAUDE_FILE_PATHS"`)},
		{"hook-input-variable", command(rooted+scriptFile).and(scriptFile, "#!/bin/sh\necho \"$CLAUDE_TOOL_INPUT\"")},
		{"hook-needs-bash", command(`if [[ -n "$A" ]]; then exit 2; fi`)},
		{"program-missing", command("absent guard")},

		{"", server(`"command": "/Applications/My App.app/bin/x", "env": {"A": "${A:-b}", "PRICE": "$5", "KEY": "${KEY}"}`)},
		{"", server(`"command": "sh", "args": ["-c", "x $HOME postgres://me:postgres@localhost/db"]`)},
		{"mcp-no-servers", files{".mcp.json": `{"servers": {}}`}},
		{"file-misplaced", files{".claude/.mcp.json": "{}"}},
		{"mcp-server-dropped", server(`"type": "remote", "url": "https://x.test"`)},
		{"mcp-server-dropped", server(`"command": "x", "args": "-y"`)},
		{"mcp-server-dropped", server(`"command": "x", "env": {"PORT": 1}`)},
		{"mcp-command-spaces", server(`"command": "python3 server.py"`)},
		{"mcp-variable-literal", server(`"command": "x", "env": {"A": "$TOKEN"}`)},
		{"mcp-variable-literal", server(`"command": "x", "args": ["${CLAUDE_PROJECT_DIR}/s.py"]`)},
		{"mcp-variable-unset", server(`"type": "http", "url": "https://x.test", "headers": {"A": "Bearer ${UNSET}"}`)},
		{"secret-literal", server(`"command": "x", "args": ["--api-key", "9f8e7d6c5b4a3928f1e0d9c8"]`)},
		{"secret-literal", server(`"command": "x", "args": ["postgres://me:hunter2x@db.x.test/a"]`)},
	}
}

func examples() []example {
	return slices.Concat(clientExamples(), agentExamples(), textExamples(), settingsExamples())
}

func TestExamples(t *testing.T) {
	for _, e := range examples() {
		report := check(e.repo)
		if got := codes(report); got != e.want {
			t.Errorf("%.300q\n got %s, want %s\n%+v", e.repo, got, e.want, report.Findings)
		}
		for _, f := range report.Findings {
			if f.File == "" || f.Line < 1 || f.Message == "" || f.Fix == "" || strings.Contains(f.Message+f.Fix, "%!") {
				t.Errorf("incomplete: %+v", f)
			}
		}
	}
}

func TestEveryCodeHasAnExample(t *testing.T) {
	shown := []string{string(doctor.SlotUnwired), string(doctor.LockUnreadable), string(doctor.InstructionStale)} // in the command's scripts
	for _, e := range examples() {
		shown = append(shown, strings.Fields(e.want)...)
	}
	for _, rule := range doctor.Rules() {
		if !slices.Contains(shown, string(rule.Code)) {
			t.Errorf("no example gives %s", rule.Code)
		}
	}
}
