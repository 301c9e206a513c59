package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/guard"
	"loadout/internal/guard/policy"
)

// OpenGuard returns the guard of a repo. See guard.Open for the folders.
func OpenGuard(folders ...string) *guard.Guard { return guard.Open(guardedFiles{}, folders...) }

// guardedFiles is the guard.Client. It protects every client's files, whichever client makes the call.
type guardedFiles struct{}

func (guardedFiles) CallsGuard(root, agent string) bool {
	definition, _ := os.ReadFile(filepath.Join(root, claude.AgentDir, filepath.Base(agent)+".md")) // a built-in agent has none
	frontmatter, _, _ := bytes.Cut(definition, []byte("\n---"))                                    // not ReadDocument: this must hold for a file that the client cuts short too
	return bytes.Contains(frontmatter, []byte(policy.Shim))
}

func (guardedFiles) Protects(g *guard.Guard, name string, byRestricted bool) (weakens func(old, next string) bool, protected bool) {
	if weakens, protected = protectsOtherClient(g, name, byRestricted); protected {
		return weakens, true
	}
	switch kind, agent := claude.Classify(name); {
	case name == claude.AgentDir:
		return nil, true
	case name == claude.SettingsFile || name == claude.LocalSettingsFile || name == "~/"+claude.SettingsFile:
		return func(old, next string) bool { return weakerSettings(old, next, byRestricted) }, true
	case kind == claude.Agent && g.IsRestricted(agent):
		return func(old, next string) bool { return permissionLines(old) != permissionLines(next) }, true
	case !byRestricted:
		return nil, false
	// What a hook runs is not judged, so a restricted agent that could write one could do anything.
	case strings.HasPrefix(name+"/", claude.HookDir+"/") || name == claude.Dir+"/doctor.ignore":
		return nil, true
	}
	return func(old, next string) bool {
		return permissionLines(old) != permissionLines(next) &&
			policy.Word("*hooks*|*mcpServers*|*allowed-tools*|*permissionMode*", permissionLines(next))
	}, strings.HasPrefix(name, claude.Dir+"/") && path.Ext(name) == ".md"
}

// permissionLines returns the lines of a file's frontmatter that bear on what it may do.
func permissionLines(definition string) string {
	frontmatter := claude.ReadDocument([]byte(definition)).Head
	return strings.Join(slices.DeleteFunc(strings.Split(frontmatter, "\n"), func(line string) bool {
		// These fields grant nothing, but an open quote or a folded value in one could hide the fields after it.
		return policy.Word("description: *|model: *|color: *", line) && strings.Count(line, `"`)%2 == 0 && !policy.Word("*: '*|*: >*", line)
	}), "\n")
}

// guardSettings is the part of a settings file that the guard depends on.
type guardSettings struct {
	Permissions     struct{ Ask, Deny []string }
	Hooks           map[string][]map[string]any
	DisableAllHooks bool
	Env             map[string]any
}

// guardHooks lists the hook groups that run the guard.
func (s guardSettings) guardHooks() (groups []string) {
	for _, event := range slices.Sorted(maps.Keys(s.Hooks)) {
		for _, group := range s.Hooks[event] {
			if data, _ := json.Marshal(group); strings.Contains(string(data), policy.Shim) { // decoded JSON encodes
				groups = append(groups, event+string(data))
			}
		}
	}
	return groups
}

func keepsAll(old, next []string) bool {
	kept := map[string]bool{}
	for _, item := range next {
		kept[item] = true
	}
	return !slices.ContainsFunc(old, func(item string) bool { return !kept[item] })
}

// weakerSettings compares two texts of a settings file. One that does not parse is discarded whole by the client.
func weakerSettings(oldText, nextText string, byRestricted bool) bool {
	var old, next guardSettings
	_ = json.Unmarshal([]byte(oldText), &old) // one that is broken or absent has nothing to lose
	if json.Unmarshal([]byte(nextText), &next) != nil || (next.DisableAllHooks && !old.DisableAllHooks) {
		return true
	}
	for name, value := range next.Env {
		was, _ := json.Marshal(old.Env[name])
		is, _ := json.Marshal(value)
		if string(was) != string(is) && policy.Word("PATH|HOME|XDG_CACHE_HOME|CLAUDE_PROJECT_DIR", name) {
			return true
		}
	}
	if !keepsAll(old.guardHooks(), next.guardHooks()) || !keepsAll(old.Permissions.Deny, next.Permissions.Deny) {
		return true
	}
	// A restricted agent may only tighten: any other setting can name a command to run.
	return byRestricted && (!keepsAll(old.Permissions.Ask, next.Permissions.Ask) || withoutDenyAndAsk(oldText) != withoutDenyAndAsk(nextText))
}

// withoutDenyAndAsk returns settings without their deny and ask rules.
func withoutDenyAndAsk(source string) string {
	var all map[string]any
	_ = json.Unmarshal([]byte(source), &all) // checked by the caller, or absent
	if permissions, ok := all["permissions"].(map[string]any); ok {
		delete(permissions, "deny")
		delete(permissions, "ask")
	}
	data, _ := json.Marshal(all)
	return string(data)
}
