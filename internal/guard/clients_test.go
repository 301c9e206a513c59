package guard_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loadout/internal/client"
	"loadout/internal/client/hook"
	"loadout/internal/dev/testrepo"
	"loadout/internal/guard/policy"
	"loadout/internal/plan/merge"
)

type object = map[string]any

// payloadFor wraps a call as a client does. Cursor's form is from its documentation; the others are as captured.
func payloadFor(client, repo, agent, tool string, input any) string {
	p := object{"hook_event_name": "PreToolUse", "cwd": repo, "agent_type": agent, "tool_name": tool, "tool_input": input}
	maps.Copy(p, map[string]object{
		"codex":    {"turn_id": "1"},
		"copilot":  {"timestamp": "2027-01-02T12:00:00Z", "session_id": "one"},
		"gemini":   {"hook_event_name": "BeforeTool"},
		"cursor":   {"hook_event_name": "preToolUse", "cursor_version": "3.0.0", "cwd": "", "workspace_roots": []string{repo}},
		"opencode": {"input": object{"tool": tool}, "output": object{"args": input}},
	}[client])
	if client == "opencode" {
		delete(p, "tool_name")
		delete(p, "tool_input")
	}
	data, _ := json.Marshal(p)
	return string(data)
}

// ruleIn returns "pass", or a refusal's decision and rule, read from the fields that the client reads.
func ruleIn(t *testing.T, client, answer string) string {
	t.Helper()
	if answer == "" {
		return "pass"
	}
	var r struct {
		Decision, Reason, Permission string
		Message                      string `json:"agent_message"`
		HookSpecificOutput           struct{ PermissionDecision, PermissionDecisionReason string }
	}
	testrepo.Must(t, json.Unmarshal([]byte(answer), &r))
	said, found := map[string][2]string{"gemini": {r.Decision, r.Reason}, "cursor": {r.Permission, r.Message}}[client]
	if !found {
		said = [2]string{r.HookSpecificOutput.PermissionDecision, r.HookSpecificOutput.PermissionDecisionReason}
	}
	rule, _, _ := strings.Cut(strings.TrimPrefix(said[1], "Guard rule "), ":")
	return said[0] + " " + rule
}

func verdictIn(t *testing.T, client, payload string) string {
	t.Helper()
	var out bytes.Buffer
	testrepo.Must(t, hook.Run(hook.Options{}, strings.NewReader(payload), &out))
	return ruleIn(t, client, out.String())
}

func teamRepo(t *testing.T) string {
	repo := newRepo(t)
	testrepo.Write(t, repo, map[string]string{
		".claude/agents/team/finder.md": "---\nname: scout\ndescription: Finds\ntools: Read, Grep, mcp__my-docs__look-up\n---\n",
		".claude/agents/helper.md":      "---\nname: helper\ndescription: Helps\ndisallowedTools: Edit, Write, NotebookEdit, mcp__my-docs\n---\n",
		".claude/settings.local.json": `{"permissions": {"ask": ["Bash(make ship:*)"], "deny": ["Read(./private/**)", "Edit(/legal)",
			"Bash(acme * retire *)", "mcp__my-docs__wipe-*", "mcp__my-docs__index_drop", "WebFetch(domain:*.example.org)", "Agent(helper)"]}}`,
		".mcp.json":                     `{"mcpServers": {"my": {}, "my-docs": {}, "neon": {}, "neon_list": {}}}`,
		".cursor/agents/pr-reviewer.md": "---\nname: pr-reviewer\nreadonly: true\n---\n",
		".cursor/mcp.json":              `{"mcpServers": {"my-docs": {"command": "docs", "args": ["serve"]}}}`,
		".codex/config.toml":            "model = \"a\"\n\n[features]\nunified_exec_tty = false\n",
		".codex/agents/linked.toml":     "# " + client.DerivedFrom("shared/linked.md"),
		".codex/agents/deleted.toml":    "# " + client.DerivedFrom(".claude/agents/deleted.md"),
		"shared/linked.md":              "---\nname: linked\ntools: Read\n---\n",
		".codex/hooks.json":             `{"hooks": {"PreToolUse": []}}`,
		"opencode.json":                 "{\n// Ours\n\"theme\": \"a\", \"agent\": {\"scout\": {}}}",
		"private/plan.md":               "Plan.\n", "docs/a.md": "One\nTwo\n", ".claude/rules/a.md": "One\nTwo\n",
	})
	t.Chdir(repo)
	return repo
}

func TestEachClientsCalls(t *testing.T) {
	cases := testrepo.Read(t, "testdata", "clients.txt")
	repo := teamRepo(t)
	for line := range strings.Lines(strings.ReplaceAll(cases, "/repo", repo)) {
		call, want, isCase := strings.Cut(strings.TrimSpace(line), " => ")
		if !isCase {
			continue
		}
		words := strings.SplitN(call, " ", 4)
		payload := payloadFor(words[0], repo, strings.TrimPrefix(words[1], "-"), words[2], json.RawMessage(words[3]))
		if got := verdictIn(t, words[0], payload); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestEveryClientGetsTheSameVerdictOnACommand(t *testing.T) {
	sample := testrepo.Read(t, "testdata", "sample.jsonl")
	repo := teamRepo(t)
	shells := map[string]string{"codex": "Bash", "copilot": "Bash", "opencode": "bash", "gemini": "run_shell_command", "cursor": "Shell"}
	for line := range strings.Lines(strings.ReplaceAll(sample, "/repo", repo)) {
		var c struct {
			Want, Agent, Tool string
			Input             object
		}
		testrepo.Must(t, json.Unmarshal([]byte(line), &c))
		for client, tool := range shells {
			if c.Tool != "Bash" || (c.Agent != "" && (client == "gemini" || client == "cursor")) {
				continue
			}
			got := verdictIn(t, client, payloadFor(client, repo, c.Agent, tool, c.Input))
			if (got == "pass") != (c.Want == "allow") || (strings.HasPrefix(got, "ask") && client != "copilot") {
				t.Errorf("%s, %v: got %s, want %s", client, c.Input, got, c.Want)
			}
		}
	}
}

// The captured calls are harmless on the main thread, and those of a subagent all write.
func TestOtherClientsCapturedPayloads(t *testing.T) {
	files, _ := filepath.Glob("testdata/payloads/*/*.json")
	payloads := map[string]string{}
	for _, file := range files {
		payloads[file] = testrepo.Read(t, ".", file)
	}
	repo := teamRepo(t)
	testrepo.Write(t, repo, map[string]string{".claude/guard/agents/rev.json": `{"use": ["read"]}`, ".claude/guard/agents/cl-rev.json": `{"use": ["read"]}`})
	denied := 0
	for file, payload := range payloads {
		got := verdictIn(t, filepath.Base(filepath.Dir(file)), strings.ReplaceAll(payload, "/repo", repo))
		if namesAgent := strings.Contains(payload, `"agent_id"`); namesAgent != strings.HasPrefix(got, "deny agent-") || (!namesAgent && got != "pass") {
			t.Errorf("%s: %s", file, got)
		} else if namesAgent {
			denied++
		}
	}
	if denied != 5 {
		t.Errorf("%d payloads were denied", denied)
	}
}

func TestCallsThatAClientDescribesInFieldsOfItsOwn(t *testing.T) {
	teamRepo(t)
	const drop = `"{\"sql\": \"DROP TABLE t\"}"`
	for _, c := range [][3]string{
		{"cursor", "\ufeff" + `{"hook_event_name": "beforeShellExecution", "command": "git reset --hard"}`, "ask discard-work"},
		{"cursor", `{"hook_event_name": "beforeShellExecution", "command": "git status"}`, "pass"},
		{"cursor", `{"hook_event_name": "beforeReadFile", "file_path": ".env.local"}`, "deny secret-file"},
		{"cursor", `{"hook_event_name": "beforeMCPExecution", "tool_name": "run_sql", "tool_input": ` + drop + `}`, "ask sql-schema"},
		{"cursor", `{"hook_event_name": "beforeMCPExecution", "mcp_server_name": "my-docs", "tool_name": "wipe-all"}`, "deny settings-permission"},
		{"cursor", `{"hook_event_name": "beforeMCPExecution", "mcp_server_name": "my-docs", "tool_name": "run_sql", "tool_input": ` + drop + `}`, "pass"},
		{"cursor", `{"hook_event_name": "beforeMCPExecution", "command": "docs serve", "tool_name": "wipe-all"}`, "deny settings-permission"},
		{"codex", `{"turn_id": "1", "agent_type": "scout", "tool_name": "apply_pa`, "deny unreadable"},
		// Claude Code has an underscore for a dot in a name, Copilot a dash, and Gemini keeps it.
		{"copilot", `{"timestamp": "2027-01-02T12:00:00Z", "tool_name": "my-docs-index-drop"}`, "deny settings-permission"},
		{"copilot", `{"timestamp": "2027-01-02T12:00:00Z", "tool_name": "my-docs-index-list"}`, "pass"},
		{"gemini", `{"hook_event_name": "BeforeTool", "tool_name": "mcp_my-docs_index.drop",
			"mcp_context": {"server_name": "my-docs", "tool_name": "index.drop"}}`, "deny settings-permission"},
		{"gemini", `{"hook_event_name": "BeforeTool", "tool_name": "mcp_neon_run_sql", "tool_input": {"sql": "DROP TABLE t"},
			"mcp_context": {"server_name": "neon", "tool_name": "run_sql"}}`, "deny sql-schema"},
	} {
		if got := verdictIn(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestCopilotsMainThreadIsHeldAsTheAgentThatTheUserChose(t *testing.T) {
	repo, home := teamRepo(t), testrepo.Dir(t, nil)
	t.Setenv("COPILOT_HOME", home)
	const chosen = `{"type":"session.start"}` + "\n" + `{"type":"subagent.selected","data":{"agentName":"pr-reviewer"}}` + "\n" +
		`{"type":"user.message"}` + "\n"
	testrepo.Write(t, home, map[string]string{"session-state/one/events.jsonl": ""})
	time.AfterFunc(100*time.Millisecond, func() { _ = os.WriteFile(home+"/session-state/one/events.jsonl", []byte(chosen), 0o644) })
	if got := verdictIn(t, "copilot", payloadFor("copilot", repo, "", "Bash", object{"command": "touch a"})); got != "deny agent-command" {
		t.Errorf("with a log that is written late: got %s", got)
	}
	for log, want := range map[string]string{
		chosen: "deny agent-command", chosen + `{"type":"subagent.deselected","data":{}}`: "pass",
		strings.Replace(chosen, "}}", `},"agentId":"a subagent's"}`, 1): "pass",
	} {
		testrepo.Write(t, home, map[string]string{"session-state/one/events.jsonl": log})
		payload := payloadFor("copilot", repo, "", "Bash", object{"command": "touch a"})
		if got := verdictIn(t, "copilot", payload); got != want {
			t.Errorf("%s: got %s", log, got)
		}
		shim := exec.CommandContext(t.Context(), "sh", ".claude/hooks/guard.sh")
		shim.Env, shim.Stdin = []string{"PATH=" + home, "COPILOT_HOME=" + home}, strings.NewReader(payload)
		if answer, err := shim.Output(); err != nil || (len(answer) == 0) != (want == "pass") {
			t.Errorf("%s, without a binary: %s %v", log, answer, err)
		}
	}
}

// shimAnswer runs guard.sh as a client does, with a script in the binary's place unless that is empty.
func shimAnswer(t *testing.T, repo, binary string, call [5]string) string {
	t.Helper()
	bin := testrepo.Dir(t, nil)
	if binary != "" {
		testrepo.Write(t, bin, map[string]string{"loadout": "#!/bin/sh\n" + binary})
		testrepo.Must(t, os.Chmod(filepath.Join(bin, "loadout"), 0o700))
	}
	shim := exec.CommandContext(t.Context(), "sh", repo+"/.claude/hooks/guard.sh", "--client", call[0])
	shim.Env = []string{"PATH=" + bin}
	if call[0] == "copilot" || call[0] == "cursor" {
		shim.Args, shim.Env = shim.Args[:2], append(shim.Env, strings.ToUpper(call[0])+"_PROJECT_DIR="+repo)
	}
	shim.Stdin = strings.NewReader(payloadFor(call[0], repo, call[1], call[2], json.RawMessage(call[3])))
	answer, err := shim.CombinedOutput()
	testrepo.Must(t, err)
	return ruleIn(t, call[0], string(answer))
}

func TestCodexsAgentsAreHeldWhereLinksAreText(t *testing.T) {
	const head = "---\ndescription: Mine\nname: "
	repo := added(t, map[string]string{
		"common/a.md": head + "My Scout\ntools: Read\n---\n", "common/b.md": head + "free\n---\n", ".claude/agents/team": "-> ../../common",
	}, "codex")
	testrepo.Must(t, os.Remove(repo+"/.claude/agents/team"))
	testrepo.Write(t, repo, map[string]string{".claude/agents/team": "../../common"})
	t.Chdir(repo)
	for agent, denied := range map[string]bool{"My Scout": true, "free": false, "worker": false} {
		withBinary := verdictIn(t, "codex", payloadFor("codex", repo, agent, "Bash", object{"command": "touch a"}))
		without := shimAnswer(t, repo, "", [5]string{"codex", agent, "Bash", `{"command": "touch a"}`})
		if strings.HasPrefix(withBinary, "deny") != denied || strings.HasPrefix(without, "deny") != denied {
			t.Errorf("%s: %s, and without the binary %s", agent, withBinary, without)
		}
	}
}

func TestCodexsHookPassesAFolderThatHasOnlyHooksOfItsOwn(t *testing.T) {
	repo := added(t, map[string]string{"api/.codex/hooks.json": "{}"}, "core", "codex")
	hooks := merge.ReadLenientJSON([]byte(testrepo.Read(t, repo, client.CodexHooks))).Get("hooks").Get("PreToolUse")
	shim := exec.CommandContext(t.Context(), "sh", "-c", hooks.Items[0].Get("hooks").Items[0].Get("command").Text)
	shim.Dir, shim.Env = repo+"/api", []string{"PATH=/usr/bin:/bin"}
	shim.Stdin = strings.NewReader(payloadFor("codex", shim.Dir, "pr-reviewer", "Bash", object{"command": "touch a"}))
	if answer, err := shim.Output(); err != nil || !strings.HasPrefix(ruleIn(t, "codex", string(answer)), "deny") {
		t.Errorf("got %s, %v", answer, err)
	}
}

// The binary would let the call through in the end, as a client does that has waited long enough.
func TestTheShimAnswersForABinaryThatHangs(t *testing.T) {
	repo := teamRepo(t)
	testrepo.Write(t, repo, map[string]string{policy.Shim: strings.Replace(testrepo.Read(t, repo, policy.Shim), "sleep 6", "sleep 0.2", 1)})
	for _, c := range [][5]string{
		{"codex", "pr-reviewer", "Bash", `{"command": "touch a"}`, "deny no-binary"},
		{"copilot", "pr-reviewer", "Bash", `{"command": "touch a"}`, "deny no-binary"},
		{"cursor", "", "Task", `{"subagent_type": "documentarian"}`, "deny no-binary"},
		{"copilot", "", "Bash", `{"command": "touch a"}`, "pass"},
	} {
		if got := shimAnswer(t, repo, "command -p sleep 5", c); got != c[4] {
			t.Errorf("%v: %s", c, got)
		}
	}
}

func TestTheShimAnswersEachClientWhenTheBinaryCannot(t *testing.T) {
	repo := teamRepo(t)
	for about, binary := range map[string]string{"missing": "", "crashes": "exit 1", "prints junk": "echo junk"} {
		for _, c := range [][5]string{
			{"codex", "pr-reviewer", "Bash", `{"command": "touch a"}`, "deny no-binary"},
			{"codex", "", "spawn_agent", `{"agent_type": "pr-reviewer"}`},
			{"codex", "pr-reviewer", "spawn_agent", `{"agent_type": "worker"}`, "deny no-binary"},
			{"codex", "scout", "apply_patch", `{}`, "deny no-binary"},
			{"codex", "", "Bash", `{"command": "touch a"}`},
			{"codex", "", "Bash", `{"command": "cat './.env.local'|head"}`, "deny no-binary"},
			{"codex", "", "Bash", `{"command": "echo \"a\"; cat \".env.local\""}`, "deny no-binary"},
			{"codex", "", "apply_patch", `{"command": "+Keys go into .env.local"}`},
			{"copilot", "pr-reviewer", "Bash", `{"command": "touch a"}`, "deny no-binary"},
			{"codex", "", "Bash", `{"command": "echo \"a\", b; cat .env.local"}`, "deny no-binary"},
			{"copilot", "documentarian", "Write", `{"file_text": "` + strings.Repeat("Text. ", 20_000) + `", "path": "a"}`, "deny no-binary"},
			{"copilot", "pr-reviewer", "Read", `{"path": "README.md"}`},
			{"opencode", "pr-reviewer", "write", `{"filePath": "a"}`, "deny no-binary"},
			{"opencode", "pr-reviewer", "read", `{"filePath": ".env.example"}`},
			{"gemini", "", "read_file", `{"file_path": ".env.local"}`, "block no-binary"},
			{"cursor", "", "Task", `{"subagent_type": "documentarian"}`, "deny no-binary"},
			{"cursor", "", "Task", `{"subagent_type": "pr-reviewer"}`},
		} {
			if got := shimAnswer(t, repo, binary, c); got != cmp.Or(c[4], "pass") {
				t.Errorf("%s, %.80q: %s", about, c, got)
			}
		}
	}
}
