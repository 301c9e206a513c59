package derive

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/plan/merge"
	"loadout/internal/tree"
)

// WhyUnguarded says why a client does not call the guard before a tool runs, or returns "" if it does.
func WhyUnguarded(files fs.FS, c client.Client) string {
	read := func(name string) []byte {
		data, _ := fs.ReadFile(files, name)
		ours, _ := merge.Sides(data)
		return ours
	}
	hookFile := read(c.HookFile)
	settings, event, switchedOffIn := merge.ReadLenientJSON(hookFile), "PreToolUse", ""
	switch {
	case c.Name == client.Codex:
		config, _ := merge.ReadTOML("", read(client.CodexConfig)) // the plan reports one that does not parse
		if features := config.Get("features"); claude.IsFalse(cmp.Or(features.Get("hooks"), features.Get("codex_hooks"))) {
			switchedOffIn = client.CodexConfig
		}
	case c.Name == client.Gemini:
		if event = "BeforeTool"; claude.IsFalse(settings.Get("hooksConfig").Get("enabled")) {
			switchedOffIn = c.HookFile
		}
	case claude.IsTrue(settings.Get("disableAllHooks")):
		switchedOffIn = c.HookFile
	case c.Name == client.Copilot && claude.IsTrue(merge.ReadLenientJSON(read(client.CopilotSettings)).Get("disableAllHooks")):
		switchedOffIn = client.CopilotSettings
	}
	if switchedOffIn != "" {
		return switchedOffIn + " turns hooks off"
	}
	calls := c.Name == client.OpenCode && bytes.Contains(hookFile, []byte(path.Base(policy.Shim))) // its hook is a program
	settings.Get("hooks").Get(event).Walk(func(n *tree.Node) {
		calls = calls || strings.Contains(n.Get("command").Scalar(), policy.Shim)
	})
	if _, err := fs.Stat(files, policy.Shim); err != nil || !calls {
		return c.HookFile + " or " + policy.Shim + " is gone, or no longer calls it. `loadout update --restore` brings it back"
	}
	return ""
}
