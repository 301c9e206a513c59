package doctor

import (
	"fmt"
	"slices"
	"strings"

	"loadout/internal/client/claude"
)

// Finding is one thing that does not work as its author intended.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"` // the cause and its effect
	Fix      string   `json:"fix"`
	Fixable  bool     `json:"fixable"`

	edit *edit // the repair, if Fixable
}

// Agent is an agent that loads, and what it can do.
type Agent struct {
	Name  string   `json:"name"`
	File  string   `json:"file"`
	Tools []string `json:"tools"`
	// Inherits means that it has no tools list, and so also gets the tools of the user's own servers.
	Inherits bool `json:"inherits"`
	// Writes lists the tools that it can change things with, and that nothing guards.
	Writes []string `json:"writes"`
	// Hooked means that it has a tool that can change things, and one of the repo's hooks checks its calls.
	Hooked bool `json:"hooked"`
	// ByPolicy means that such a tool is denied, but for what the client's own policy allows.
	ByPolicy bool `json:"byPolicy,omitempty"`
	// AsksFirst means that the client asks the user before each use of such a tool.
	AsksFirst bool `json:"asksFirst,omitempty"`
	// Restricted means that the guard limits it to an allow list. MayWrite has the paths that it may write.
	Restricted bool     `json:"restricted"`
	MayWrite   []string `json:"mayWrite,omitempty"`
}

// Cost is what one file puts into every conversation.
type Cost struct {
	File       string `json:"file"`
	Characters int    `json:"characters"`
}

// Context is what is in every conversation before it starts.
type Context struct {
	Characters int    `json:"characters"`
	Files      []Cost `json:"files"` // largest first
}

// Report is the result of a check.
type Report struct {
	Findings []Finding `json:"findings"`
	Silenced int       `json:"silenced"`
	Agents   []Agent   `json:"agents"`
	Context  Context   `json:"context"`
	Clients  []Client  `json:"clients"` // the others that the repo is used with

	servers map[string]*server
	// What --fix compares before and after its repairs.
	unsilenced         []Finding
	working, approvals []part
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Access says in a few words whether the agent can change things.
func (agent Agent) Access() string {
	switch {
	case agent.Restricted && len(agent.MayWrite) > 0:
		return "guarded, writes only within given paths"
	case agent.Restricted:
		return "guarded, reads only"
	case len(agent.Writes) > 0:
		return "can write"
	case agent.AsksFirst:
		return "can write if you agree"
	case agent.ByPolicy:
		return "runs only what its policy allows"
	case agent.Hooked:
		return "guarded by a hook"
	}
	return "reads only"
}

// Reach is Access with the paths spelled out.
func (agent Agent) Reach() string {
	paths := slices.DeleteFunc(slices.Clone(agent.MayWrite), func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
	return strings.Replace(agent.Access(), "given paths", strings.Join(paths, " "), 1)
}

// ToolsByServer lists the tools, and replaces several tools of one server with their count.
func (agent Agent) ToolsByServer() []string {
	var names []string
	counts := map[string]int{}
	prefix := func(tool string) string { return tool[:max(0, strings.LastIndex(tool, "__"))] }
	for _, tool := range agent.Tools {
		counts[prefix(tool)]++
	}
	for _, tool := range agent.Tools {
		switch server := prefix(tool); {
		case server == "" || counts[server] == 1:
			names = append(names, tool)
		case counts[server] > 1:
			names = append(names, fmt.Sprintf("%d tools of %s", counts[server], server))
			counts[server] = 0
		}
	}
	return names
}

// Tokens estimates the context's size as a model counts it.
func (c Context) Tokens() int {
	const charactersPerToken = 4
	return (c.Characters + charactersPerToken - 1) / charactersPerToken
}

// IsReadOnly reports whether a server of .mcp.json has a read-only switch set.
func (r *Report) IsReadOnly(name string) bool {
	s := r.servers[claude.ServerID(name)]
	return s != nil && s.readOnly
}
