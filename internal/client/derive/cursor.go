package derive

import (
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

const cursorRuleDir = ".cursor/rules"

// forCursor follows Cursor's documentation. Cursor reads CLAUDE.md, AGENTS.md, the skills and the hooks by itself.
func forCursor(j *job) {
	if rest := joinSections(j.missing(j.document(claude.InstructionsFile), j.document(claude.FallbackFile))); rest != "" {
		j.write(j.to.InstructionsFile, "---\nalwaysApply: true\n---\n\n"+markdownFile(rest))
	}
	for _, r := range j.scoped {
		name := strings.TrimSuffix(strings.TrimPrefix(r.path, claude.RuleDir), ".md")
		if strings.EqualFold(cursorRuleDir+name+".mdc", j.to.InstructionsFile) {
			name += ".scoped"
		}
		// Cursor splits this line at commas, and takes quotes for part of a pattern.
		j.write(cursorRuleDir+name+".mdc", "---\nglobs: "+strings.Join(cursorGlobs(r.patterns), ",")+"\nalwaysApply: false\n---\n\n"+
			"<!-- "+client.DerivedFrom(r.path)+" -->\n\n"+r.text+"\n")
	}
	servers := object{}
	j.eachServer(j.usersConfig(client.CursorMCP).Get("mcpServers"), func(s server) string {
		if s.only != nil || (!j.hasGuard && len(s.rules[deny]) > 0) {
			return "Cursor would offer all of its tools"
		}
		servers[s.name] = j.cursorServer(s)
		return ""
	})
	j.setConfig(client.CursorMCP, object{"mcpServers": servers})
	j.eachAgent("", func(a *agent, file string) (client.Hold, string) {
		// Without a file here Cursor takes the original, with every tool. Only the guard can refuse to start that.
		if j.hasGuard && a.policy != nil && len(a.policy.Read) > 0 {
			return client.LeftOut, "it may read only some files, which Cursor cannot enforce, so the guard refuses to start it"
		}
		mayDoAll := a.policy == nil && a.has("Bash") && a.has("Edit", "Write")
		if !mayDoAll {
			a.drop("Cursor can only make it read-only", func(tool string) bool { return claude.FileWriters.Has(tool) })
		}
		j.write(file, frontmatter(a.path, a.prompt, "name", strconv.Quote(a.name), "description", strconv.Quote(a.description),
			"model", "inherit", "readonly", strconv.FormatBool(!mayDoAll)))
		return client.ByClient, ""
	})
	if slices.ContainsFunc(j.agents, func(a agent) bool { return !a.isUnlimited() }) {
		j.note("Cursor has no tool lists: it enforces only whether an agent is read-only. Every agent sees the main thread's shell, web and MCP tools.")
	}
}

// cursorGlobs translates patterns that act like those of .gitignore. Cursor has no exceptions, so a rule may load for more files.
func cursorGlobs(patterns []string) (globs []string) {
	for _, pattern := range patterns {
		for _, glob := range claude.Globs(pattern) {
			switch last := glob[strings.LastIndexByte(glob, '/')+1:]; {
			case strings.HasPrefix(pattern, "!"):
			case strings.HasSuffix(pattern, "/**") || strings.HasSuffix(pattern, "/"):
				globs = append(globs, glob+"/**")
			case strings.ContainsAny(last, "*."):
				globs = append(globs, glob)
			default: // a file or a folder
				globs = append(globs, glob, glob+"/**")
			}
		}
	}
	return globs
}

func (j *job) cursorServer(s server) object {
	value := func(source string) string {
		return rewrite(source, asItIs, func(p piece) string { return "${env:" + p.variable + "}" })
	}
	if s.url != "" {
		j.fixDefaults(&s)
		return withoutEmpty(object{"url": value(s.url)}, "headers", mapValues(s.headers, value))
	}
	command := mapList(s.command, value)
	if hasDefault(s.localValues()...) {
		for _, name := range s.throughShell() {
			if _, isSet := s.env[name]; !isSet {
				s.env[name] = "${" + name + "}"
			}
		}
		command = s.command
	}
	return withoutEmpty(object{"type": "stdio", "command": command[0], "args": command[1:]}, "env", mapValues(s.env, value))
}
