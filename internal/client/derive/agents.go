package derive

import (
	"cmp"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/text"
	"loadout/internal/tree"
)

// agent is one of Claude Code's agents. A client's translation narrows a copy of it.
type agent struct {
	path, name, description, prompt string
	// tools has Claude Code's names. All of a server's tools are written mcp__server__*.
	tools []string
	// inherits means that it has no tool list, and disallowed is what it must not have even so.
	inherits   bool
	disallowed []string
	// policy is set if the guard restricts it.
	policy *policy.Agent
	// hasOwnLimits means that it has a hook or a mode that only Claude Code knows.
	hasOwnLimits bool

	lost []string // the tools that it goes without, and why
}

func (l *layer) readAgents() {
	var servers []string
	for _, s := range l.servers {
		servers = append(servers, s.name)
	}
	position := map[string]int{}
	for _, name := range l.markdownBelow(claude.AgentDir) {
		d := claude.ReadDocument(l.read(name))
		a := agent{path: name, name: d.Fields.Get("name").Scalar(), description: strings.TrimSpace(d.Fields.Get("description").Scalar()),
			tools: claude.EffectiveTools(d.Fields, servers, nil), inherits: claude.InheritsTools(d.Fields)}
		isComplete := a.name != "" && a.description != ""
		if !isComplete && !strings.HasSuffix(name, "/README.md") {
			l.leaveOut(name, "it lacks a name or a description, so Claude Code skips it too")
		}
		if !isComplete || !l.takes(name) {
			continue
		}
		a.prompt = cmp.Or(strings.TrimSpace(d.Body), a.description)
		for _, entry := range claude.NameList(d.Fields.Get("skills")) {
			a.prompt += "\n\nBefore you start, read `" + l.target(claude.SkillDir+"/"+entry.Text+"/"+claude.SkillFile) + "`."
		}
		for _, entry := range claude.NameList(d.Fields.Get("disallowedTools")) {
			a.disallowed = append(a.disallowed, claude.ToolOf(entry.Text))
		}
		for _, search := range claude.SearchTools.All() { // Claude Code searches through the shell if it has one
			if (a.has("Bash") || a.inherits) && !a.has(search) && !slices.Contains(a.disallowed, search) {
				a.tools = append(a.tools, search)
			}
		}
		if a.policy = l.policy.Agent(a.name); a.policy == nil && strings.Contains(d.Head, policy.Shim) {
			a.policy = &policy.Agent{}
		}
		a.dropWhatOnlyClaudeLimits(d.Fields)
		l.noteDropped(name, d.Fields, "isolation maxTurns memory mcpServers")
		l.noteDropped(name, d.Fields.Get("hooks"), "PostToolUse Stop")
		i, isTaken := position[client.Slug(a.name)]
		if !isTaken {
			position[client.Slug(a.name)], l.agents = len(l.agents), append(l.agents, a)
			continue
		}
		if a.name == client.Slug(a.name) && l.agents[i].name != a.name { // so that "PR Reviewer" cannot take the place of pr-reviewer
			a, l.agents[i] = l.agents[i], a
		}
		l.leaveOut(a.path, l.agents[i].path+" has the same name")
	}
}

func (a *agent) has(tools ...string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(a.tools, tool) })
}

func (a *agent) isUnlimited() bool {
	return a.inherits && len(a.disallowed) == 0 && a.policy == nil
}

// drop takes away the tools that pass a test.
func (a *agent) drop(why string, test func(tool string) bool) {
	var kept, dropped []string
	for _, tool := range a.tools {
		if test(tool) {
			dropped = append(dropped, tool)
		} else {
			kept = append(kept, tool)
		}
	}
	if len(dropped) > 0 {
		a.tools, a.inherits = kept, false
		a.lost = append(slices.Clip(a.lost), "without "+text.List(dropped, "and", 5)+", since "+why)
	}
}

// dropWhatOnlyClaudeLimits takes away the tools that plan mode or a hook of the agent's own keeps in check.
func (a *agent) dropWhatOnlyClaudeLimits(fields *tree.Node) {
	if fields.Get("permissionMode").Scalar() == "plan" {
		a.drop("plan mode holds it only in Claude Code", func(tool string) bool { return claude.FileWriters.Has(tool) || claude.Shells.Has(tool) })
	}
	for _, group := range fields.Get("hooks").Get("PreToolUse").Elements() {
		isOwn := func(hook *tree.Node) bool { return !strings.Contains(hook.Get("command").Scalar(), policy.Shim) }
		if matcher := group.Get("matcher").Scalar(); slices.ContainsFunc(group.Get("hooks").Elements(), isOwn) {
			a.drop("its own hook runs only in Claude Code", func(tool string) bool {
				return claude.ParseMatcher(matcher).Matches(tool) || (strings.HasSuffix(tool, "*") && strings.Contains(matcher, claude.MCPPrefix))
			})
		}
	}
	a.hasOwnLimits = len(a.lost) > 0
}

// dropGuarded leaves a restricted agent only the tools that its policy allows whatever their input is.
func (j *job) dropGuarded(a *agent, why string) {
	p := a.policy
	if p == nil {
		return
	}
	a.drop(why, func(tool string) bool {
		switch {
		case tool == "Read" || claude.SearchTools.Has(tool):
			return len(p.Read) > 0
		case tool != "WebSearch" && tool != "WebFetch" && !strings.HasPrefix(tool, claude.MCPPrefix):
			return true
		}
		for runsSQL := range j.policy.SQL.Tools {
			if policy.Word(runsSQL, tool) {
				return true
			}
		}
		return strings.HasSuffix(tool, "*") || !policy.Names(p.Tools, tool) || len(p.Without)+len(p.Hosts)+len(p.CitedIn) > 0
	})
	a.policy, a.inherits = nil, false
}

// dropPartlyAllowedServers is for a client whose tool lists cannot say "all of a server's tools but these".
func (a *agent) dropPartlyAllowedServers() {
	a.drop("some of those tools are disallowed, and cannot be taken out one by one", func(tool string) bool {
		server, isWhole := strings.CutSuffix(tool, "*")
		return isWhole && slices.ContainsFunc(a.disallowed, func(name string) bool { return strings.HasPrefix(name, server) })
	})
}

// toolNames returns the agent's tools by a client's names. builtIn has pairs of Claude Code's name and the client's names.
func (j *job) toolNames(a agent, builtIn [][2]string, mcp func(server, tool string) string) []string {
	names := []string{}
	for _, pair := range builtIn {
		for name := range strings.FieldsSeq(pair[1]) {
			if a.has(pair[0]) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range a.tools {
		if id, tool, isMCP := claude.SplitMCP(name); isMCP && isPlainName(id+tool) {
			names = append(names, mcp(j.serverName(id), cmp.Or(tool, "*")))
		}
	}
	return names
}

// serverName returns the name in .mcp.json of the server that a tool's name has as id. One of the user's own is taken to be called id.
func (j *job) serverName(id string) string {
	if s := j.serverByID[id]; s != nil {
		return s.name
	}
	return id
}

// isPlainName reports whether a name has nothing that a client could take for a pattern or a variable.
func isPlainName(name string) bool {
	return claude.ServerID(name) == strings.ReplaceAll(name, ".", "_")
}

const noGuard = "the guard does not run there"

// eachAgent has translate narrow and write each agent. That returns how the agent is held, or else why it is left out.
// An agent of the user's in the client's own format stays, and so does each of the client's built-in agents.
func (j *job) eachAgent(builtIn claude.Names, translate func(a *agent, file string) (hold client.Hold, why string)) {
	for _, a := range j.agents {
		result, file := client.Agent{Name: a.name, Tools: []string{}}, j.to.AgentFile(client.Slug(a.name))
		switch {
		case builtIn.Has(client.Slug(a.name)):
			result.Hold, result.Why = client.LeftOut, j.to.Title+" has a built-in agent of that name"
		case j.isUsers(file):
			result.Hold, result.Why = client.UsersOwn, file+" stays as it is"
		default:
			result.Hold, result.Why = translate(&a, file)
		}
		if result.Hold != client.LeftOut && result.Hold != client.UsersOwn {
			if result.Tools = append(result.Tools, a.tools...); len(a.lost) > 0 {
				result.Hold, result.Why = client.FewerTools, strings.Join(a.lost, "; ")
			} else if a.isUnlimited() {
				result.Hold = client.NoLimits
			}
		}
		j.out.Agents = append(j.out.Agents, result)
	}
}

// holder returns who holds an agent in a client that enforces tool lists.
func (a *agent) holder() client.Hold {
	if a.policy != nil {
		return client.ByGuard
	}
	return client.ByClient
}

// nothingLeft is why an agent that has lost all its tools is left out, or "".
func (a *agent) nothingLeft() string {
	if len(a.tools) > 0 || len(a.lost) == 0 {
		return ""
	}
	return "it would be " + strings.Join(a.lost, "; ")
}
