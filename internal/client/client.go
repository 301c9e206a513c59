// Package client lists the coding agents, other than Claude Code, that a repo's layer can be translated for.
// What differs between them only by a name or a path is here. Their file formats are in client/derive.
package client

import (
	"cmp"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// The clients, as a manifest names them.
const (
	Codex    = "codex"
	Copilot  = "copilot"
	OpenCode = "opencode"
	Cursor   = "cursor"
	Gemini   = "gemini"
)

// The clients' own config files, in which Loadout has entries beside the user's.
const (
	CodexConfig     = ".codex/config.toml"
	CodexHooks      = ".codex/hooks.json"
	CopilotSettings = ".github/copilot/settings.json"
	OpenCodeConfig  = "opencode.json"
	OpenCodeJSONC   = "opencode.jsonc"
	CursorHooks     = ".cursor/hooks.json"
	CursorMCP       = ".cursor/mcp.json"
	GeminiSettings  = ".gemini/settings.json"
)

// SkillDir is where Codex and Gemini look for skills, and SkillPolicyFile is where a skill has its settings for Codex.
const (
	SkillDir        = ".agents/skills"
	SkillPolicyFile = "agents/openai.yaml"
)

// CodexAgentDir has the agents of Codex, which only the guard holds to their tools.
const CodexAgentDir = ".codex/agents"

// Client is one coding agent. Paths are from the repo's root.
type Client struct {
	Name  string
	Title string // as its makers write it
	// Paths are the files and folders that it reads and Claude Code does not.
	Paths []string
	// AgentDir and AgentSuffix say where it finds an agent's file.
	AgentDir, AgentSuffix string
	// InstructionsFile gets the instructions and rules that it would not load by itself.
	InstructionsFile string
	// HookFile is the file that makes it call the guard.
	HookFile string
	// Step is what the user has to do once, before the layer works there.
	Step string
	// StepAgain is what they have to do whenever a file in Reviewed changes, since the client then ignores that file.
	StepAgain, Reviewed string
}

// All returns the clients, in the order in which they are shown.
func All() []Client {
	return []Client{{
		Name: Codex, Title: "Codex",
		Paths:    []string{".codex", SkillDir, "AGENTS.override.md"},
		AgentDir: CodexAgentDir, AgentSuffix: ".toml", InstructionsFile: CodexConfig, HookFile: CodexHooks,
		Step:      "Start Codex, trust this folder, and accept the hooks in /hooks. Until then the guard is off there, and its agents can write.",
		StepAgain: "Accept the changed hooks in Codex, with /hooks. Until then the guard is off there, and its agents can write.",
		Reviewed:  CodexHooks,
	}, {
		Name: Copilot, Title: "Copilot CLI",
		Paths:    []string{".github/agents", ".github/copilot", ".github/copilot-instructions.md", ".github/hooks", ".github/instructions", ".github/skills"},
		AgentDir: ".github/agents", AgentSuffix: ".agent.md", InstructionsFile: ".github/instructions/loadout.instructions.md", HookFile: claude.SettingsFile,
		Step: "Start Copilot CLI, and trust this folder. Until then it runs neither the guard nor the MCP servers.",
	}, {
		Name: OpenCode, Title: "OpenCode",
		Paths:    []string{".opencode", OpenCodeConfig, OpenCodeJSONC},
		AgentDir: ".opencode/agents", AgentSuffix: ".md", InstructionsFile: ".opencode/instructions.md", HookFile: ".opencode/plugins/loadout.js",
		Step: "Restart OpenCode: it loads the guard's plugin only when it starts.",
	}, {
		Name: Cursor, Title: "Cursor",
		Paths:    []string{".cursor", ".cursorrules"},
		AgentDir: ".cursor/agents", AgentSuffix: ".md", InstructionsFile: ".cursor/rules/always.mdc", HookFile: claude.SettingsFile,
		Step: "In Cursor's settings, leave third-party configs switched on: the guard runs from " + claude.SettingsFile + ".",
	}, {
		Name: Gemini, Title: "Gemini CLI",
		Paths:    []string{".gemini", SkillDir, "GEMINI.md"},
		AgentDir: ".gemini/agents", AgentSuffix: ".md", InstructionsFile: ".gemini/instructions.md", HookFile: GeminiSettings,
		Step:      "Start Gemini CLI in the repo's root, trust the folder, and accept its agents. From a subfolder it runs without the guard.",
		StepAgain: "Accept the new and changed agents when Gemini CLI next starts. Until then they are absent there.",
		Reviewed:  ".gemini/agents",
	}}
}

// Names lists the clients' names.
func Names() (names []string) {
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}

// AgentFile returns where the client finds the agent whose file has this name.
func (c Client) AgentFile(name string) string { return c.AgentDir + "/" + name + c.AgentSuffix }

// CopiedFrom returns the line that stands above a file's text in an InstructionsFile.
func CopiedFrom(name string) string { return "From `" + name + "`:" }

// Reads reports whether a file is among the client's Paths.
func (c Client) Reads(name string) bool { return repofs.UnderAny(name, c.Paths...) }

// IsConfig reports whether a file is a client's config, which is merged entry by entry.
func IsConfig(name string) bool {
	return slices.Contains([]string{CodexConfig, CodexHooks, CopilotSettings, OpenCodeConfig, OpenCodeJSONC, CursorHooks, CursorMCP, GeminiSettings}, name)
}

// IsLayer reports whether a file is for a coding agent, or is a document, and so is no part of an app.
func IsLayer(name string) bool {
	return claude.IsLayer(name) || slices.ContainsFunc(All(), func(c Client) bool { return c.Reads(name) })
}

// IsSource reports whether a link makes one of a client's paths a part of the layer itself, where nothing derived may go.
func IsSource(files *repofs.Tree, name string) bool {
	sources := []string{claude.Dir, claude.AgentDir, claude.RuleDir, claude.SkillDir}
	if inSkills, found := strings.CutPrefix(name, SkillDir+"/"); found {
		skill, file, _ := strings.Cut(inSkills, "/")
		if file == SkillPolicyFile { // Claude Code does not read it
			return false
		}
		sources = append(sources, claude.SkillDir+"/"+skill)
	}
	target, _ := files.Resolve(name) // whoever writes there reports links that lead in a circle
	return slices.ContainsFunc(sources, func(source string) bool {
		folder, err := files.Resolve(source)
		return err == nil && repofs.Under(target, folder) && (source != claude.Dir || target != name)
	})
}

// Slug returns a name that is safe as a file's name, and that every client takes for an agent's or a skill's.
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
	joined := strings.Join(words, "-")
	if joined = joined[:min(len(joined), 64)]; repofs.Check(joined) != nil {
		return "agent-" + cmp.Or(joined, text.Hash([]byte(name))[:8])
	}
	return joined
}

const derivedHead, derivedTail = "Loadout derives this file from ", ". Edit that, and run `loadout update`."

// DerivedFrom returns the sentence that heads each derived file whose format has comments.
func DerivedFrom(source string) string { return derivedHead + source + derivedTail }

// SourceOf returns the source that a derived file's first line names, or "".
func SourceOf(content string) string {
	line, _, _ := strings.Cut(content, "\n")
	_, rest, _ := strings.Cut(line, derivedHead)
	source, _, _ := strings.Cut(rest, derivedTail)
	return source
}
