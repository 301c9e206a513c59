package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/client/derive"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
	"loadout/internal/tree"
)

// Client is what a coding agent other than Claude Code loads, once the user has trusted the repo there.
type Client struct {
	Name         string   `json:"name"`
	Title        string   `json:"title"`
	Instructions []string `json:"instructions"`
	Skills       []string `json:"skills"`
	Servers      []string `json:"servers"`
	Guarded      bool     `json:"guarded"` // it calls the guard
	// Agents have their tools under this client's names.
	Agents []Agent `json:"agents"`
	// AbsentAgents are those of Claude Code that cannot be used here.
	AbsentAgents []string `json:"absentAgents"`
}

// clientChecker reads the files of one client, whether Loadout derived them or the user wrote them.
type clientChecker struct {
	*checker
	client.Client
	loads     Client
	originals map[string]*Agent // Claude Code's agents, by name
	hasAgent  map[string]bool
}

func (c *checker) checkClients() {
	checks := map[string]func(*clientChecker){
		client.Codex: (*clientChecker).checkCodex, client.Copilot: (*clientChecker).checkCopilot,
		client.OpenCode: (*clientChecker).checkOpenCode, client.Cursor: (*clientChecker).checkCursor, client.Gemini: (*clientChecker).checkGemini,
	}
	for _, other := range client.All() {
		sign := c.signOfUse(other)
		if sign == "" {
			continue
		}
		k := &clientChecker{checker: c, Client: other, originals: map[string]*Agent{}, hasAgent: map[string]bool{}}
		for _, agent := range c.agents {
			k.originals[agent.Name] = &agent
		}
		k.loads = Client{Name: other.Name, Title: other.Title, Guarded: derive.WhyUnguarded(c.fsys, other) == "",
			Instructions: []string{}, Skills: []string{}, Servers: []string{}, Agents: []Agent{}, AbsentAgents: []string{}}
		checks[other.Name](k)
		for _, agent := range c.agents {
			if !k.hasAgent[agent.Name] {
				k.loads.AbsentAgents = append(k.loads.AbsentAgents, agent.Name)
			}
		}
		if c.isGuarded(nil) && !k.loads.Guarded {
			c.add(ClientUnguarded, sign, 1, "the repo is used with "+k.Title+", which does not call the guard, so nothing there keeps secrets from the model",
				"run `loadout add "+k.Name+"`, or `loadout update --restore` if it is installed")
		}
		c.clients = append(c.clients, k.loads)
	}
}

// signOfUse returns a file which shows that the repo is used with a client, or "". Several clients read the folder of skills.
func (c *checker) signOfUse(other client.Client) string {
	for _, name := range append(other.Paths, lock.RecordFile(other.Name)) {
		if name != client.SkillDir && c.stat(name) != nil {
			return name
		}
	}
	return ""
}

// glob lists the files that match the patterns.
func (k *clientChecker) glob(patterns ...string) (files []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(k.fsys, pattern) // a user's pattern that is not well formed matches nothing
		files = append(files, slices.DeleteFunc(found, k.isFolder)...)
	}
	return files
}

// config returns a TOML or JSON file, which may have comments, or nil.
func (k *clientChecker) config(name string) (*source, *tree.Node) {
	s := k.read(name, maxConfigBytes)
	if s == nil || len(bytes.TrimSpace(text.Clean(s.data))) == 0 {
		return nil, nil
	}
	k.checkSecrets(name, string(s.data), 1, false)
	read := merge.ReadTOML
	if path.Ext(name) != ".toml" {
		if root := merge.ReadLenientJSON(s.data); root != nil {
			return s, root
		}
		read = merge.ReadJSON
	}
	root, err := read(name, s.data)
	if err != nil {
		line, why := splitError(name, err)
		k.add(ClientRejects, name, line, why+", so "+k.Title+" cannot read this file", "repair it, or restore it from git")
	}
	return s, root
}

func (k *clientChecker) ignores(s *source, n *tree.Node, message, fix string) {
	k.at(ClientIgnores, s, n, k.Title+" "+message, fix)
}

// addInstructions records those of the files that exist, and reports the repo's instructions if they are not among them.
func (k *clientChecker) addInstructions(fix string, patterns ...string) {
	for _, name := range k.glob(patterns...) {
		if !slices.Contains(k.loads.Instructions, name) {
			k.loads.Instructions = append(k.loads.Instructions, name)
		}
	}
	if all := k.glob(claude.InstructionsFile, claude.FallbackFile); len(k.loads.Instructions) == 0 && len(all) > 0 && fix != "" {
		k.add(ClientIgnores, all[0], 1, k.Title+" does not read this file, so it starts with no instructions", fix)
	}
}

// checkImports reports an import in the instructions of a client that does not follow imports.
func (k *clientChecker) checkImports(name string) {
	p := k.readMarkdown(name, claude.MaxInstructionsBytes)
	if p == nil {
		return
	}
	derived, _ := fs.ReadFile(k.fsys, k.InstructionsFile) // absent without the client's battery
	for _, imported := range claude.Imports(p.Document) {
		target := path.Join(path.Dir(name), imported.Path)
		if k.isFile(target) && !slices.Contains(k.loads.Instructions, target) && !strings.Contains(string(derived), client.CopiedFrom(target)) {
			k.add(ClientIgnores, name, imported.Line, k.Title+" does not follow imports, so it never reads "+quote(target),
				"move that text here, or write a sentence that tells the agent to read the file")
		}
	}
}

// addSkills records the skills in the folders, and returns each name's files.
func (k *clientChecker) addSkills(folders ...string) map[string][]*markdown {
	skills, skipped := map[string][]*markdown{}, map[string]*markdown{}
	fault := func(name string, p *markdown) string {
		return cmp.Or(client.SkillNameFault(k.Name, name), client.SkillFault(k.Name, p.Document))
	}
	for _, folder := range folders {
		for _, file := range k.glob(folder + "/*/" + claude.SkillFile) {
			if p := k.readMarkdown(file, claude.MaxSkillBytes); p != nil {
				name := cmp.Or(p.Fields.Get("name").Scalar(), path.Base(path.Dir(file)))
				if fault(name, p) == "" {
					skills[name] = append(skills[name], p)
				} else {
					skipped[name] = p
				}
			}
		}
	}
	for name, p := range skipped {
		if skills[name] == nil {
			k.add(ClientIgnores, p.name, 1, k.Title+" skips this skill: "+fault(name, p),
				"change that in this file. For any fault but a name, `loadout add "+k.Name+"` writes a copy that loads")
		}
	}
	k.loads.Skills = append(k.loads.Skills, slices.Sorted(maps.Keys(skills))...)
	return skills
}

// checkManualSkill reports a skill that only users should invoke, in a client that ignores that key.
func (k *clientChecker) checkManualSkill(p *markdown, fix string) {
	if manual := p.Fields.Get("disable-model-invocation"); claude.IsTrue(manual) {
		k.ignores(p.source, manual, "ignores disable-model-invocation, so the model can run this skill unasked", fix)
	}
}

// addServers records the servers. A client with a fix leaves ${NAME} as it is.
func (k *clientChecker) addServers(s *source, servers *tree.Node, fix string) {
	for name, server := range servers.Members() {
		if claude.IsFalse(server.Get("enabled")) {
			continue
		}
		k.loads.Servers = append(k.loads.Servers, name)
		viaShell := false // a shell expands the variables in its arguments
		server.Walk(func(n *tree.Node) { viaShell = viaShell || n.Text == "-c" })
		server.Walk(func(n *tree.Node) {
			_, after, _ := strings.Cut(n.Text, "${")
			if variable := leadingName(after); fix != "" && variable != "" && variable == strings.ToUpper(variable) && (n.Key != nil || !viaShell) {
				k.at(MCPVariableLiteral, s, n, fmt.Sprintf("%s does not expand ${%s}, so the server gets that literal text", k.Title, variable),
					strings.ReplaceAll(fix, "NAME", variable))
			}
		})
	}
}

// isLimited reports whether Claude Code keeps its agent of that name from writing freely.
func (k *clientChecker) isLimited(name string) bool {
	original := k.originals[name]
	return original != nil && len(original.Writes) == 0
}

// heldByGuard applies the guard to an agent, in a client that tells hooks which agent makes a call.
// The guard holds it to its policy, or else to the tools that it has in Claude Code.
func (k *clientChecker) heldByGuard(agent Agent) Agent {
	restricted, original := k.policy.Agent(agent.Name), k.originals[agent.Name]
	switch {
	case !k.loads.Guarded:
	case restricted != nil:
		agent.Restricted, agent.MayWrite, agent.Writes, agent.AsksFirst = true, restricted.Write, nil, false
	case original != nil && !original.Hooked && len(original.Writes) == 0:
		agent.Restricted, agent.Writes, agent.AsksFirst = len(agent.Writes) > 0 || agent.AsksFirst, nil, false
	}
	return agent
}

// addAgent records an agent. limit is the value, if any, by which its author meant to keep it from writing.
func (k *clientChecker) addAgent(s *source, agent Agent, limit *tree.Node, fix string) {
	agent.File, agent.Tools, agent.Writes = s.name, append([]string{}, agent.Tools...), append([]string{}, agent.Writes...)
	k.loads.Agents, k.hasAgent[agent.Name] = append(k.loads.Agents, agent), true
	if len(agent.Writes) > 0 && (limit != nil || k.isLimited(agent.Name)) {
		k.at(ClientAgentWrites, s, limit,
			fmt.Sprintf("this agent is meant to have limits, and in %s it can write through %s", k.Title, joinWords(agent.Writes, "and")), fix)
	}
}

// among returns the tools that are in names.
func among(tools []string, names claude.Names) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return !names.Has(tool) })
}
