package derive

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

// forCopilot writes the agents, the instructions and skills that Copilot would skip, and which servers are off.
// It reads the rest of the layer itself, and would load a second copy twice.
func forCopilot(j *job) {
	// It reads no CLAUDE.md inside .claude, and follows no import in a rule.
	loaded := j.withImports(func(string, string) bool { return true }, claude.InstructionsFile, claude.FallbackFile)
	for _, name := range j.markdownBelow(claude.RuleDir) {
		loaded = append(loaded, j.document(name))
	}
	if rest := joinSections(j.missing(loaded...)); rest != "" {
		j.write(j.to.InstructionsFile, "---\napplyTo: \"**\"\n---\n\n"+markdownFile(rest))
	}
	builtIn := [][2]string{{"Read", "read"}, {"Grep", "grep"}, {"Glob", "glob"}, {"Edit", "edit"}, {"Write", "edit"}, {"Bash", "execute"},
		{"WebFetch", "web_fetch"}, {"WebSearch", "web_search"}, {"Skill", "skill"}, {"Agent", "agent"}}
	j.eachAgent("", func(a *agent, file string) (client.Hold, string) {
		if own := strings.TrimSuffix(file, j.to.AgentSuffix) + ".md"; j.Files.Has(own) {
			return client.UsersOwn, own + " stays as it is"
		}
		// Copilot lists the original too, unless this file has the same path below its folder.
		if same := j.to.AgentFile(strings.TrimSuffix(strings.TrimPrefix(a.path, claude.AgentDir+"/"), ".md")); !j.isUsers(same) {
			file = same
		}
		// None is left out, since Copilot would then take the original.
		if !j.hasGuard {
			j.dropGuarded(a, noGuard)
		}
		a.dropPartlyAllowedServers()
		fields := []string{"name", strconv.Quote(a.name), "description", strconv.Quote(a.description), "include-custom-instructions", "true"}
		if !a.inherits || len(a.disallowed) > 0 {
			fields = append(fields, "tools", yamlList(j.toolNames(*a, builtIn, client.CopilotMCPTool)))
		}
		j.write(file, frontmatter(a.path, a.prompt, fields...))
		return a.holder(), ""
	})
	j.copySkills(j.skillsWhere(func(s skill) bool {
		if s.isCommand() { // one needs no frontmatter, but must not be in a subfolder
			return path.Dir(s.source) != claude.CommandDir || (s.original.Opened && s.isSkippedBy(client.Copilot))
		}
		return s.isSkippedBy(client.Copilot) || client.SkillNameFault(client.Copilot, s.name) != ""
	}))
	disabled := slices.Clone(j.closedServers)
	for _, s := range j.servers {
		if !j.hasGuard && len(s.rules[deny]) > 0 {
			disabled = append(disabled, s.name)
			j.note("The MCP server %s is left out: Copilot would offer the tools that are denied, since %s.", s.name, noGuard)
		}
	}
	j.setConfig(client.CopilotSettings, object{"disabledMcpServers": append([]string{}, disabled...)})
}

func yamlList(items []string) string {
	return "[" + strings.Join(mapList(items, strconv.Quote), ", ") + "]"
}
