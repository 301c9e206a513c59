package derive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
	"loadout/internal/tree"
)

// The decisions of a permission rule, from least to most strict.
const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

// server is an MCP server. Its strings still hold ${VAR} as .mcp.json has it.
type server struct {
	name, transport string
	command         []string // with its arguments
	env             map[string]string
	url             string
	headers         map[string]string
	// only has the tools that it may offer, if its entry lists them.
	only []string
	// rules has the tools that the settings name, by decision. Each can have wildcards, and "*" is the whole server.
	rules map[string][]string
}

func (l *layer) readServers() {
	root, _ := merge.ReadJSON(claude.MCPFile, l.read(claude.MCPFile)) // Sources has checked it
	isShared := l.isShared(claude.MCPFile)
	for name, n := range root.Get("mcpServers").Members() {
		s := parseServer(name, n, l.settings.Get("permissions"))
		why := ""
		switch {
		case slices.Contains(l.settings.Get("disabledMcpjsonServers").Strings(), name) || slices.Contains(s.rules[deny], "*") ||
			claude.IsTrue(n.Get("disabled")) || (s.only != nil && len(s.only) == 0):
			l.closedServers = append(l.closedServers, name)
		case !isShared && !l.isAsShipped("/mcpServers/"+name):
			why = "git ignores " + claude.MCPFile + ", so its entry may hold a secret"
		case n.Get("headersHelper") != nil || s.transport == "ws":
			why = "only Claude Code can connect to it that way"
		case name == "" || !isPlainName(strings.ReplaceAll(name, " ", "_")) || strings.ContainsAny(strings.Join(s.names(), ""), "{}$"):
			why = "its name, or a name in it, has a character that other clients take for a pattern"
		case s.url == "" && s.command == nil:
			why = "its entry lacks the command or the url that its type needs"
		case l.serverByID[claude.ServerID(name)] != nil:
			why = "its tools would have the same names as those of " + l.serverByID[claude.ServerID(name)].name
		default:
			l.servers, l.serverByID[claude.ServerID(name)] = append(l.servers, s), &s
			l.noteDropped("the MCP server "+name, n, "oauth timeout")
		}
		if why != "" {
			l.leaveOut("The MCP server "+name, why)
		}
	}
	slices.SortFunc(l.servers, func(a, b server) int { return strings.Compare(a.name, b.name) })
	slices.Sort(l.closedServers)
}

// isAsShipped reports whether an entry of .mcp.json is a battery's, with nothing of the user's in it.
func (l *layer) isAsShipped(id string) bool {
	return slices.ContainsFunc(l.Records, func(r *lock.Record) bool {
		part := r.Shared[claude.MCPFile]
		if part.Entries[id] == "" {
			return false
		}
		doc, err := merge.Open(claude.MCPFile, l.read(claude.MCPFile), []merge.Shape{part.Shape})
		if err != nil {
			return false
		}
		value, _ := doc.Value(id)
		return text.Hash([]byte(value)) == part.Entries[id]
	})
}

func parseServer(name string, n, permissions *tree.Node) server {
	s := server{name: name, transport: n.Get("type").Scalar(), rules: map[string][]string{}}
	// Only Claude Code sets this variable. The others start a server in the project's folder.
	value := strings.NewReplacer("${"+claude.ProjectDirVariable+"}", ".", "${"+claude.ProjectDirVariable+":-.}", ".").Replace
	values := func(key string) map[string]string {
		all := map[string]string{}
		for name, item := range n.Get(key).Members() {
			all[name] = value(item.Scalar())
		}
		return all
	}
	if command := n.Get("command").Scalar(); command != "" && cmp.Or(s.transport, "stdio") == "stdio" {
		s.command, s.env = []string{value(command)}, values("env")
		for _, arg := range n.Get("args").Elements() {
			s.command = append(s.command, value(arg.Scalar()))
		}
	} else {
		s.url, s.headers = n.Get("url").Scalar(), values("headers")
	}
	if listed := n.Get("tools").Strings(); n.Get("tools").Is(tree.List) && !slices.Contains(listed, "*") {
		s.only = slices.DeleteFunc(append([]string{}, listed...), func(tool string) bool { return !isPlainName(tool) })
	}
	for _, decision := range []string{allow, ask, deny} {
		for _, rule := range permissions.Get(decision).Strings() {
			s.takeRule(decision, rule)
		}
	}
	return s
}

func (s *server) takeRule(decision, rule string) {
	p, _ := claude.ParsePermission(rule)
	id, tool, isMCP := claude.SplitMCP(p.Tool)
	switch {
	case !isMCP || !policy.Word(id, claude.ServerID(s.name)) || !isPlainName(strings.ReplaceAll(tool, "*", "")):
	case decision == allow && (p.Scoped || strings.Contains(id+tool, "*")): // without the rule, the user is asked
	case p.Scoped: // no other client can look at a tool's input
		s.rules[ask] = append(s.rules[ask], cmp.Or(tool, "*"))
	default:
		s.rules[decision] = append(s.rules[decision], cmp.Or(tool, "*"))
	}
}

// names lists the server's variables and headers.
func (s *server) names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s.env)), maps.Keys(s.headers))))
}

// decision returns what Claude Code does with a call: the strictest rule wins, and without a rule it asks.
func (s *server) decision(tool string) string {
	if s.only != nil && !slices.Contains(s.only, tool) {
		return deny
	}
	for _, decision := range []string{deny, ask, allow} {
		if slices.ContainsFunc(s.rules[decision], func(pattern string) bool { return policy.Word(pattern, tool) }) {
			return decision
		}
	}
	return ask
}

func hasWildcard(tool string) bool { return strings.Contains(tool, "*") }

// named lists the tools, without wildcards, that the rules name and that get a decision.
func (s *server) named(decision string) []string {
	tools := slices.DeleteFunc(slices.Concat(s.rules[allow], s.rules[ask], s.rules[deny], s.only), func(tool string) bool {
		return hasWildcard(tool) || s.decision(tool) != decision
	})
	slices.Sort(tools)
	return slices.Compact(tools)
}

// allowsTheRest reports whether a client without wildcards may run the tools that no rule names, without asking.
func (s *server) allowsTheRest() bool {
	return slices.Contains(s.rules[allow], "*") && !slices.ContainsFunc(slices.Concat(s.rules[ask], s.rules[deny]), hasWildcard)
}

// eachServer has translate write each server that the user has not set up in the client's config. That returns why it cannot, or "".
func (j *job) eachServer(users *tree.Node, translate func(s server) (why string)) {
	isUsers := map[string]bool{}
	for name := range users.Members() {
		isUsers[claude.ServerID(name)] = true
	}
	for _, s := range j.servers {
		if isUsers[claude.ServerID(s.name)] {
			j.note("Your own MCP server %s stays, in place of the one in %s.", s.name, claude.MCPFile)
		} else if why := translate(s); why != "" {
			j.note("The MCP server %s is left out: %s.", s.name, why)
		}
	}
}

// unheldDenial is why a client that knows no wildcards cannot have a server, or "".
func (j *job) unheldDenial(s server) string {
	if !j.hasGuard && slices.ContainsFunc(s.rules[deny], hasWildcard) {
		return "its tools are denied by a pattern, which only the guard could apply"
	}
	return ""
}
