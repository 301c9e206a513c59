package doctor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/tree"
)

func (k *clientChecker) checkOpenCode() {
	first := k.glob(claude.FallbackFile, claude.InstructionsFile)
	first = first[:min(1, len(first))]
	k.addInstructions("", first...)
	var permission *tree.Node
	for _, name := range k.glob(client.OpenCodeConfig, client.OpenCodeJSONC, ".opencode/opencode.json*") {
		s, config := k.config(name)
		permission = cmp.Or(config.Get("permission"), permission)
		k.addInstructions("", config.Get("instructions").Strings()...)
		k.addServers(s, config.Get("mcp"), "write {env:NAME}")
		for name, fields := range config.Get("agent").Members() {
			k.checkOpenCodeAgent(s, name, fields, permission)
		}
	}
	for _, name := range first {
		k.checkImports(name)
	}
	for _, name := range k.glob(".opencode/agent/*.md", k.AgentFile("*")) {
		if p := k.readMarkdown(name, claude.MaxAgentBytes); p != nil {
			k.checkOpenCodeAgent(p.source, strings.TrimSuffix(path.Base(name), ".md"), p.Fields, permission)
		}
	}
	for name, files := range k.addSkills(claude.SkillDir, client.SkillDir, ".opencode/skills") {
		if decision := cmp.Or(permission.Get("skill").Get(name), permission.Get("skill").Get("*"), permission.Get("skill")).Scalar(); decision != "deny" && decision != "ask" {
			k.checkManualSkill(files[0], "set permission.skill."+name+" to ask in "+client.OpenCodeConfig)
		}
		if last := files[len(files)-1]; strings.TrimSpace(files[0].Body) != strings.TrimSpace(last.Body) {
			k.add(SkillDuplicate, last.name, 1, files[0].name+" has the same name and other text, and which of the two OpenCode takes varies between runs",
				"keep one, or make them the same")
		}
	}
}

// checkOpenCodeAgent checks an agent from a file or from the config. shared is the permission of every agent.
func (k *clientChecker) checkOpenCodeAgent(s *source, name string, fields, shared *tree.Node) {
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
		rule := cmp.Or(own.Get(tool), own.Get("*"), shared.Get(tool), shared.Get("*"))
		if rule.Scalar() == "deny" || claude.IsFalse(fields.Get("tools").Get(tool)) {
			if tool == "edit" {
				limit = cmp.Or(own.Get(tool), fields.Get("tools").Get(tool))
			}
			continue
		}
		agent.Tools = append(agent.Tools, tool)
		// Any allowed command can write, since a pattern such as "echo *" also covers a redirection.
		allows := rule == nil || rule.Scalar() == "allow" || slices.ContainsFunc(rule.Items, func(n *tree.Node) bool { return n.Text == "allow" })
		if allows && (tool == "edit" || tool == "bash") {
			agent.Writes = append(agent.Writes, tool)
		}
	}
	k.addAgent(s, k.heldByGuard(agent), limit, "deny bash, or set it to ask: an allowed command can write with a redirection")
}
