// Package hook speaks each client's hook protocol: it turns a payload into the guard's calls, and the verdict into that client's reply.
package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard"
)

// claudeCode stands beside the names in the package client.
const claudeCode = "claude"

// Options are what a hook's command line says about a call.
type Options struct {
	Agent  string // set by a restricted agent's own hook
	Client string // if empty, the payload shows which it is
}

// Run answers one hook call. A call passes in silence, since an explicit allow would skip the user's own prompt,
// and is refused in JSON.
func Run(o Options, in io.Reader, out io.Writer) error {
	if o.Client != "" && !slices.Contains(client.Names(), o.Client) {
		return fmt.Errorf("there is no client %q\nName one of: %s", o.Client, strings.Join(client.Names(), ", "))
	}
	p, failure := readPayload(in, o.Client)
	here, _ := os.Getwd() // only a fallback, for when the client names no folder
	started := os.Getenv(claude.ProjectDirVariable)
	if p.client == client.Codex || p.client == client.OpenCode {
		started = here // they do not set the variable, and a call's own folder may be in another repo
	}
	g := OpenGuard(started, p.Dir, here)
	caller := guard.Call{
		Dir: cmp.Or(p.Dir, started, here), Agent: cmp.Or(o.Agent, p.Agent), Restricted: o.Agent != "", SessionStart: p.sessionStart,
	}
	// In Codex nothing else holds any subagent to its tools, so a call of one that cannot be judged is denied.
	unjudged := caller
	unjudged.Restricted = caller.Restricted || (p.client == client.Codex && p.Agent != "")
	var verdict guard.Verdict
	switch {
	case !p.isBeforeCall():
	case failure.Rule != "":
		verdict = g.Unjudged(unjudged, failure)
	default:
		verdict = g.InTime(unjudged, judge{g, p, caller}.verdict)
	}
	switch {
	case verdict.Decision != guard.Pass:
		return json.NewEncoder(out).Encode(p.refusal(verdict))
	case len(g.Policy.Faults) > 0:
		return json.NewEncoder(out).Encode(p.note(fmt.Sprintf(
			"The guard's policy has an error: %v. Until it is repaired, that file's rules are off and restricted agents are denied.",
			g.Policy.Faults[0])))
	}
	return nil
}

type object = map[string]any

// canAsk reports whether the client puts the call to the user when a hook says "ask".
// Codex, and Cursor for most events, would run it. Gemini would hang when headless. OpenCode has no such answer.
func (p *payload) canAsk() bool {
	return p.client == claudeCode || p.client == client.Copilot || p.Event == cursorShellEvent || p.Event == cursorMCPEvent
}

// refusal has no field that the client does not know, since Codex drops such a reply and runs the call.
func (p *payload) refusal(v guard.Verdict) object {
	message := v.Message()
	if v.Decision == guard.Ask && !p.canAsk() {
		v.Decision = guard.Deny
		message += "\nThe guard cannot ask for approval in this client. If this is what the user wants, they must do it themselves."
	}
	decision := v.Decision.String()
	specific := object{"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": message}
	switch p.client {
	case client.Gemini:
		return object{"decision": decision, "reason": message}
	case client.Cursor:
		return object{"permission": decision, "user_message": message, "agent_message": message, "hookSpecificOutput": specific}
	case claudeCode:
		specific["hookEventName"] = p.Event
	}
	return object{"hookSpecificOutput": specific}
}

// note tells the user and the model something, and stops nothing.
func (p *payload) note(message string) object {
	switch p.client {
	case client.Copilot:
		return object{"additionalContext": message}
	case client.Cursor:
		return object{"additional_context": message}
	}
	return object{"systemMessage": message, "hookSpecificOutput": object{"hookEventName": p.Event, "additionalContext": message}}
}
