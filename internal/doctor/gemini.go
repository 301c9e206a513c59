package doctor

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/tree"
)

const (
	geminiPolicyDir              = ".gemini/policies"
	geminiShell                  = "run_shell_command"
	geminiAgentKeys claude.Names = "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"
)

func (k *clientChecker) checkGemini() {
	s, settings := k.config(client.GeminiSettings)
	k.addInstructions("run `loadout add gemini`, or name it under context.fileName in "+client.GeminiSettings,
		append(settings.Get("context").Get("fileName").Strings(), "GEMINI.md")...)
	k.addServers(s, settings.Get("mcpServers"), "")
	k.checkGeminiHooks(s, settings)
	rules := k.geminiRules(settings)
	for name, files := range k.addSkills(client.SkillDir, ".gemini/skills") {
		if !slices.Contains(settings.Get("skills").Get("disabled").Strings(), name) {
			k.checkManualSkill(files[0], "name it under skills.disabled in "+client.GeminiSettings)
		}
	}
	for _, name := range k.glob(k.AgentFile("[^_]*")) {
		if p := k.readMarkdown(name, claude.MaxAgentBytes); p != nil {
			k.checkGeminiAgent(p, rules)
		}
	}
}

func (k *clientChecker) checkGeminiHooks(s *source, settings *tree.Node) {
	hooks := k.hooksIn(settings)
	events := map[string]string{"PreToolUse": "BeforeTool", "PostToolUse": "AfterTool", "UserPromptSubmit": "BeforeAgent", "Stop": "AfterAgent"}
	for _, h := range hooks {
		const longestLikelySeconds = 300
		timeout, err := strconv.Atoi(h.Get("timeout").Scalar())
		switch {
		case events[h.event] != "":
			k.hookFails(s, h, h.event+" is not an event, so this hook never runs", "write "+events[h.event])
		case err == nil && timeout <= longestLikelySeconds:
			k.hookFails(s, h, fmt.Sprintf("timeout is in milliseconds, so this hook is stopped after %d ms and the call runs", timeout),
				fmt.Sprintf("write %d", timeout*1000))
		case h.event != "BeforeTool":
		case h.asks():
			k.hookFails(s, h, `an answer of "ask" hangs a run that has no terminal`, "deny instead")
		case readCode(h.code).traits&(printsDecision|misnamesDecision|blocks) == printsDecision:
			k.hookFails(s, h, "permissionDecision is ignored, so the call runs", `print {"decision": "deny", "reason": "…"}`)
		}
	}
}

// geminiRules returns the rules of the policy files that load.
func (k *clientChecker) geminiRules(settings *tree.Node) (rules []*tree.Node) {
	paths := settings.Get("policyPaths").Strings()
	for _, name := range k.glob(geminiPolicyDir + "/*.toml") {
		if !slices.ContainsFunc(paths, func(p string) bool { return path.Clean(p) == geminiPolicyDir || path.Clean(p) == name }) {
			k.add(ClientIgnores, name, 1, "Gemini CLI reads a repo's policy only if the settings name it, so none of these rules applies",
				`add "policyPaths": ["`+geminiPolicyDir+`"] to `+client.GeminiSettings)
		} else if _, policy := k.config(name); policy != nil {
			rules = append(rules, policy.Get("rule").Elements()...)
		}
	}
	return rules
}

func (k *clientChecker) checkGeminiAgent(p *markdown, rules []*tree.Node) {
	const rejected = ", so Gemini CLI rejects this agent"
	isRemote := p.Fields.Get("kind").Scalar() == "remote" // it has other keys
	for key, value := range p.Fields.Members() {
		if !geminiAgentKeys.Has(key) && !isRemote {
			k.at(ClientRejects, p.source, value, quote(key)+" is not one of its keys"+rejected, "remove it")
			return
		}
	}
	name, tools := p.Fields.Get("name").Scalar(), p.Fields.Get("tools")
	if name == "" || tools.Is(tree.String) || slices.ContainsFunc(tools.Strings(), claude.Tools.Has) || (!isRemote && p.Fields.Get("description").Scalar() == "") {
		k.at(ClientRejects, p.source, tools, "it lacks a name, a description, or a list of tools under Gemini's own names"+rejected,
			"repair it, or move it to "+claude.AgentDir+" and run `loadout add gemini`")
		return
	}
	if i := slices.IndexFunc(tools.Strings(), client.GeminiRejects); i >= 0 {
		k.at(ClientRejects, p.source, tools, quote(tools.Strings()[i])+" is not a tool's name"+rejected,
			"write mcp_SERVER_TOOL, or mcp_SERVER_* for a server with no underscore in its name")
		return
	}
	agent := Agent{Name: name, Tools: tools.Strings()}
	if agent.Inherits = tools == nil || slices.Contains(agent.Tools, "*"); agent.Inherits {
		agent.Tools = []string{"read_file", "write_file", "replace", geminiShell}
	}
	for _, tool := range among(agent.Tools, "write_file replace "+geminiShell) {
		denied := slices.ContainsFunc(rules, func(rule *tree.Node) bool {
			narrowed := slices.ContainsFunc(rule.Items, func(n *tree.Node) bool {
				return hasAnyPrefix(n.Key.Text, "command args") && n.Text != ".*"
			})
			return rule.Get("subagent").Scalar() == name && slices.Contains(rule.Get("toolName").Strings(), tool) && rule.Get("decision").Scalar() == "deny" && !narrowed
		})
		if agent.ByPolicy = agent.ByPolicy || denied; !denied {
			agent.Writes = append(agent.Writes, tool)
		}
	}
	k.addAgent(p.source, agent, nil, "Gemini CLI does not tell a hook which agent calls: take those tools out, or run `loadout update`")
}
