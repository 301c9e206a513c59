package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/text"
	"loadout/internal/tree"
	"loadout/internal/yamlfile"
)

func (k *clientChecker) checkCodex() {
	s, config := k.config(client.CodexConfig)
	k.checkCodexInstructions(config)
	k.addServers(s, config.Get("mcp_servers"), `pass it with env_vars = ["NAME"], bearer_token_env_var or env_http_headers`)
	for _, files := range k.addSkills(client.SkillDir, ".codex/skills") {
		options := path.Dir(files[0].name) + "/agents/openai.yaml"
		if s, _, _ := k.load(options, maxHeadBytes); s != nil {
			if fields, _ := yamlfile.Tree(string(text.Clean(s.data))); claude.IsFalse(fields.Get("policy").Get("allow_implicit_invocation")) {
				continue
			}
		}
		k.checkManualSkill(files[0], "put `policy: {allow_implicit_invocation: false}` in "+options)
	}
	k.checkCodexHooks()
	for _, name := range k.glob(k.AgentFile("*")) {
		if s, fields := k.config(name); fields != nil {
			k.checkCodexAgent(s, fields)
		}
	}
}

// checkCodexInstructions follows Codex, which reads only the first of its instruction files that exists.
func (k *clientChecker) checkCodexInstructions(config *tree.Node) {
	found := k.glob(append([]string{"AGENTS.override.md", claude.FallbackFile}, config.Get("project_doc_fallback_filenames").Strings()...)...)
	found = found[:min(1, len(found))]
	if config.Get("developer_instructions").Scalar() != "" {
		found = append(found, client.CodexConfig)
	}
	k.addInstructions("run `loadout add codex`", found...)
	if len(found) == 0 || found[0] == client.CodexConfig {
		return
	}
	k.checkImports(found[0])
	limit, err := strconv.Atoi(strings.ReplaceAll(config.Get("project_doc_max_bytes").Scalar(), "_", ""))
	if err != nil {
		limit = 32 << 10
	}
	if s, _, _ := k.load(found[0], claude.MaxInstructionsBytes); s != nil && len(s.data) > limit && limit >= 0 {
		k.add(InstructionsCut, s.name, text.LineAt(s.data, limit),
			fmt.Sprintf("Codex reads the first %d bytes of this file's %d, so it never sees what starts at this line", limit, len(s.data)),
			"move text into rules with paths or into skills, or raise project_doc_max_bytes in "+client.CodexConfig)
	}
}

func (k *clientChecker) checkCodexHooks() {
	s, root := k.config(client.CodexHooks)
	hooks := k.hooksIn(root)
	for _, h := range hooks {
		k.checkHookArguments(s, h)
		if strings.Contains(h.command, claude.ProjectDirVariable) && !strings.Contains(h.command, claude.ProjectDirVariable+":-") {
			k.hookFails(s, h, claude.ProjectDirVariable+" is not set, so this hook fails and the call runs", "write $(git rev-parse --show-toplevel)")
		}
		if h.event == "PreToolUse" && (h.asks() || readCode(h.code).traits&(misnamesDecision|blocks) == misnamesDecision) {
			k.hookFails(s, h, `an answer of "ask", or of "decision": "deny", lets the call run`, "print the reason on stderr, and exit 2")
		}
	}
}

func (k *clientChecker) checkCodexAgent(s *source, fields *tree.Node) {
	for _, key := range []string{"name", "description", "developer_instructions"} {
		if fields.Get(key).Scalar() == "" {
			k.add(ClientRejects, s.name, 1, "there is no "+key+", so Codex does not load this agent", "add it")
			return
		}
	}
	tools := []string{"apply_patch"}
	if !claude.IsFalse(fields.Get("features").Get("shell_tool")) {
		tools = append(tools, "shell")
	}
	// Neither of these keys stops a write in an agent's file.
	limits := slices.DeleteFunc([]*tree.Node{fields.Get("sandbox_mode"), fields.Get("default_permissions")},
		func(n *tree.Node) bool { return !strings.HasSuffix(n.Scalar(), "read-only") })
	k.addAgent(s, k.heldByGuard(Agent{Name: fields.Get("name").Text, Tools: tools, Writes: tools}), cmp.Or(limits...),
		"only a hook holds an agent in Codex: define it in "+claude.AgentDir+" with its tools, and run `loadout add codex`")
}
