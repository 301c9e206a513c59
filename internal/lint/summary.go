package lint

import (
	"fmt"
	"slices"
	"strings"

	"loadout/internal/claude"
)

// Reach says in a few words what the agent can do.
func (agent Agent) Reach() string {
	switch {
	case agent.Restricted && len(agent.MayWrite) > 0:
		places := slices.DeleteFunc(slices.Clone(agent.MayWrite), func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
		return "guarded, writes only within " + strings.Join(places, " ")
	case agent.Restricted:
		return "guarded, reads only"
	case len(agent.Writes) > 0:
		return "can write"
	case agent.Hooked:
		return "guarded by a hook"
	}
	return "reads only"
}

// ToolsByServer lists the tools, and counts those of a server where there are several.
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
