package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loadout/internal/client"
	"loadout/internal/guard"
	"loadout/internal/guard/policy"
	"loadout/internal/text"
)

// MaxPayload is the largest hook input that is judged.
const MaxPayload = 32 << 20

// Cursor's events for one kind of call.
const (
	cursorShellEvent = "beforeShellExecution"
	cursorMCPEvent   = "beforeMCPExecution"
	cursorReadEvent  = "beforeReadFile"
)

// payload is what a client sends to a hook. All of them start from Claude Code's fields.
type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Agent      string `json:"agent_type"`
	Tool       string `json:"tool_name"`
	Input      any    `json:"tool_input"` // an object, or a patch as text
	Transcript string `json:"transcript_path"`

	Turn      string `json:"turn_id"`   // Codex
	Timestamp any    `json:"timestamp"` // Copilot and Gemini

	GeminiMCP struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`

	CursorVersion string   `json:"cursor_version"`
	Roots         []string `json:"workspace_roots"`
	Server        string   `json:"mcp_server_name"`
	URL           string   `json:"url"`     // of an MCP server
	Command       string   `json:"command"` // a shell's, or what starts an MCP server
	File          string   `json:"file_path"`

	// OpenCode's plugin passes on the two arguments that it is called with.
	OpenCodeCall struct{ Tool string } `json:"input"`
	OpenCodeArgs struct{ Args any }    `json:"output"`
	Started      time.Time             `json:"session_start"`

	client string
}

// readPayload returns the payload. If that cannot be read, it returns the fields that it can find, and a verdict that says why.
func readPayload(in io.Reader, sender string) (p *payload, failure guard.Verdict) {
	data, err := io.ReadAll(io.LimitReader(in, MaxPayload+1))
	p = new(payload)
	switch {
	case len(data) > MaxPayload:
		_, _ = io.Copy(io.Discard, in) // so that the client can finish writing
		failure = guard.Verdict{Decision: guard.Ask, Rule: "too-large", Instead: "do it in smaller steps.",
			Reason: fmt.Sprintf("the guard reads calls of at most %d MiB", MaxPayload>>20)}
	case err == nil && json.Unmarshal(bytes.TrimPrefix(data, []byte(text.BOM)), p) == nil && p.complete(sender):
		return p, failure
	default:
		failure = guard.Verdict{Rule: "unreadable", Reason: "the guard could not read this call", Instead: "stop, and tell the user."}
	}
	p = &payload{Event: findJSONString(data, "hook_event_name"), Agent: findJSONString(data, "agent_type"), Turn: findJSONString(data, "turn_id")}
	p.complete(sender)
	return p, failure
}

// complete moves what a client sends in fields of its own into the common ones.
// It reports whether the payload names its tool, or is of an event that has none.
func (p *payload) complete(sender string) bool {
	p.client, p.Event = cmp.Or(sender, p.sender()), cmp.Or(p.Event, "PreToolUse")
	switch {
	case p.OpenCodeCall.Tool != "":
		p.Tool, p.Input = p.OpenCodeCall.Tool, p.OpenCodeArgs.Args
	case p.Event == cursorShellEvent:
		p.Tool, p.Input = "Shell", object{"command": p.Command}
	case p.Event == cursorReadEvent:
		p.Tool, p.Input = "Read", object{"file_path": p.File}
	case p.client == client.Copilot && p.Session != "":
		p.readCopilotSession()
	}
	if p.Dir == "" && len(p.Roots) > 0 && filepath.IsAbs(p.Roots[0]) {
		p.Dir = p.Roots[0]
	}
	return p.Tool != "" || !p.isBeforeCall()
}

// sender tells the client from its payload. Copilot and Cursor run the hook that is registered for Claude Code, so nothing else can.
func (p *payload) sender() string {
	switch {
	case p.CursorVersion != "" || p.Roots != nil || policy.Word("preToolUse|before*", p.Event):
		return client.Cursor
	case p.OpenCodeCall.Tool != "":
		return client.OpenCode
	case p.Event == "BeforeTool" || (p.Timestamp != nil && p.Transcript != ""):
		return client.Gemini
	case p.Timestamp != nil:
		return client.Copilot
	case p.Turn != "":
		return client.Codex
	}
	return claudeCode
}

func (p *payload) isBeforeCall() bool {
	return policy.Word("PreToolUse|PreSkillShellCommand|BeforeTool|preToolUse|"+cursorShellEvent+"|"+cursorMCPEvent+"|"+cursorReadEvent, p.Event)
}

// arguments returns the tool's input as an object. Cursor sends an MCP tool's as JSON text, and Copilot sends a patch bare.
func (p *payload) arguments() object {
	input, _ := p.Input.(object)
	if source, isText := p.Input.(string); isText && json.Unmarshal([]byte(source), &input) != nil {
		return object{"patchText": source}
	}
	return input
}

// readCopilotSession finds the agent that the user has chosen for the main thread, which only the session's log names.
func (p *payload) readCopilotSession() {
	home, _ := os.UserHomeDir() // without one there is no log
	folder := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
	p.Transcript = filepath.Join(folder, "session-state", filepath.Base(p.Session), "events.jsonl")
	if p.Agent != "" || !p.isBeforeCall() {
		return
	}
	for _, entry := range bytes.Split(awaitCopilotLog(p.Transcript), []byte("\n"+`{"type":"subagent.`))[1:] {
		entry, _, _ = bytes.Cut(entry, []byte("\n"))
		switch {
		case bytes.Contains(entry, []byte(`"agentId":`)): // a subagent's own event
		case bytes.HasPrefix(entry, []byte(`selected"`)), bytes.HasPrefix(entry, []byte(`deselected"`)):
			p.Agent = findJSONString(entry, "agentName")
		}
	}
}

// awaitCopilotLog returns a session's log once it has the user's first message, which follows the choice of an agent.
// Copilot writes the log in the background, so a quick first call can come before it.
func awaitCopilotLog(file string) (log []byte) {
	_, noSession := os.Stat(filepath.Dir(file))
	for deadline := time.Now().Add(3 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		log, _ = os.ReadFile(file) // absent until its first write
		if noSession != nil || bytes.Contains(log, []byte(`"type":"user.message"`)) || time.Now().After(deadline) {
			return log
		}
	}
}

// sessionStart returns when the conversation began: the time of the first entry in its transcript.
func (p *payload) sessionStart() (start time.Time, known bool) {
	file, err := os.Open(p.Transcript)
	if err != nil {
		return p.Started, !p.Started.IsZero()
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 256<<10)) // what cannot be read has no time in it
	start, err = time.Parse(time.RFC3339, findJSONString(data, "timestamp"))
	return start, err == nil
}

// findJSONString finds a field in JSON that does not parse. It cannot match inside a value, where the quotes would be escaped.
func findJSONString(data []byte, name string) string {
	_, rest, _ := bytes.Cut(data, []byte(`"`+name+`"`))
	value, _, closed := strings.Cut(strings.TrimPrefix(strings.TrimLeft(string(rest[:min(len(rest), 300)]), " \t\r\n:"), `"`), `"`)
	if !closed {
		return ""
	}
	return value
}
