package doctor

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/lock"
	"loadout/internal/tree"
)

func (k *clientChecker) checkCopilot() {
	k.addInstructions("", claude.FallbackFile, claude.InstructionsFile, "GEMINI.md", ".github/copilot-instructions.md", k.InstructionsFile)
	instructions, _ := fs.ReadFile(k.fsys, claude.InstructionsFile) // one that cannot be read imports nothing
	const nested = claude.NestedInstructionsFile
	if k.isFile(nested) && !k.isFile(lock.RecordFile(k.Name)) && !k.sameFile(claude.InstructionsFile, nested) &&
		!slices.ContainsFunc(claude.Imports(claude.ReadDocument(instructions)), func(i claude.Import) bool { return path.Clean(i.Path) == nested }) {
		k.add(ClientIgnores, nested, 1, "Copilot CLI does not read this file", "run `loadout add copilot`")
	}
	if _, imported := k.imported[claude.FallbackFile]; imported && !strings.Contains(string(instructions), strings.TrimSpace(claude.OwnFallbackImport)) && instructions != nil {
		k.add(ClientLoadsTwice, claude.FallbackFile, 1, "Copilot CLI reads this file, and again through the import in "+claude.InstructionsFile,
			"write the import as "+strings.TrimSpace(claude.OwnFallbackImport)+", which only Claude Code follows")
	}
	for _, name := range k.glob(".github/instructions/*.instructions.md") {
		if rule := claude.RuleDir + "/" + strings.TrimSuffix(path.Base(name), ".instructions.md") + ".md"; k.isFile(rule) {
			k.add(ClientLoadsTwice, name, 1, "Copilot CLI sends both this file and "+rule, "if they say the same, delete this one")
		}
	}
	k.addSkills(".github/skills", client.SkillDir, claude.SkillDir)
	_, servers := k.config(claude.MCPFile)
	k.addServers(nil, servers.Get("mcpServers"), "")
	_, settings := k.config(client.CopilotSettings)
	k.loads.Servers = slices.DeleteFunc(k.loads.Servers, func(name string) bool { return slices.Contains(settings.Get("disabledMcpServers").Strings(), name) })
	k.checkCopilotHooks()
	for _, name := range k.filesBelow(k.AgentDir) {
		if path.Ext(name) != ".md" {
			continue
		}
		if p := k.readMarkdown(name, claude.MaxAgentBytes); p != nil && p.Opened {
			k.checkCopilotAgent(p, strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".md"), ".agent"))
		}
	}
	for _, agent := range k.agents {
		if p := k.readMarkdown(agent.File, claude.MaxAgentBytes); p != nil && !k.hasAgent[agent.Name] {
			k.checkClaudeAgentInCopilot(p, agent.Name)
		}
	}
}

// checkCopilotHooks checks Claude Code's hooks, which Copilot runs beside its own.
func (k *clientChecker) checkCopilotHooks() {
	s, settings := k.config(claude.SettingsFile)
	shared := k.hooksIn(settings)
	for _, h := range shared {
		k.checkHookArguments(s, h)
	}
	for _, name := range k.glob(".github/hooks/*.json") {
		s, own := k.config(name)
		for _, h := range k.hooksIn(own) {
			if slices.ContainsFunc(shared, func(other clientHook) bool {
				return other.command == h.command && strings.EqualFold(other.event, h.event)
			}) {
				k.at(ClientLoadsTwice, s, h.Node, "Copilot CLI runs this hook, and again from "+claude.SettingsFile, "delete it here")
			}
		}
	}
}

func (k *clientChecker) checkClaudeAgentInCopilot(p *markdown, name string) {
	const fix = "run `loadout add copilot`, or `loadout update` if it is installed"
	// Copilot skips what is under a YAML merge key, which is where the guard's hooks are.
	if event := p.Fields.Get("hooks").Get("PreSkillShellCommand"); event != nil && strings.Contains("\n"+p.Head, "\nhooks:") {
		k.at(ClientRejects, p.source, event, "Copilot CLI does not know this event, so it rejects this agent", fix)
		return
	}
	if tools := p.Fields.Get("tools"); slices.ContainsFunc(claude.NameList(tools), func(e claude.Entry) bool { return strings.HasPrefix(e.Text, claude.MCPPrefix) }) {
		k.ignores(p.source, tools, "drops the MCP tools in this list", fix)
	}
	if model := p.Fields.Get("model"); claude.Models.Has(model.Scalar()) && model.Text != "inherit" {
		k.at(ValueOdd, p.source, model, "Copilot CLI sends "+quote(model.Text)+" to its provider as a model's name", fix)
	}
	k.checkCopilotAgent(p, name)
}

func (k *clientChecker) checkCopilotAgent(p *markdown, name string) {
	if p.Fields.Get("description").Scalar() == "" {
		k.add(ClientRejects, p.name, 1, "the frontmatter has no description or does not parse, so Copilot CLI does not load this agent", "repair it")
		return
	}
	agent := Agent{Name: name, Inherits: claude.InheritsTools(p.Fields)}
	if k.originals[name] == nil {
		agent.Name = cmp.Or(p.Fields.Get("name").Scalar(), name)
	}
	for _, tool := range claude.NameList(p.Fields.Get("tools")) {
		agent.Tools = append(agent.Tools, tool.Text)
	}
	if agent.Inherits {
		agent.Tools = []string{"read", "search", "edit", "execute", "agent"}
	}
	agent.Writes = slices.DeleteFunc(slices.Clone(agent.Tools), func(tool string) bool { return !client.CopilotWrites(tool) })
	var limit *tree.Node // a hook in frontmatter is checked and never run
	if hooks := p.Fields.Get("hooks"); hooks.Get("PreToolUse") != nil {
		limit = hooks
	}
	k.addAgent(p.source, k.heldByGuard(agent), limit, "Copilot CLI runs no hook from frontmatter: take those tools out, or run `loadout add copilot`")
	if k.Reads(p.name) && p.Fields.Get("include-custom-instructions") == nil && len(k.loads.Instructions) > 0 {
		k.add(ValueOdd, p.name, 1, "as a subagent in Copilot CLI, this agent gets none of the repo's instructions", "add `include-custom-instructions: true`")
	}
}
