//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// step is a tool call of a client other than Claude Code. Its input is an object, or text for a free-form tool.
type step struct {
	tool  string
	input any
}

// modelAPI is a model API: the events that make a call, or that end the turn if id is empty.
type modelAPI func(id string, s step) []object

func responsesAPI(id string, s step) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Finished."}}}
	if namespace, name, _ := strings.Cut(s.tool, "."); id != "" {
		item = object{"call_id": id, "namespace": namespace, "name": name, "type": "function_call", "arguments": encode(s.input)}
		if script, isText := s.input.(string); isText {
			item["type"], item["input"] = "custom_tool_call", script
		}
	}
	response := object{"id": "reply", "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func chatAPI(id string, s step) []object {
	delta, reason := object{"role": "assistant", "content": "Finished."}, "stop"
	if id != "" {
		arguments, isText := s.input.(string)
		if !isText {
			arguments = encode(s.input)
		}
		function := object{"name": s.tool, "arguments": arguments}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		reason = "tool_calls"
	}
	return []object{{
		"id": "reply", "object": "chat.completion.chunk", "created": 1, "model": "script",
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}},
		"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}}
}

func geminiAPI(id string, s step) []object {
	part := object{"text": "Finished."}
	if id != "" {
		part = object{"functionCall": object{"id": id, "name": s.tool, "args": s.input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

func encode(value any) string {
	data, _ := json.Marshal(value) // plain values from a test
	return string(data)
}

// scriptedModel plays a script for each thread, on loopback.
type scriptedModel struct {
	url       string
	client    otherClient
	script    map[string][]step // by the thread's marker
	agentDone func()
	waitAgent <-chan struct{}

	mu       sync.Mutex
	requests map[string][]string // by the thread's marker, as JSON
}

func newScriptedModel(t *testing.T, client otherClient, script map[string][]step) *scriptedModel {
	done := make(chan struct{})
	m := &scriptedModel{
		client: client, script: script, requests: map[string][]string{},
		agentDone: sync.OnceFunc(func() { close(done) }), waitAgent: done,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a request that is cut short shows as a missing result
		if r.Method != http.MethodPost || strings.Contains(r.URL.Path, ":countTokens") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range client.api(m.next(string(body))) {
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
		}
		if strings.HasSuffix(r.URL.Path, "/completions") {
			_, _ = io.WriteString(w, "data: [DONE]\n\n")
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// next returns the thread's first call that the request does not have yet. A request without tools asks for a title or the like.
func (m *scriptedModel) next(request string) (id string, s step) {
	thread := agentMarker
	if strings.Contains(request, mainMarker) {
		thread = mainMarker
	}
	if !strings.Contains(request, thread) || !strings.Contains(request, `"tools":[{`) {
		return "", s
	}
	m.mu.Lock()
	m.requests[thread] = append(m.requests[thread], request)
	m.mu.Unlock()
	for n, s := range m.script[thread] {
		if id := callID(thread, n); !strings.Contains(request, id+`"`) {
			return id, s
		}
	}
	switch {
	case thread == agentMarker && m.client.finish.tool != "":
		return "finish", m.client.finish
	case thread == agentMarker:
		m.agentDone()
	case m.client.agentsRunAside && m.script[agentMarker] != nil:
		select {
		case <-m.waitAgent:
		case <-time.After(time.Minute): // the agent never started, which the test reports
		}
	}
	return "", s
}

// resultOf returns, as JSON, a call's result and what the client put after it, up to the next call.
func resultOf(request, id, nextID string) string {
	var fields struct{ Input, Messages, Contents []json.RawMessage }
	_ = json.Unmarshal([]byte(request), &fields) // one that does not parse has no result
	var result strings.Builder
	called := false
	for _, message := range append(append(fields.Input, fields.Messages...), fields.Contents...) {
		if strings.Contains(string(message), nextID+`"`) {
			break
		}
		if called {
			result.Write(message)
		}
		called = called || strings.Contains(string(message), id+`"`)
	}
	return result.String()
}
