package derive

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/tree"
)

const (
	geminiOwnFile    = "GEMINI.md"
	geminiPolicyFile = ".gemini/policies/loadout.toml"
)

func forGemini(j *job) {
	users, rules := j.usersConfig(client.GeminiSettings), &tomlText{}
	servers, manual := object{}, []string{}
	j.eachServer(users.Get("mcpServers"), func(s server) string {
		why := j.unheldDenial(s)
		if why == "" {
			servers[s.name] = geminiServer(s, rules)
		}
		return why
	})
	for _, s := range j.copySkills(j.skills) {
		if s.isManual { // Gemini has no such skills, but its commands are for the user alone
			manual = append(manual, s.name)
			j.geminiCommand(s)
		}
	}
	j.eachAgent("codebase_investigator cli_help generalist browser_agent", func(a *agent, file string) (client.Hold, string) {
		return j.geminiAgent(a, file, rules)
	})
	policies := []string{}
	if rules.Len() > 0 && j.write(geminiPolicyFile, "# "+client.DerivedFrom("the layer in "+claude.Dir)+"\n"+rules.String()) {
		// The setting takes the place of the user's own folder of policies, so that is named again.
		if policies = []string{geminiPolicyFile}; users.Get("policyPaths") == nil {
			policies = append(policies, "~/.gemini/policies")
		}
	}
	j.setConfig(client.GeminiSettings, object{"context": object{"fileName": j.geminiInstructions(users)}, "mcpServers": servers,
		"skills": object{"disabled": manual}, "policyPaths": policies})
}

// geminiInstructions returns the files to load besides GEMINI.md, those in the user's setting, and all that they import.
func (j *job) geminiInstructions(users *tree.Node) []string {
	files, own := []string{}, users.Get("context").Get("fileName").Strings()
	loaded := j.withImports(claude.IsPlainImport, append([]string{geminiOwnFile}, own...)...)
	for _, root := range j.always {
		if root.path != claude.InstructionsFile && root.path != claude.FallbackFile {
			continue
		}
		if all := j.withImports(claude.IsPlainImport, root.path); !slices.ContainsFunc(all, func(d document) bool { return has(loaded, d) }) {
			files, loaded = append(files, root.path), append(loaded, all...)
		}
	}
	if rest := joinSections(j.missing(loaded...), j.ruleIndex()); rest != "" && j.write(j.to.InstructionsFile, markdownFile(withoutImports(rest))) {
		files = append(files, j.to.InstructionsFile)
	}
	if len(files) > 0 && len(own) == 0 { // Gemini saves memories in the first
		files = slices.Insert(files, 0, geminiOwnFile)
	}
	return files
}

// withoutImports escapes each @ that Gemini would take for an import: one that starts a word outside code.
func withoutImports(markdown string) string {
	var out strings.Builder
	for at := 0; at < len(markdown); {
		rest, length := markdown[at:], 1
		// As in Gemini, the longest run of backticks that comes again opens code.
		for ticks := len(rest) - len(strings.TrimLeft(rest, "`")); ticks > 0 && length == 1; ticks-- {
			if inside := strings.Index(rest[ticks:], rest[:ticks]); inside >= 0 {
				length = inside + 2*ticks
			}
		}
		if rest[0] == '@' && (at == 0 || strings.IndexByte(" \t\r\n", markdown[at-1]) >= 0) {
			out.WriteByte('\\')
		}
		out.WriteString(rest[:length])
		at += length
	}
	return out.String()
}

// geminiCommand points at the skill and does not quote it, since a command's own text can run programs and read files.
func (j *job) geminiCommand(s skill) {
	source, out := j.target(s.source), &tomlText{}
	if !isPlainName(strings.ReplaceAll(source+s.folder, "/", "")) {
		j.note("The skill %s is left out: only the user may start it, and its name cannot be a command's.", s.name)
		return
	}
	out.WriteString("# " + client.DerivedFrom(source) + "\n")
	out.set("description", s.description).set("prompt", "Read "+source+" and carry it out. Its $ARGUMENTS are: {{args}}")
	j.write(path.Join(".gemini/commands", s.folder+".toml"), out.String())
}

// geminiServer returns a server's entry, and writes its permissions. Gemini expands ${NAME} as Claude Code does.
func geminiServer(s server, rules *tomlText) object {
	keepDollars := strings.NewReplacer("${", "${", "$", `\$`).Replace // or in these two it would drop the $y of x$y
	entry := withoutEmpty(withoutEmpty(object{}, "env", mapValues(s.env, keepDollars)), "headers", mapValues(s.headers, keepDollars))
	switch {
	case s.url == "":
		entry["command"], entry["args"] = s.command[0], s.command[1:]
	case s.transport == "sse":
		entry["type"], entry["url"] = "sse", s.url
	default:
		entry["type"], entry["url"] = "http", s.url
	}
	for key, tools := range map[string][]string{"includeTools": s.only, "excludeTools": s.named(deny)} {
		if len(tools) > 0 {
			entry[key] = tools
		}
	}
	allowed := s.named(allow)
	if s.allowsTheRest() {
		allowed = []string{"*"}
	}
	// Our rules rank with the user's own, so those that allow have the lowest priority.
	if len(allowed) > 0 {
		geminiRule(rules, allow, 0).set("mcpName", s.name).setList("toolName", allowed)
	}
	if asked := s.named(ask); len(asked) > 0 {
		geminiRule(rules, "ask_user", 1).set("mcpName", s.name).setList("toolName", asked)
	}
	return entry
}

func geminiRule(rules *tomlText, decision string, priority int) *tomlText {
	rules.WriteString("\n[[rule]]\npriority = " + strconv.Itoa(priority) + "\n")
	return rules.set("decision", decision)
}

func (j *job) geminiAgent(a *agent, file string, rules *tomlText) (client.Hold, string) {
	const shellTool = "run_shell_command"
	git := j.readOnlyGit(a)
	j.dropGuarded(a, "Gemini does not tell the guard which agent is calling")
	a.drop("Gemini cannot name all the tools of a server that has an underscore or a space in its name", func(name string) bool {
		id, tool, isMCP := claude.SplitMCP(name)
		return isMCP && !a.isUnlimited() && (strings.HasPrefix(id, "_") || (tool == "" && strings.ContainsAny(j.serverName(id), "_ ")))
	})
	if a.dropPartlyAllowedServers(); a.nothingLeft() != "" {
		return client.LeftOut, a.nothingLeft()
	}
	tools := j.toolNames(*a, [][2]string{{"Read", "read_file"}, {"Grep", "grep_search"}, {"Glob", "glob list_directory"}, {"Edit", "replace"},
		{"Write", "write_file"}, {"Bash", shellTool}, {"WebFetch", "web_fetch"}, {"WebSearch", "google_web_search"}, {"Skill", "activate_skill"}},
		client.GeminiMCPTool)
	prompt := a.prompt
	if strings.Contains(prompt, "${") { // an agent with ${NAME} in its text fails to start
		prompt = regexp.MustCompile(`\$\{(\w+)\}`).ReplaceAllString(prompt, `$$\{$1}`)
	}
	if len(git) > 0 {
		tools, a.tools = append(tools, shellTool), append(slices.Clip(a.tools), "Bash(git "+strings.Join(git, "|")+")")
		a.lost = append(slices.Clip(a.lost), "it keeps read-only git")
		only := "Your shell runs only git " + strings.Join(git, ", ") + ", one command at a time, without quotes and with few options. Use your other tools to read and search."
		prompt += "\n\n" + only
		geminiRule(rules, allow, 999).set("subagent", client.Slug(a.name)).set("toolName", shellTool).set("commandRegex", gitPattern(git))
		geminiRule(rules, deny, 998).set("subagent", client.Slug(a.name)).set("toolName", shellTool).set("denyMessage", only)
	}
	fields := []string{"name", strconv.Quote(client.Slug(a.name)), "description", strconv.Quote(a.description)}
	if !a.isUnlimited() {
		fields = append(fields, "tools", yamlList(tools))
	}
	j.write(file, frontmatter(a.path, prompt, fields...))
	return client.ByClient, ""
}

// readOnlyGit returns the git commands that a restricted agent may keep: those that its policy allows, and that only
// read with the options in gitPattern. It needs the guard, which stops them from printing a secret.
func (j *job) readOnlyGit(a *agent) []string {
	if a.policy == nil || !a.has("Bash") || len(a.policy.Read) > 0 || !j.hasGuard || j.isUsers(geminiPolicyFile) {
		return nil
	}
	return slices.DeleteFunc(strings.Fields("status diff log show blame merge-base rev-parse ls-files"), func(command string) bool {
		return !policy.Allows(a.policy.Commands, &shell.Command{Name: "git", Args: []shell.Value{shell.Literal(command)}})
	})
}

// gitPattern matches a whole command line, up to the quote that ends it in Gemini's JSON. A prefix would let --output through.
func gitPattern(commands []string) string {
	const options = `--|-[0-9]+|-[nps]|--(stat|name-only|name-status|oneline|cached|staged|short|porcelain|abbrev-ref|others|exclude-standard|merge-base)`
	const argument = `( (` + options + `|[A-Za-z0-9_.][A-Za-z0-9_./:@^~-]*)|)`
	// Gemini refuses a group that repeats, and a pattern of more than 2048 characters.
	return `git (` + strings.Join(commands, "|") + `)` + strings.Repeat(argument, 8) + `"`
}
