package derive

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/plan/merge"
	"loadout/internal/tree"
)

const (
	codexOverrideFile = "AGENTS.override.md"
	// codexDocLimit is how much of the instruction files Codex reads, unless it is told otherwise.
	codexDocLimit = 32 << 10
)

func forCodex(j *job) {
	users := j.usersConfig(client.CodexConfig)
	config := &tomlText{}
	instructions := j.codexInstructions(users, config)
	// No hook sees what is typed into a running process. Without a terminal, its input is closed.
	config.WriteString("[features]\nunified_exec_tty = false\n")
	j.eachServer(users.Get("mcp_servers"), func(s server) string { return j.codexServer(s, config) })
	j.out.Config = client.File{Path: client.CodexConfig, Data: []byte(config.String())}
	for _, s := range j.copySkills(j.skills) {
		if s.isManual {
			j.keepManual(s)
		}
	}
	// Its built-in agents have no limits, so one of the same name takes nothing away.
	j.eachAgent("", func(a *agent, file string) (client.Hold, string) {
		// Codex has no tool lists, and reads files only through its shell. It ignores a sandbox or web_search in an agent's file.
		switch {
		case users.Get("agents").Get(a.name) != nil:
			return client.UsersOwn, client.CodexConfig + " sets up an agent of that name"
		case a.hasOwnLimits:
			return client.LeftOut, "Codex cannot run it " + strings.Join(a.lost, "; ")
		case !j.hasGuard && !a.isUnlimited():
			return client.LeftOut, "Codex has no tool lists, and " + noGuard
		case claude.IsTrue(users.Get("features").Get("unified_exec_tty")) && !a.isUnlimited():
			return client.LeftOut, client.CodexConfig + " turns unified_exec_tty on, and the guard cannot see what is typed into a terminal"
		case a.policy != nil && len(a.policy.Read) > 0:
			return client.LeftOut, "it may read only some files, and Codex reads through its shell"
		}
		out := &tomlText{}
		// The guard reads the limits in the source. Without the binary, guard.sh goes by the comment after the name.
		out.WriteString("# " + client.DerivedFrom(j.target(a.path)) + "\nname = " + merge.TOMLString(a.name))
		if !a.isUnlimited() {
			out.WriteString(" # has limits, which only the guard enforces")
		}
		out.WriteString("\n")
		out.set("description", a.description)
		if !a.has("Bash", "Read", "Grep", "Glob") {
			out.WriteString("features.shell_tool = false\n")
		}
		// An agent's instructions take the place of the main thread's.
		out.setText("developer_instructions", strings.TrimSpace(a.prompt+"\n\n"+instructions))
		j.write(file, out.String())
		return client.ByGuard, ""
	})
	if users.Get("web_search").Scalar() != "disabled" && slices.ContainsFunc(j.agents, func(a agent) bool { return !a.has("WebSearch") }) {
		j.note(`Every agent has Codex's web search, which no hook sees. Only web_search = "disabled" in %s takes it away, from the main thread too.`, client.CodexConfig)
	}
}

// codexInstructions makes Codex load the instructions once, and returns the part that goes in its config.
// It never writes AGENTS.md, which Copilot and Cursor would load beside CLAUDE.md.
func (j *job) codexInstructions(users *tree.Node, config *tomlText) string {
	fallbacks := users.Get("project_doc_fallback_filenames").Strings()
	if f, _ := j.Files.Locate(claude.InstructionsFile); !f.IsLink && users.Get("project_doc_fallback_filenames") == nil {
		fallbacks = []string{claude.InstructionsFile}
		config.setList("project_doc_fallback_filenames", fallbacks)
	}
	var loaded document // Codex reads the first of these that exists, and follows no import
	for _, name := range append([]string{codexOverrideFile, claude.FallbackFile}, fallbacks...) {
		if j.Files.Has(name) && j.Earlier.Files[name] == "" && (name != codexOverrideFile || j.isShared(name)) {
			loaded = j.document(name)
			break
		}
	}
	rest, size := joinSections(j.missing(loaded), j.ruleIndex()), len(j.read(loaded.path))
	if rest != "" && users.Get("developer_instructions") != nil {
		if loaded.text != "" && !j.isShared(loaded.path) {
			loaded.text = "Read `" + loaded.path + "` first, if it exists.\n\n" + j.textToCopy(loaded)
		}
		whole := markdownFile(strings.TrimSpace(loaded.text + "\n\n" + rest))
		if rest, size = "", len(whole); j.write(codexOverrideFile, whole) {
			j.note("%s has developer_instructions of yours, so the instructions are in %s.", client.CodexConfig, codexOverrideFile)
		}
	}
	// The limit is for the root's file and those of subfolders together, so some room is left.
	if limit, err := strconv.Atoi(strings.ReplaceAll(users.Get("project_doc_max_bytes").Scalar(), "_", "")); err != nil && size > codexDocLimit*3/4 {
		fmt.Fprintf(config, "project_doc_max_bytes = %d\n", (size/codexDocLimit+2)*codexDocLimit)
	} else if err == nil && limit < size {
		j.note("Your project_doc_max_bytes in %s cuts the instructions short: they have %d bytes.", client.CodexConfig, size)
	}
	if rest != "" {
		config.setText("developer_instructions", rest)
	}
	return rest
}

// codexServer writes a server, or returns why it cannot. Codex expands no variable, but can pass one on by its name.
func (j *job) codexServer(s server, config *tomlText) string {
	if s.transport == "sse" {
		return "Codex does not speak SSE"
	}
	out := &tomlText{}
	fmt.Fprintf(out, "\n[mcp_servers.%s]\n", merge.TOMLKey(claude.ServerID(s.name)))
	if s.url == "" {
		codexLocalServer(s, out)
	} else if why := j.codexRemoteServer(s, out); why != "" {
		return why
	}
	out.setList("enabled_tools", s.only).setList("disabled_tools", s.named(deny))
	mode, exceptions, theirMode := "prompt", s.named(allow), "approve"
	if s.allowsTheRest() {
		mode, exceptions, theirMode = "approve", s.named(ask), "prompt"
	}
	out.set("default_tools_approval_mode", mode)
	for _, tool := range exceptions {
		out.set("tools."+merge.TOMLKey(tool)+".approval_mode", theirMode)
	}
	why := j.unheldDenial(s)
	if why == "" {
		config.WriteString(out.String())
	}
	return why
}

func codexLocalServer(s server, out *tomlText) {
	var passedOn []string
	rest := s
	rest.env = maps.Clone(s.env)
	for _, name := range s.names() {
		if slices.Equal(pieces(s.env[name]), []piece{{variable: name}}) {
			passedOn = append(passedOn, name)
			delete(rest.env, name)
		}
	}
	if len(variables(rest.localValues()...)) > 0 {
		passedOn = append(passedOn, rest.throughShell()...)
	}
	slices.Sort(passedOn)
	out.set("command", rest.command[0]).setList("args", rest.command[1:]).setTable("env", rest.env).setList("env_vars", slices.Compact(passedOn))
}

func (j *job) codexRemoteServer(s server, out *tomlText) (why string) {
	if j.fixDefaults(&s); len(variables(s.url)) > 0 {
		return "its address has a variable, which Codex cannot fill in"
	}
	out.set("url", s.url)
	plain, fromEnv := map[string]string{}, map[string]string{}
	for _, name := range s.names() {
		switch value := pieces(s.headers[name]); {
		case len(variables(s.headers[name])) == 0:
			plain[name] = s.headers[name]
		case len(value) == 1:
			fromEnv[name] = value[0].variable
		case len(value) == 2 && strings.EqualFold(name+": "+value[0].text, "Authorization: Bearer "):
			out.set("bearer_token_env_var", value[1].variable)
		default:
			why = cmp.Or(why, "its header "+name+" joins a variable with other text, which Codex cannot do")
		}
	}
	out.setTable("http_headers", plain).setTable("env_http_headers", fromEnv)
	return why
}
