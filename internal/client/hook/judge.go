package hook

import (
	"context"
	"path/filepath"

	"loadout/internal/client"
	"loadout/internal/guard"
	"loadout/internal/guard/shell"
)

// judge reaches the verdict on one payload.
type judge struct {
	*guard.Guard
	payload *payload
	caller  guard.Call // who calls, and from where
}

func (j judge) verdict(ctx context.Context) (verdict guard.Verdict) {
	p := j.payload
	if p.client == claudeCode {
		return j.Judge(ctx, j.call(p.Tool))
	}
	tool := p.claudeName()
	if tool == sessionTool {
		return verdict
	}
	// Claude Code applies the settings' rules and an agent's tool list itself. For the others the guard does.
	rules, find := readPermissions(j.Root()), readAgent
	tools := []string{tool}
	if tool == "" {
		tools = j.mcpNames(rules)
	}
	if p.client == client.Codex {
		find = readCodexAgent
	}
	agent := find(j.Root(), j.caller.Agent)
	for _, tool := range tools {
		call := j.call(tool)
		call.Permissions = rules.forSubject(j.Guard)
		// Codex reads files only through its shell.
		call.ShellOnlyReads = p.client == client.Codex && call.Kind == guard.Run && !agent.has("Bash") && agent.has("Read")
		for _, v := range []guard.Verdict{j.Judge(ctx, call), rules.forTool(call), j.byToolList(agent, call, tools), j.cursorAgent(call)} {
			if v.Decision > verdict.Decision {
				verdict = v
			}
		}
	}
	if verdict.Decision == guard.Ask && j.IsRestricted(j.caller.Agent) {
		verdict.Decision = guard.Deny
	}
	return verdict
}

// call returns the payload as a call of a tool, which has its name in Claude Code.
func (j judge) call(tool string) guard.Call {
	input := j.payload.arguments()
	call := ToolCall(tool, input)
	call.Dir, call.Agent, call.Restricted, call.SessionStart = j.caller.Dir, j.caller.Agent, j.caller.Restricted, j.caller.SessionStart
	if folder := firstText(input, workdirFields); folder != "" && call.Kind == guard.Run && j.payload.client != claudeCode {
		call.Dir = shell.Resolve(filepath.ToSlash(call.Dir), filepath.ToSlash(folder))
	}
	return call
}
