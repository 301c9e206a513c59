package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"loadout/internal/text"
)

// MaxPayload is the largest hook input that is judged.
const MaxPayload = 32 << 20

// patience is less than the hooks' timeout: a hook that times out lets the call through.
const patience = 3 * time.Second

type payload struct {
	Event string         `json:"hook_event_name"`
	Dir   string         `json:"cwd"`
	Agent string         `json:"agent_type"`
	Tool  string         `json:"tool_name"`
	Input map[string]any `json:"tool_input"`
}

// isWhole reports whether the payload names its tool, or is of an event that has none.
func (p payload) isWhole() bool {
	return p.Tool != "" || (p.Event != "" && !strings.HasPrefix(p.Event, "Pre"))
}

type reply struct {
	SystemMessage string `json:"systemMessage,omitempty"`
	Specific      struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	} `json:"hookSpecificOutput"`
}

// Hook answers one hook call of Claude Code. agent is set by a restricted
// agent's own hook. A call passes in silence, since an explicit allow would skip
// the user's own prompt, and is refused in JSON.
func Hook(agent string, in io.Reader, out io.Writer) error {
	p, fault := read(in)
	here, _ := os.Getwd() // the last of three places to look
	g := Open(os.Getenv("CLAUDE_PROJECT_DIR"), p.Dir, here)
	call := Call{Tool: p.Tool, Input: p.Input, Dir: cmp.Or(p.Dir, here), Agent: cmp.Or(agent, p.Agent), Restricted: agent != ""}
	var r reply
	r.Specific.Event = cmp.Or(p.Event, "PreToolUse")
	verdict := Verdict{}
	switch isCall := r.Specific.Event == "PreToolUse" || r.Specific.Event == "PreSkillShellCommand"; {
	case !isCall:
	case fault.Rule == "":
		verdict = g.judgeInTime(call)
	default:
		verdict = g.failed(call, fault)
	}
	switch {
	case verdict.Decision != Pass:
		r.Specific.Decision = verdict.Decision.String()
		r.Specific.Reason = verdict.Message()
	case len(g.Policy.Faults) > 0:
		r.SystemMessage = fmt.Sprintf("The guard's policy has a fault: %v. Until it is repaired, that file's rules are off and restricted agents are denied.", g.Policy.Faults[0])
		r.Specific.Context = r.SystemMessage
	default:
		return nil
	}
	return json.NewEncoder(out).Encode(r)
}

// read returns the payload, or as much of it as can be told and the verdict on the rest.
func read(in io.Reader) (p payload, fault Verdict) {
	data, err := io.ReadAll(io.LimitReader(in, MaxPayload+1))
	switch {
	case len(data) > MaxPayload:
		_, _ = io.Copy(io.Discard, in) // so that the client can finish writing
		fault = Verdict{Ask, "too-large", fmt.Sprintf("the guard reads calls of at most %d MiB", MaxPayload>>20), "do it in smaller steps."}
	case err == nil && json.Unmarshal(bytes.TrimPrefix(data, []byte(text.BOM)), &p) == nil && p.isWhole():
		return p, fault
	default:
		fault = Verdict{Pass, "unreadable", "the guard could not read this call", "stop, and tell the user."}
	}
	return payload{Event: field(data, "hook_event_name"), Agent: field(data, "agent_type")}, fault
}

// field finds a string in JSON that does not parse. Inside another string its quotes would be escaped.
func field(data []byte, name string) string {
	_, rest, _ := bytes.Cut(data, []byte(`"`+name+`"`))
	rest, _ = bytes.CutPrefix(bytes.TrimLeft(rest, " \t\r\n:"), []byte(`"`))
	value, _, closed := bytes.Cut(rest[:min(len(rest), 300)], []byte(`"`))
	if !closed {
		return ""
	}
	return string(value)
}

// failed is the verdict on a call that could not be judged: the main thread works on, and a restricted agent does not.
func (g *Guard) failed(call Call, v Verdict) Verdict {
	if call.Restricted || g.IsRestricted(call.Agent) {
		v.Decision = Deny
	}
	return v
}

// judgeInTime turns a panic or a stall into a verdict. A panic would exit 2, which blocks the main thread.
func (g *Guard) judgeInTime(call Call) Verdict {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	fault := Verdict{Pass, "guard-failed", "the guard could not reach a verdict on this call", "try a simpler command."}
	done := make(chan Verdict, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- g.failed(call, fault)
			}
		}()
		done <- g.Judge(ctx, call)
	}()
	select {
	case verdict := <-done:
		return verdict
	case <-ctx.Done():
		return g.failed(call, fault)
	}
}
