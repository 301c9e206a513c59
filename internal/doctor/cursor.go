package doctor

import (
	"cmp"
	"path"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

func (k *clientChecker) checkCursor() {
	k.addInstructions("", claude.FallbackFile, claude.InstructionsFile, ".cursorrules")
	for _, name := range k.glob(".cursor/rules/*.mdc") {
		if s := k.read(name, claude.MaxInstructionsBytes); s != nil {
			k.checkCursorRule(s)
		}
	}
	k.addSkills(".cursor/skills", client.SkillDir, claude.SkillDir)
	s, config := k.config(client.CursorMCP)
	k.addServers(s, config.Get("mcpServers"), "write ${env:NAME}")
	s, config = k.config(".cursor/hooks.json")
	for _, h := range k.hooksIn(config) {
		if h.event == "preToolUse" && h.asks() {
			k.hookFails(s, h, `preToolUse ignores an answer of "ask", so the call runs`, "deny instead, or ask from beforeShellExecution or beforeMCPExecution")
		}
	}
	files := k.glob(k.AgentFile("*"))
	for _, agent := range k.agents {
		files = append(files, agent.File)
	}
	for _, name := range files {
		if p := k.readMarkdown(name, claude.MaxAgentBytes); p != nil && p.Opened {
			k.checkCursorAgent(p, cmp.Or(p.Fields.Get("name").Scalar(), strings.TrimSuffix(path.Base(name), ".md")))
		}
	}
}

// checkCursorRule reads lines, since a rule's frontmatter is not YAML: its globs may start with a bare star.
func (k *clientChecker) checkCursorRule(s *source) {
	for i, line := range strings.Split(claude.ReadDocument(s.data).Head, "\n") {
		key, value, _ := strings.Cut(line, ":")
		_, inBraces, _ := strings.Cut(value, "{")
		if inBraces, _, _ = strings.Cut(inBraces, "}"); key == "globs" && strings.Contains(inBraces, ",") {
			k.add(ClientIgnores, s.name, i+2, "Cursor splits globs at every comma, so the pattern with braces matches nothing", "write one pattern for each choice")
		}
		if key == "alwaysApply" && strings.TrimSpace(value) == "true" {
			k.addInstructions("", s.name)
		}
	}
}

func (k *clientChecker) checkCursorAgent(p *markdown, name string) {
	agent := Agent{Name: name, Tools: []string{"read"}}
	if !claude.IsTrue(p.Fields.Get("readonly")) {
		agent.Tools, agent.Writes = []string{"read", "edit", "shell"}, []string{"edit", "shell"}
	}
	// The guard does not let Cursor start an agent that would lose its limits.
	if refused := k.loads.Guarded && len(agent.Writes) > 0 && k.isLimited(name) && !k.originals[name].Hooked; refused || k.hasAgent[name] {
		return
	}
	limit := p.Fields.Get("tools")
	if !k.Reads(p.name) { // Claude Code's agent has limits only if it has them there
		limit = nil
	}
	k.addAgent(p.source, agent, limit, "Cursor ignores tools: run `loadout add cursor`, or put `readonly: true` in "+k.AgentFile(name))
}
