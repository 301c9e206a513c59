package derive

import (
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

// forCopilot writes only agents. Copilot reads the rest of the layer itself, and would load a second copy twice.
func forCopilot(j *job) {
	builtIn := [][2]string{{"Read", "read"}, {"Grep", "grep"}, {"Glob", "glob"}, {"Edit", "edit"}, {"Write", "edit"}, {"Bash", "execute"},
		{"WebFetch", "web_fetch"}, {"WebSearch", "web_search"}, {"Skill", "skill"}, {"Agent", "agent"}}
	j.eachAgent("", func(a *agent, file string) (client.Hold, string) {
		if own := strings.TrimSuffix(file, j.to.AgentSuffix) + ".md"; j.Files.Has(own) {
			return client.UsersOwn, own + " stays as it is"
		}
		// None is left out, since Copilot would then take the original.
		if !j.hasGuard {
			j.dropGuarded(a, noGuard)
		}
		a.dropPartlyAllowedServers()
		fields := []string{"name", strconv.Quote(a.name), "description", strconv.Quote(a.description), "include-custom-instructions", "true"}
		if !a.inherits || len(a.disallowed) > 0 {
			fields = append(fields, "tools", yamlList(j.toolNames(*a, builtIn, func(server, tool string) string { return server + "/" + tool })))
		}
		if a.policy != nil { // as the main agent, its calls would reach the guard without its name
			fields = append(fields, "user-invocable", "false")
		}
		j.write(file, frontmatter(a.path, a.prompt, fields...))
		return a.holder(), ""
	})
	for _, name := range j.closedServers {
		j.note("Copilot reads %s itself, and starts the server %s although Claude Code does not.", claude.MCPFile, name)
	}
	if !j.hasGuard && slices.ContainsFunc(j.servers, func(s server) bool { return len(s.rules[deny]) > 0 }) {
		j.note("Copilot offers the MCP tools that %s denies, since %s.", claude.SettingsFile, noGuard)
	}
}

func yamlList(items []string) string {
	return "[" + strings.Join(mapList(items, strconv.Quote), ", ") + "]"
}
