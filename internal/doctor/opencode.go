package doctor

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/tree"
)

func (k *clientChecker) checkOpenCode() {
	first := k.glob(claude.FallbackFile, claude.InstructionsFile)
	first = first[:min(1, len(first))]
	k.addInstructions("", first...)
	var permissions []*tree.Node
	for _, name := range k.glob(client.OpenCodeConfig, client.OpenCodeJSONC, ".opencode/opencode.json*") {
		s, config := k.config(name)
		permissions = append(permissions, config.Get("permission"))
		k.addInstructions("", config.Get("instructions").Strings()...)
		k.addServers(s, config.Get("mcp"), "write {env:NAME}")
		for name, fields := range config.Get("agent").Members() {
			k.checkOpenCodeAgent(s, name, fields, permissions)
		}
	}
	for _, name := range first {
		k.checkImports(name)
	}
	for _, name := range k.glob(".opencode/agent/*.md", k.AgentFile("*")) {
		if p := k.readMarkdown(name, claude.MaxAgentBytes); p != nil {
			k.checkOpenCodeAgent(p.source, strings.TrimSuffix(path.Base(name), ".md"), p.Fields, permissions)
		}
	}
	for name, files := range k.addSkills(claude.SkillDir, client.SkillDir, ".opencode/skills") {
		if allows, _ := openCodeDecisions("skill", name, permissions); allows {
			k.checkManualSkill(files[0], "set permission.skill."+name+" to ask in "+client.OpenCodeConfig)
		}
		if last := files[len(files)-1]; strings.TrimSpace(files[0].Body) != strings.TrimSpace(last.Body) {
			k.add(SkillDuplicate, last.name, 1, files[0].name+" has the same name and other text, and which of the two OpenCode takes varies between runs",
				"keep one, or make them the same")
		}
	}
}

// checkOpenCodeAgent checks an agent from a file or from the config. shared holds the permissions of every agent.
func (k *clientChecker) checkOpenCodeAgent(s *source, name string, fields *tree.Node, shared []*tree.Node) {
	if tools := fields.Get("tools"); tools.Is(tree.String, tree.List) {
		k.at(ClientRejects, s, tools, "tools is a list as in Claude Code, so OpenCode does not start",
			"move the file to "+claude.AgentDir+" and run `loadout add opencode`, or write a permission instead")
		return
	}
	prompt := fields.Get("prompt")
	if file, inFile := strings.CutPrefix(strings.TrimSuffix(prompt.Scalar(), "}"), "{file:./"); inFile && !k.isFile(path.Join(path.Dir(s.name), file)) {
		k.at(ClientRejects, s, prompt, "there is no "+quote(file)+", so OpenCode does not start", "restore that file, or run `loadout update`")
		return
	}
	if claude.IsTrue(fields.Get("disable")) || k.hasAgent[name] {
		return
	}
	agent, own := Agent{Name: name}, fields.Get("permission")
	var limit *tree.Node
	for _, tool := range []string{"read", "edit", "bash", "task", "webfetch"} {
		allows, asks := openCodeDecisions(tool, "*", append(slices.Clone(shared), own))
		if (!allows && !asks) || claude.IsFalse(fields.Get("tools").Get(tool)) {
			// An agent with a free shell in Claude Code lacks edit here only because it lacks it there.
			if original := k.originals[name]; tool == "edit" && (original == nil || !slices.Contains(original.Writes, "Bash")) {
				limit = cmp.Or(own.Get(tool), fields.Get("tools").Get(tool))
			}
			continue
		}
		agent.Tools = append(agent.Tools, tool)
		switch {
		case tool != "edit" && tool != "bash":
		case allows: // any allowed command can write, since a pattern such as "echo *" also covers a redirection
			agent.Writes = append(agent.Writes, tool)
		default:
			agent.AsksFirst = true
		}
	}
	k.addAgent(s, k.heldByGuard(agent), limit, "deny bash, or set it to ask: an allowed command can write with a redirection")
}

// openCodeDecisions reports whether a tool runs unasked, and whether it asks, for one input or, given "*", for any.
// OpenCode takes the last rule that matches, and allows a call that none matches.
func openCodeDecisions(tool, input string, permissions []*tree.Node) (allows, asks bool) {
	allows = true
	for _, permission := range permissions {
		for name, rule := range openCodePatterns(permission) {
			for pattern, decision := range openCodePatterns(rule) {
				switch {
				case !policy.Word(name, tool):
				case policy.Word(pattern, input):
					allows, asks = decision.Scalar() == "allow", decision.Scalar() == "ask"
				case input == "*":
					allows, asks = allows || decision.Scalar() == "allow", asks || decision.Scalar() == "ask"
				}
			}
		}
	}
	return allows, asks
}

// openCodePatterns yields the members of a permission. One word stands for {"*": word}.
func openCodePatterns(n *tree.Node) iter.Seq2[string, *tree.Node] {
	if n.Is(tree.String) {
		return maps.All(map[string]*tree.Node{"*": n})
	}
	return n.Members()
}
