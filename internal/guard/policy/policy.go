// Package policy reads the guard's data in .claude/guard. The README in that folder explains each field.
package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

// Where the guard's files are, from the repo's root.
const (
	Dir      = ".claude/guard"
	AgentDir = Dir + "/agents"
	Shim     = ".claude/hooks/guard.sh"
)

// Format is the newest policy format that this binary reads.
const Format = 2

const maxFileSize = 1 << 20

// Allowance is what a restricted agent may do.
type Allowance struct {
	Use       []string `json:"use"` // named sets
	Tools     []string `json:"tools"`
	Commands  []string `json:"commands"`
	Packages  []string `json:"packages"`  // that npx and its like may download
	Variables []string `json:"variables"` // that it may hand to a program
	Read      []string `json:"read"`      // if not empty, the only paths that its tools may read
	Write     []string `json:"write"`
	Without   []string `json:"without"` // input fields that it may give to no tool
	Hosts     []string `json:"hosts"`   // that a tool's url may name
	CitedIn   []string `json:"citedIn"` // files whose addresses a tool's url may be
}

func (a *Allowance) add(more Allowance) {
	a.Use = append(a.Use, more.Use...)
	a.Tools = append(a.Tools, more.Tools...)
	a.Commands = append(a.Commands, more.Commands...)
	a.Packages = append(a.Packages, more.Packages...)
	a.Variables = append(a.Variables, more.Variables...)
	a.Read = append(a.Read, more.Read...)
	a.Write = append(a.Write, more.Write...)
	a.Without = append(a.Without, more.Without...)
	a.Hosts = append(a.Hosts, more.Hosts...)
	a.CitedIn = append(a.CitedIn, more.CitedIn...)
}

// Agent is one restricted agent, with its sets and extensions taken in.
type Agent struct {
	Name    string `json:"-"`
	Format  int    `json:"format"`
	Instead string `json:"instead"` // the safe way, for its refusals
	Allowance
}

// Rule stops commands and tools for everyone.
type Rule struct {
	ID       string   `json:"id"`
	Decision string   `json:"decision"`
	Commands []string `json:"commands"`
	Tools    []string `json:"tools"`
	Reason   string   `json:"reason"`
	Instead  string   `json:"instead"`
	// Fallback rules apply only to a command that no other rule matches, so that a vendor's or
	// a team's own rule, and any exception to it, has the last word.
	// Their patterns are taken as written: they name the program itself, without a runner before it.
	Fallback bool   `json:"fallback"`
	File     string `json:"-"`
}

// Exception lifts one rule for certain commands, tools or paths.
type Exception struct {
	Rule     string   `json:"rule"`
	Commands []string `json:"commands"`
	Tools    []string `json:"tools"`
	Paths    []string `json:"paths"`
	Why      string   `json:"why"`
}

// Secrets says what must not be shown or committed.
type Secrets struct {
	Files     []string       `json:"files"`
	MayHold   []string       `json:"mayHold"` // files that are secret only if one of their lines is
	Variables []string       `json:"variables"`
	Commands  []string       `json:"commands"` // that print a secret
	Keys      map[string]int `json:"keys"`     // a live key's prefix → the least number of characters after it
}

// SQL says where SQL comes in, besides the database clients.
type SQL struct {
	Tools     map[string]string `json:"tools"` // tool → the input field that holds it
	Scripts   []string          `json:"scripts"`
	Commands  []string          `json:"commands"`  // that take SQL as an argument or as their input
	Functions []string          `json:"functions"` // further ones that only read
}

// Files lists kinds of file that are not changed without asking. The patterns are in lower case,
// since most desktops find a path in any case.
type Files struct {
	Precious   []string `json:"precious"`
	Migrations []string `json:"migrations"`
	Generated  []string `json:"generated"`
	Personal   []string `json:"personal"` // the user's own settings, in the home folder
}

func (f *Files) add(more Files) {
	lower := func(patterns []string) []string {
		for i, pattern := range patterns {
			patterns[i] = strings.ToLower(pattern)
		}
		return patterns
	}
	f.Precious = append(f.Precious, lower(more.Precious)...)
	f.Migrations = append(f.Migrations, lower(more.Migrations)...)
	f.Generated = append(f.Generated, lower(more.Generated)...)
	f.Personal = append(f.Personal, lower(more.Personal)...)
}

type file struct {
	Format     int                  `json:"format"`
	About      string               `json:"about"`
	Sets       map[string]Allowance `json:"sets"`
	Agents     map[string]Allowance `json:"agents"`
	Rules      []Rule               `json:"rules"`
	Exceptions []Exception          `json:"exceptions"`
	Secrets    Secrets              `json:"secrets"`
	SQL        SQL                  `json:"sql"`
	Launchers  []string             `json:"launchers"`
	Files
}

// Policy is all the files together.
type Policy struct {
	Rules      []Rule
	Exceptions []Exception
	Secrets    Secrets
	SQL        SQL
	Launchers  []string // commands that run the command in their remaining arguments
	Files
	// Faults holds one error for each file that could not be used, which starts with the file's name.
	Faults []error

	agents map[string]*Agent // by name in lower case
	sets   map[string][]Allowance
}

// Agent returns a restricted agent, or nil. One whose file is broken may do nothing.
func (p *Policy) Agent(name string) *Agent { return p.agents[strings.ToLower(name)] }

// Agents lists the restricted agents.
func (p *Policy) Agents() []string { return slices.Sorted(maps.Keys(p.agents)) }

// Reader returns an agent that has the set "read", and nothing else.
func (p *Policy) Reader(name string) *Agent {
	agent := &Agent{Name: name, Instead: "use commands that only read, such as cat, rg and ls, and put any change in your report."}
	for _, set := range p.sets["read"] {
		agent.add(set)
	}
	return agent
}

// RenameTools replaces each of the policy's patterns for tools.
func (p *Policy) RenameTools(rename func(pattern string) string) {
	each := func(patterns []string) {
		for i := range patterns {
			patterns[i] = rename(patterns[i])
		}
	}
	for _, rule := range p.Rules {
		each(rule.Tools)
	}
	for _, exception := range p.Exceptions {
		each(exception.Tools)
	}
	for _, agent := range p.agents {
		each(agent.Tools)
	}
	fields := map[string]string{}
	for tool, field := range p.SQL.Tools {
		fields[rename(tool)] = field
	}
	p.SQL.Tools = fields
}

// Load reads the policy of the repo in fsys. It goes on past a broken file.
func Load(fsys fs.FS) *Policy {
	p := &Policy{agents: map[string]*Agent{}, Secrets: Secrets{Keys: map[string]int{}}, SQL: SQL{Tools: map[string]string{}}}
	var files []file
	for _, name := range p.list(fsys, Dir) {
		var f file
		if p.decode(fsys, name, &f, &f.Format) && p.check(name, f) {
			for i := range f.Rules {
				f.Rules[i].File = name
			}
			files = append(files, f)
		}
	}
	for _, name := range p.list(fsys, AgentDir) {
		agent := new(Agent)
		if !p.decode(fsys, name, agent, &agent.Format) {
			agent = new(Agent)
		}
		agent.Name = strings.TrimSuffix(path.Base(name), path.Ext(name))
		p.agents[strings.ToLower(agent.Name)] = agent
	}
	p.sets = map[string][]Allowance{}
	for _, f := range files {
		p.take(f)
		for name, set := range f.Sets {
			p.sets[name] = append(p.sets[name], set)
		}
	}
	for _, name := range p.Agents() {
		p.expand(p.agents[name])
	}
	return p
}

func (p *Policy) take(f file) {
	p.Rules = append(p.Rules, f.Rules...)
	p.Exceptions = append(p.Exceptions, f.Exceptions...)
	p.add(f.Files)
	p.Launchers = append(p.Launchers, f.Launchers...)
	p.Secrets.MayHold = append(p.Secrets.MayHold, f.Secrets.MayHold...)
	p.Secrets.Commands = append(p.Secrets.Commands, f.Secrets.Commands...)
	p.SQL.Commands = append(p.SQL.Commands, f.SQL.Commands...)
	p.Secrets.Files = append(p.Secrets.Files, f.Secrets.Files...)
	p.Secrets.Variables = append(p.Secrets.Variables, f.Secrets.Variables...)
	p.SQL.Scripts = append(p.SQL.Scripts, f.SQL.Scripts...)
	p.SQL.Functions = append(p.SQL.Functions, f.SQL.Functions...)
	maps.Copy(p.Secrets.Keys, f.Secrets.Keys)
	maps.Copy(p.SQL.Tools, f.SQL.Tools)
	for name, more := range f.Agents {
		if agent := p.Agent(name); agent != nil {
			agent.add(more)
		}
	}
}

func (p *Policy) expand(agent *Agent) {
	for i := 0; i < len(agent.Use); i++ {
		name := agent.Use[i]
		if slices.Index(agent.Use, name) < i {
			continue
		}
		if p.sets[name] == nil && len(p.Faults) == 0 {
			p.fault("%s/%s.json: it uses the set %q, which no file in %s defines", AgentDir, agent.Name, name, Dir)
		}
		for _, set := range p.sets[name] {
			agent.add(set)
		}
	}
}

func (p *Policy) fault(format string, args ...any) bool {
	p.Faults = append(p.Faults, fmt.Errorf(format, args...))
	return false
}

func (p *Policy) list(fsys fs.FS, dir string) (names []string) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.fault("%s: %w", dir, err)
	}
	for _, entry := range entries {
		if strings.EqualFold(path.Ext(entry.Name()), ".json") && entry.Name()[0] != '.' {
			names = append(names, dir+"/"+entry.Name())
		}
	}
	return names
}

func (p *Policy) decode(fsys fs.FS, name string, into any, format *int) bool {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return p.fault("%s: it is not a plain file of at most %d MiB", name, maxFileSize>>20)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return p.fault("%s: %w", name, err)
	}
	data = text.Clean(data)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(into); err != nil || decoder.More() {
		if syntax := merge.CheckJSON(name, data); syntax != nil {
			return p.fault("%s", text.FirstLine(syntax.Error()))
		}
	}
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case *format > Format:
		return p.fault("%s: format %d is newer than this Loadout reads; upgrade Loadout", name, *format)
	case isWrongType:
		return p.fault("%s:%d: %s cannot be of the type %s", name, text.LineAt(data, int(wrong.Offset)), wrong.Field, wrong.Value)
	case err != nil:
		field := strings.TrimPrefix(err.Error(), "json: unknown field ")
		return p.fault("%s:%d: unknown field %s", name, text.LineAt(data, bytes.Index(data, []byte(field))), field)
	}
	return true
}

func (p *Policy) check(name string, f file) bool {
	for _, rule := range f.Rules {
		if rule.ID == "" || rule.Reason == "" || (rule.Decision != "ask" && rule.Decision != "deny") {
			return p.fault(`%s: the rule %q needs an id, a reason, and "ask" or "deny" as its decision`, name, rule.ID)
		}
	}
	for _, exception := range f.Exceptions {
		if exception.Rule == "" || len(exception.Commands)+len(exception.Tools)+len(exception.Paths) == 0 {
			return p.fault("%s: an exception needs a rule, and the commands, tools or paths that it is for", name)
		}
	}
	return true
}

// Hooks returns the frontmatter with which a restricted agent calls the guard.
// The command walks up to the shim, since the client may be started in a subfolder.
func Hooks(agent string) (string, error) {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if agent == "" || strings.ContainsFunc(agent, isOdd) {
		return "", fmt.Errorf("the agent's name %q must be letters, digits and hyphens", agent)
	}
	return `# Claude Code merges what is under <<. Copilot skips it, and would otherwise reject the agent for its second event.
<<:
  hooks:
    PreToolUse: &guard
      - hooks:
          - type: command
            command: 'd=$CLAUDE_PROJECT_DIR; until [ -f "$d/` + Shim +
		`" ] || [ "$d" = "${d%[/\\]*}" ]; do d=${d%[/\\]*}; done; exec sh "$d/` + Shim + `" ` + agent + `'
            onFailure: block
            timeout: 10
    PreSkillShellCommand: *guard`, nil
}
