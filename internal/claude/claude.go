// Package claude knows where Claude Code looks for a repo's layer.
package claude

import (
	"bytes"
	"path"
	"strings"

	"loadout/internal/yamlfile"
)

// Kind is a kind of file that Claude Code loads.
type Kind string

// The kinds, named as users call them.
const (
	Agent Kind = "agent"
	Rule  Kind = "rule"
	Skill Kind = "skill"
)

// Where the layer's parts are, from the repo's root.
const (
	AgentDir     = ".claude/agents"
	SettingsFile = ".claude/settings.json"
	MCPFile      = ".mcp.json"
)

// Classify returns what Claude Code loads from a path, and its name. The kind is empty for any other file.
func Classify(file string) (kind Kind, name string) {
	stem, isMarkdown := strings.CutSuffix(path.Base(file), ".md")
	switch {
	case !isMarkdown:
	case strings.HasPrefix(file, AgentDir+"/"):
		return Agent, stem
	case strings.HasPrefix(file, ".claude/rules/"):
		return Rule, stem
	case stem == "SKILL" && path.Dir(path.Dir(file)) == ".claude/skills":
		return Skill, path.Base(path.Dir(file))
	}
	return "", ""
}

// Describe returns a file's description from its frontmatter, else its first heading.
func Describe(data []byte) string {
	if rest, opens := bytes.CutPrefix(data, []byte("---\n")); opens {
		var frontmatter []byte
		frontmatter, data, _ = bytes.Cut(rest, []byte("\n---"))
		var fields struct{ Description string }
		if yamlfile.Loose(frontmatter, &fields) == nil && fields.Description != "" {
			return strings.TrimSpace(fields.Description)
		}
	}
	for line := range strings.Lines(string(data)) {
		if heading, found := strings.CutPrefix(line, "# "); found {
			return strings.TrimSpace(heading)
		}
	}
	return ""
}
