package hook

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/text"
)

func mcpName(server, tool string) string {
	return oneSpelling(claude.MCPPrefix + claude.ServerID(server) + "__" + claude.ServerID(tool))
}

// mcpNames returns what a tool that is not known to be built in may be called in Claude Code. Each of the names is judged.
// It puts the rules into the same spelling as the names.
func (j judge) mcpNames(rules permissions) (names []string) {
	j.respell(rules)
	p := j.payload
	tool, isCursorMCP := strings.CutPrefix(p.Tool, "MCP:")
	if p.Event == cursorMCPEvent && p.Server == "" { // older versions say only how they reach it
		for name, s := range j.servers(client.CursorMCP) {
			if s.URL+strings.Join(append([]string{s.Command}, s.Args...), " ") == p.URL+p.Command {
				p.Server = name
			}
		}
	}
	switch {
	case p.GeminiMCP.Server != "":
		names = []string{mcpName(p.GeminiMCP.Server, p.GeminiMCP.Tool)}
	case p.Server != "":
		names = []string{mcpName(p.Server, tool)}
	case isCursorMCP || p.Event == cursorMCPEvent:
		// With no server to go by, the rules that apply are those that give the tool's name in full.
		names = slices.DeleteFunc(j.namedTools(rules), func(name string) bool { return !strings.HasSuffix(name, "__"+oneSpelling(tool)) })
	case p.client == client.Copilot:
		names = j.splits(tool, '-', rules)
	case p.client == client.OpenCode:
		names = j.splits(tool, '_', rules)
	}
	if len(names) == 0 {
		return []string{oneSpelling(p.Tool)}
	}
	return names
}

// splits returns each way to read a name as a server, the separator and a tool, since both may hold the separator too.
// If some of them name a server that the repo knows, it returns only those.
func (j judge) splits(name string, separator rune, rules permissions) []string {
	servers := slices.Collect(maps.Keys(j.servers(claude.MCPFile)))
	for _, named := range j.namedTools(rules) {
		server, _, _ := claude.SplitMCP(named)
		servers = append(servers, server)
	}
	var all, known []string
	for i, r := range name {
		if r != separator {
			continue
		}
		all = append(all, mcpName(name[:i], name[i+1:]))
		if slices.ContainsFunc(servers, func(server string) bool { return mcpName(server, "") == mcpName(name[:i], "") }) {
			known = append(known, all[len(all)-1])
		}
	}
	if known != nil {
		return known
	}
	return all
}

type server struct {
	URL, Command string
	Args         []string
}

func (j judge) servers(file string) map[string]server {
	var config struct{ MCPServers map[string]server }
	data, _ := os.ReadFile(filepath.Join(j.Root(), file))
	_ = json.Unmarshal(text.Clean(data), &config) // one that is broken or absent names no server
	return config.MCPServers
}

// namedTools returns the MCP tools, and patterns for them, that the policy and the settings have.
func (j judge) namedTools(rules permissions) (names []string) {
	j.Policy.RenameTools(func(pattern string) string {
		names = append(names, strings.Split(strings.TrimPrefix(pattern, "!"), "|")...)
		return pattern
	})
	for _, rule := range rules {
		names = append(names, rule.Tool)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasPrefix(name, claude.MCPPrefix) })
}

// oneSpelling writes every dash and dot as an underscore. Each client changes some of them in a tool's name,
// which cannot be undone, so the name and the rules are both compared in this spelling.
func oneSpelling(name string) string { return strings.NewReplacer("-", "_", ".", "_").Replace(name) }

func (j judge) respell(rules permissions) {
	j.Policy.RenameTools(oneSpelling)
	for i := range rules {
		rules[i].Tool = oneSpelling(rules[i].Tool)
	}
}
