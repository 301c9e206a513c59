package claude

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"loadout/internal/text"
)

// OutputStyleDir holds the output styles.
const OutputStyleDir = Dir + "/output-styles"

// AgentFile returns the usual path of the agent that has this name.
func AgentFile(name string) string { return AgentDir + "/" + name + ".md" }

// HookDefinitions returns, by file, the text that registers hooks: a part of each settings
// file, and the frontmatter of agents, skills and commands. A file that cannot be read has none.
func HookDefinitions(fsys fs.FS) map[string]string {
	hooks := map[string]string{}
	for _, name := range []string{SettingsFile, LocalSettingsFile} {
		var settings struct{ Hooks json.RawMessage }
		if data, _ := fs.ReadFile(fsys, name); json.Unmarshal(text.Clean(data), &settings) == nil {
			hooks[name] = string(settings.Hooks)
		}
	}
	for _, pattern := range []string{AgentFile("*"), AgentFile("*/*"), SkillDir + "/*/" + SkillFile, CommandDir + "/*.md", CommandDir + "/*/*.md"} {
		names, _ := fs.Glob(fsys, pattern) // the patterns are well formed
		for _, name := range names {
			if data, _ := fs.ReadFile(fsys, name); bytes.Contains(data, []byte("hooks:")) {
				hooks[name] = ReadDocument(data).Head
			}
		}
	}
	return hooks
}

// IsHookEntry reports whether an entry of a shared file, given as a JSON pointer, is a hook.
func IsHookEntry(file, entry string) bool {
	return file == SettingsFile && strings.HasPrefix(entry, "/hooks/")
}

// IsProtectionEntry reports whether an entry of a shared file can stop a tool call.
func IsProtectionEntry(file, entry string) bool {
	return file == SettingsFile &&
		(strings.HasPrefix(entry, "/permissions/deny ") || strings.HasPrefix(entry, "/permissions/ask ") || strings.HasPrefix(entry, "/hooks/Pre"))
}

// IsLayer reports whether a file is for Claude Code, or is a document, and so is no part of an app.
func IsLayer(name string) bool {
	return path.Ext(name) == ".md" || name == MCPFile || strings.HasPrefix(name, Dir+"/")
}

// FallbackImport is the line that makes Claude Code go on reading AGENTS.md once there is a CLAUDE.md.
const FallbackImport = "@" + FallbackFile + "\n"

// OwnFallbackImport is FallbackImport in a spelling that only Claude Code follows.
const OwnFallbackImport = "*@" + FallbackFile + "*\n"

// StartOf returns what a new file must start with, so that creating it hides nothing that Claude Code reads today.
func StartOf(fsys fs.FS, name string) []byte {
	has := func(name string) bool { _, err := fs.Stat(fsys, name); return err == nil }
	if name == InstructionsFile && has(FallbackFile) && !has(NestedInstructionsFile) {
		return []byte(FallbackImport)
	}
	return nil
}

// StepsAfterAdding returns what the user must do for Claude Code to load new agents and MCP servers, given the repo before them.
func StepsAfterAdding(before fs.FS, hasAgents bool, servers []string) (steps []string) {
	if _, err := fs.Stat(before, AgentDir); err != nil && hasAgents {
		steps = append(steps, "Restart Claude Code: a running session does not notice a repo's first agent.")
	}
	if len(servers) > 0 {
		steps = append(steps, "Restart Claude Code, and connect with /mcp to: "+strings.Join(servers, ", ")+".")
	}
	return steps
}

// StartIn returns the advice for a user who may start Claude Code below the repo's root.
func StartIn(root string) string {
	return "Start Claude Code in " + root + ": from a subfolder it does not read " + SettingsFile + "."
}
