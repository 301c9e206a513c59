package hook

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/guard"
	"loadout/internal/guard/policy"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/tree"
)

// The other clients' files that the guard depends on, from the repo's root or from the home folder.
const (
	// Any change to these could switch a hook off, or loosen an agent.
	hookFiles = ".codex/rules .gemini/policies .gemini/.env .opencode/plugins .opencode/plugin .opencode/tools .opencode/tool .github/hooks"
	// These hold other settings too.
	settingsFiles = ".codex/config.toml .codex/hooks.json .gemini/settings.json .cursor/hooks.json .cursor/cli.json opencode.json opencode.jsonc " +
		".opencode/opencode.json .opencode/opencode.jsonc .config/opencode/opencode.json .config/opencode/opencode.jsonc " +
		".github/copilot/settings.json .github/copilot/settings.local.json .copilot/config.json .copilot/settings.json"
)

// limitKeys are the settings that register a hook, or limit a tool or an agent.
const limitKeys = "hooks|hooksConfig|disableAllHooks|policyPaths|agent|agents|mode|permission|permissions|plugin|tools|" +
	"codex_hooks|unified_exec_tty|enabled_tools|disabled_tools|project_root_markers|includeTools|excludeTools|disabled|disabledMcpServers|" +
	"sandbox*|approval_policy|default_permissions|default_tools_approval_mode|trust|folderTrust"

func protectsOtherClient(g *guard.Guard, name string, byRestricted bool) (weakens func(old, next string) bool, protected bool) {
	name, inHome := strings.CutPrefix(name, "~/")
	for _, folder := range []string{"/.codex/", "/.opencode/"} { // started in a subfolder, these two add what they find there
		if at := strings.Index(name, folder); at > 0 && !path.IsAbs(name) {
			name = name[at+1:]
		}
	}
	isUnder := func(folders string) bool { return repofs.UnderAny(name, strings.Fields(folders)...) }
	agent, _, _ := strings.Cut(path.Base(name), ".")
	agentFolders, clientReads := ".opencode/agent", false
	for _, c := range client.All() {
		agentFolders, clientReads = agentFolders+" "+c.AgentDir, clientReads || c.Reads(name)
	}
	switch {
	case isUnder(hookFiles), isUnder(agentFolders) && g.IsRestricted(agent):
		return nil, true
	// A client's files can give an agent tools or run a command. Its instructions cannot.
	case byRestricted && clientReads && !policy.Word(".github/*instructions*|.cursor/rules/*", name):
		return nil, true
	case isUnder(settingsFiles):
		return func(old, next string) bool { return changesLimits(name, old, next) }, true
	}
	// A folder that holds one of them is deleted or moved.
	return nil, !inHome && slices.ContainsFunc(strings.Fields(hookFiles+" "+settingsFiles+" "+agentFolders), func(file string) bool {
		if !repofs.UnderAny(file, name) {
			return false
		}
		_, err := os.Lstat(filepath.Join(g.Root(), file))
		return err == nil
	})
}

// limitsIn returns the settings that are among limitKeys, at any depth, each by its path.
func limitsIn(n *tree.Node, at string, found map[string]*tree.Node) map[string]*tree.Node {
	for key, value := range n.Members() {
		if policy.Word(limitKeys, key) {
			found[at+"/"+key] = value
		} else {
			limitsIn(value, at+"/"+key, found)
		}
	}
	return found
}

// changesLimits compares two texts of a settings file. One that does not parse is lost to its client.
func changesLimits(name, oldText, nextText string) bool {
	read := func(source string) *tree.Node {
		if path.Ext(name) == ".toml" {
			settings, _ := merge.ReadTOML(name, []byte(source)) // nil if it does not parse
			return settings
		}
		return merge.ReadLenientJSON([]byte(source))
	}
	old, next := read(oldText), read(nextText)
	return next == nil || !maps.EqualFunc(limitsIn(old, "", map[string]*tree.Node{}), limitsIn(next, "", map[string]*tree.Node{}), tree.Equal)
}
