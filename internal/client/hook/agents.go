package hook

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard"
	"loadout/internal/tree"
)

// agent is an agent's frontmatter. Its fields are nil for the main thread and for a client's built-in agent.
type agent struct{ fields *tree.Node }

func readAgent(root, name string) agent { return findAgent(root, claude.AgentDir, name) }

// readCodexAgent reads an agent from the source that its derived file names, since that is what Codex runs it as.
// One whose source is gone has no tools.
func readCodexAgent(root, name string) agent {
	derived, _ := os.ReadFile(filepath.Join(root, client.CodexAgentDir, client.Slug(name)+".toml"))
	source := client.SourceOf(string(derived))
	if name == "" || source == "" {
		return readAgent(root, name)
	}
	data, _ := os.ReadFile(filepath.Join(root, source))
	if fields := claude.ReadDocument(data).Fields; fields.Get("name").Given() {
		return agent{fields}
	}
	return agent{claude.ReadDocument([]byte("---\ntools: []\n---\n")).Fields}
}

// findAgent looks for an agent by its name, which need not be its file's.
func findAgent(root, folder, name string) (found agent) {
	if name == "" {
		return found
	}
	files := os.DirFS(root)
	_ = fs.WalkDir(files, folder, func(file string, _ fs.DirEntry, _ error) error { // what cannot be read defines no agent
		if path.Ext(file) != ".md" {
			return nil
		}
		data, _ := fs.ReadFile(files, file)
		head, _, _ := bytes.Cut(data, []byte("\n"+claude.Fence))
		if !bytes.Contains(bytes.ToLower(head), []byte(strings.ToLower(name))) { // parsing them all would double the guard's time
			return nil
		}
		if fields := claude.ReadDocument(data).Fields; strings.EqualFold(fields.Get("name").Scalar(), name) {
			found.fields = fields
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// has reports whether the agent has one of the tools in Claude Code.
func (a agent) has(tools ...string) bool {
	given := claude.EffectiveTools(a.fields, nil, nil)
	return slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(given, tool) })
}

// lists reports whether a field of the agent has one of an MCP tool's possible names, or its server.
func (a agent) lists(field string, names []string) bool {
	return slices.ContainsFunc(claude.NameList(a.fields.Get(field)), func(e claude.Entry) bool {
		covers := func(name string) bool { return claude.Covers(oneSpelling(claude.ToolOf(e.Text)), name) }
		return slices.ContainsFunc(names, covers) && (field != "tools" || e.Text != claude.MCPPrefix+"*")
	})
}

// byToolList holds an agent to the tools that its definition gives it, where the client would give it more.
// names has all that the call's tool may be called.
func (j judge) byToolList(a agent, call guard.Call, names []string) guard.Verdict {
	inherits, allowed := claude.InheritsTools(a.fields), false
	switch {
	case a.fields == nil || call.ShellOnlyReads:
		allowed = true
	case call.Kind == guard.Run || call.Kind == guard.Type:
		allowed = a.has("Bash")
	case call.Kind == guard.Write:
		allowed = a.has("Edit", "Write") || a.has(call.Tool)
	case call.Kind == guard.Read || call.Kind == guard.Search:
		allowed = a.has("Read", "Bash", call.Tool)
	case call.Kind == guard.MCP:
		allowed = (inherits || a.lists("tools", names)) && !a.lists("disallowedTools", names)
	default:
		allowed = a.has(call.Tool) || (inherits && call.Kind == guard.Other)
	}
	if allowed {
		return guard.Verdict{}
	}
	return guard.Verdict{Decision: guard.Deny, Rule: "agent-tool", Reason: call.Agent + " cannot use " + j.payload.Tool + ", which is not among its tools",
		Instead: "use the tools that you have, and put the rest in your report."}
}

// cursorAgent keeps Cursor from starting an agent that has limits, unless it is marked read-only.
// Cursor loads Claude Code's agents with every tool, and does not tell a hook which agent makes a call.
func (j judge) cursorAgent(call guard.Call) guard.Verdict {
	if j.payload.client != client.Cursor || call.Tool != "Agent" {
		return guard.Verdict{}
	}
	name := firstText(call.Input, agentFields)
	original, loaded := readAgent(j.Root(), name), findAgent(j.Root(), ".cursor/agents", name)
	if loaded.fields == nil {
		loaded = original
	}
	if claude.IsTrue(loaded.fields.Get("readonly")) || (!j.IsRestricted(name) && original.has("Bash", "Edit", "Write")) {
		return guard.Verdict{}
	}
	return guard.Verdict{Decision: guard.Deny, Rule: "agent-unheld", Reason: name + " has limits, and Cursor would start it with every tool",
		Instead: "do the work yourself. `loadout add cursor` gives Cursor the agents that it can hold to reading."}
}
