package derive

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/text"
	"loadout/internal/tree"
)

func forOpenCode(j *job) {
	name := client.OpenCodeConfig
	if j.Files.Has(client.OpenCodeJSONC) {
		name = client.OpenCodeJSONC
	}
	// OpenCode merges the two files if both exist.
	configs := []*tree.Node{j.usersConfig(client.OpenCodeConfig), j.usersConfig(client.OpenCodeJSONC)}
	users := func(key string) *tree.Node {
		both := &tree.Node{Kind: tree.Map}
		for _, config := range configs {
			if value := config.Get(key); value.Is(tree.Map, tree.List) {
				both.Kind, both.Items = value.Kind, append(both.Items, value.Items...)
			}
		}
		return both
	}
	servers, agents, permission, manual := object{}, object{}, object{}, object{}
	j.eachServer(users("mcp"), func(s server) string {
		servers[s.name] = j.openCodeServer(s)
		maps.Copy(permission, noLooserThan(configs, openCodeRules(s)))
		return ""
	})
	for _, s := range j.skills {
		if s.isManual { // the model no longer sees it, and the user still has it as a command
			manual[strings.NewReplacer("*", "?", "{", "?").Replace(s.name)] = deny
		}
	}
	permission["skill"] = manual
	j.copySkills(j.skillsWhere(func(s skill) bool { return s.isCommand() || s.isSkippedBy(client.OpenCode) })) // it reads the others where they are
	j.eachAgent("build plan general explore compaction title summary", func(a *agent, file string) (client.Hold, string) {
		if !j.hasGuard {
			j.dropGuarded(a, noGuard)
		}
		switch {
		case users("agent").Get(a.name) != nil || j.Files.Has(strings.Replace(file, "/agents/", "/agent/", 1)):
			return client.UsersOwn, "you have set up an agent of that name"
		case strings.ContainsAny(a.name+j.target(a.path), "{}"):
			return client.LeftOut, "OpenCode would take the braces in its name for a variable"
		case a.nothingLeft() != "":
			return client.LeftOut, a.nothingLeft()
		}
		agents[a.name] = object{"mode": "subagent", "description": json.RawMessage(`"` + openCodeText(a.description) + `"`),
			"prompt": "{file:./" + j.target(a.path) + "}", "permission": noLooserThan(configs, j.openCodePermission(a))}
		return a.holder(), ""
	})
	// OpenCode writes $schema into a config that lacks it.
	j.setConfig(name, object{"$schema": "https://opencode.ai/config.json", "instructions": j.openCodeInstructions(users("instructions").Strings()),
		"mcp": servers, "permission": permission, "agent": agents})
}

// openCodeInstructions returns the files to load besides those that OpenCode finds, or that the user's patterns name.
func (j *job) openCodeInstructions(patterns []string) []string {
	files, first := []string{}, j.document(claude.InstructionsFile)
	loaded := []document{first}
	if j.Files.Has(claude.FallbackFile) { // which OpenCode then reads in place of CLAUDE.md
		loaded = []document{j.document(claude.FallbackFile)}
	}
	for _, d := range j.always {
		if slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(strings.TrimPrefix(p, "./"), d.path) }) {
			loaded = append(loaded, d)
		}
	}
	if first.path == claude.InstructionsFile && first.text != "" && !has(loaded, first) {
		files, loaded = append(files, first.path), append(loaded, first)
	}
	if rest := joinSections(j.missing(loaded...), j.ruleIndex()); rest != "" && j.write(j.to.InstructionsFile, markdownFile(rest)) {
		files = append(files, j.to.InstructionsFile)
	}
	return files
}

// openCodeText returns the inside of a JSON string. OpenCode fills in {env:X} and {file:PATH} before it parses its config,
// so a brace that is only text is written as an escape.
func openCodeText(s string) string {
	quoted, _ := text.JSON(s) // any string can be encoded
	return strings.NewReplacer("{env:", `\u007benv:`, "{file:", `\u007bfile:`).Replace(string(quoted[1 : len(quoted)-2]))
}

func (j *job) openCodeServer(s server) object {
	value := func(source string) json.RawMessage {
		return json.RawMessage(`"` + rewrite(source, openCodeText, func(p piece) string { return "{env:" + p.variable + "}" }) + `"`)
	}
	if s.url != "" {
		j.fixDefaults(&s)
		return withoutEmpty(object{"type": "remote", "url": value(s.url)}, "headers", mapValues(s.headers, value))
	}
	if hasDefault(s.localValues()...) {
		s.throughShell()
		value = func(source string) json.RawMessage { return json.RawMessage(`"` + openCodeText(source) + `"`) }
	}
	return withoutEmpty(object{"type": "local", "command": mapList(s.command, value)}, "environment", mapValues(s.env, value))
}

// withoutEmpty adds a map to an object, unless the map is empty.
func withoutEmpty[T any](o object, key string, values map[string]T) object {
	if len(values) > 0 {
		o[key] = values
	}
	return o
}

// openCodeRules returns a server's permissions. OpenCode allows what no rule names, and takes the last rule that matches.
// Keys are written in sorted order, which puts a wildcard ahead of the names that it covers.
func openCodeRules(s server) object {
	prefix, rest := claude.ServerID(s.name)+"_", s.decision("*")
	rules := object{prefix + "*": rest}
	for _, tool := range slices.Concat(s.rules[allow], s.rules[ask], s.rules[deny], s.only) {
		if decision := s.decision(tool); decision != rest {
			rules[prefix+openCodeToolName(tool)] = decision
		}
	}
	return rules
}

// noLooserThan makes each rule as strict as the user's own rule for that name, which it would override by coming later.
func noLooserThan(configs []*tree.Node, rules object) object {
	for name, decision := range rules {
		var users string
		for _, config := range configs {
			users = cmp.Or(config.Get("permission").Scalar(), users)
			for pattern, theirs := range config.Get("permission").Members() {
				if policy.Word(pattern, name) {
					users = theirs.Scalar()
				}
			}
		}
		if users == deny || (users == ask && decision == allow) {
			rules[name] = users
		}
	}
	return rules
}

func openCodeToolName(tool string) string { return strings.ReplaceAll(tool, ".", "_") }

// openCodePermission takes away what an agent lacks. It allows no built-in tool, since that would override the user's own rules for it.
func (j *job) openCodePermission(a *agent) object {
	rules := object{}
	for permission, tools := range map[string]string{"read": "Read", "grep": "Grep", "glob": "Glob", "list": "Read Glob", "lsp": "Read",
		"edit": "Edit Write", "bash": "Bash", "webfetch": "WebFetch", "websearch": "WebSearch", "codesearch": "WebSearch", "skill": "Skill", "task": "Agent"} {
		if !a.has(strings.Fields(tools)...) {
			rules[permission] = deny
		}
	}
	if !a.inherits || slices.Contains(a.disallowed, claude.MCPPrefix+"*") {
		rules["*_*"] = deny // each MCP tool is named server_tool
		for _, name := range a.tools {
			switch id, tool, _ := claude.SplitMCP(name); {
			case j.serverByID[id] == nil || !isPlainName(tool):
			case tool == "":
				maps.Copy(rules, openCodeRules(*j.serverByID[id]))
				for other := range j.serverByID { // db_* also matches the tools of a server db_admin
					if strings.HasPrefix(other, id+"_") && rules[other+"_*"] == nil {
						rules[other+"_*"] = deny
					}
				}
			default:
				rules[id+"_"+openCodeToolName(tool)] = j.serverByID[id].decision(tool)
			}
		}
	}
	for _, name := range a.disallowed {
		if id, tool, isMCP := claude.SplitMCP(name); isMCP && isPlainName(id+tool) {
			if tool == "" {
				tool = "*"
			}
			rules[id+"_"+openCodeToolName(tool)] = deny
		}
	}
	return rules
}
