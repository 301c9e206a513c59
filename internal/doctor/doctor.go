// Package doctor says what Claude Code and the other clients will really do with a repo, and repairs the faults that have one right answer.
// It takes a repo's files and returns findings or new bytes. It runs nothing and writes nothing.
package doctor

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/tree"
)

// Facts is what a repo's files cannot tell. Where a function is nil, its check is left out.
type Facts struct {
	Root        string // the repo's absolute path, with forward slashes
	InSubfolder bool   // the user is in a folder below Root
	HasModes    bool   // files have an executable bit
	HasVariable func(name string) bool
	HasProgram  func(name string) bool
	HasGuard    func() bool
	// Unshared returns those of the files that git ignores, so that other clones lack them.
	Unshared func(files []string) map[string]bool
	// Findings are the caller's own, to be sorted and silenced with the rest.
	Findings []Finding
}

// checker is one run of Check. It holds what each file tells about the others.
type checker struct {
	fsys   fs.FS
	facts  Facts
	rules  map[Code]Rule
	policy *policy.Policy

	installed func() map[string]string // see readInstalled

	findings  []*Finding
	costs     map[string]int // a file → the characters that it puts into every conversation
	working   []part
	approvals []part // the hooks that approve calls

	markdown map[string]markdown // the files that have been read
	servers  map[string]*server  // by the name that their tools carry
	settings settings
	skills   map[string]skill
	agents   []Agent
	clients  []Client
	named    map[string]string // an agent's name → its file
	imported map[string]int    // an instruction file → the fewest imports that lead to it
	scripts  scripts
	needs    []need
	search   fileSearch
	// incomplete says which lists may lack entries because a file is broken. A name missing from such a list is not reported.
	incomplete struct{ servers, agents, hooks bool }
	// later holds the checks that must wait until every file has been read.
	later   []func()
	entries int // files and folders listed so far
}

// Check reads a repo the way that Claude Code does.
func Check(fsys fs.FS, facts Facts) *Report { return check(fsys, facts, maxGlobComparisons) }

// CheckQuickly is Check without the search for files that match paths patterns, which grows with the repo and gives only hints.
func CheckQuickly(fsys fs.FS, facts Facts) *Report { return check(fsys, facts, 0) }

// check looks for files that match paths patterns with at most globBudget comparisons.
// Those give only hints, so a caller that ignores hints passes 0.
func check(fsys fs.FS, facts Facts, globBudget int) *Report {
	c := &checker{markdown: map[string]markdown{},
		fsys:     fsys,
		facts:    facts,
		rules:    map[Code]Rule{},
		policy:   new(policy.Policy),
		costs:    map[string]int{},
		servers:  map[string]*server{},
		skills:   map[string]skill{},
		agents:   []Agent{},
		clients:  []Client{},
		named:    map[string]string{},
		imported: map[string]int{},
		search:   fileSearch{fsys: fsys, budget: globBudget, listings: map[string][]repoPath{}},
	}
	c.installed = sync.OnceValue(c.readInstalled)
	for _, rule := range Rules() {
		c.rules[rule.Code] = rule
	}
	c.checkFiles()
	for _, run := range c.later {
		run()
	}
	c.addAll(facts.Findings)
	return c.report()
}

// checkFiles reads each kind of file after the kinds that it refers to.
// Loading the policy and asking git take a third of a run, so they happen alongside.
func (c *checker) checkFiles() {
	var policyLoad, gitQuery sync.WaitGroup
	var deadRules []policy.DeadRule
	if c.isFolder(policy.Dir) {
		policyLoad.Go(func() {
			c.policy = policy.Load(c.fsys)
			deadRules = c.policy.DeadRules()
		})
	}
	c.listScripts()
	c.checkMCP()
	c.checkSettings()
	c.checkInstructions()

	var ignored []Finding
	needs := c.needs
	c.needs = nil // rules, skills and agents seldom add any
	gitQuery.Go(func() { ignored = c.unmet(needs) })
	c.checkRules()
	c.checkSkills()
	c.checkCommands()
	c.checkListingBudget()
	policyLoad.Wait()
	c.checkAgents()
	c.checkPolicy(deadRules)
	c.checkGuard()
	c.checkMisplaced()
	c.checkClients()
	c.checkUnusedScripts()
	gitQuery.Wait()
	c.addAll(append(ignored, c.unmet(c.needs)...))
}

func (c *checker) addAll(findings []Finding) {
	for _, f := range findings {
		c.add(f.Code, f.File, f.Line, f.Message, f.Fix)
	}
}

func (c *checker) add(code Code, file string, line int, message, fix string) *Finding {
	f := &Finding{Code: code, Severity: c.rules[code].Severity, File: file, Line: max(1, line), Message: Redact(message), Fix: Redact(fix)}
	c.findings = append(c.findings, f)
	return f
}

// at adds a finding on the line of a value's key, or of the value if it has no key.
func (c *checker) at(code Code, s *source, n *tree.Node, message, fix string) *Finding {
	line := 1
	if n != nil {
		line = cmp.Or(n.Key, n).Line
	}
	return c.add(code, s.name, line, message, fix)
}

func (c *checker) report() *Report {
	r := &Report{Findings: []Finding{}, Agents: c.agents, Clients: c.clients, Context: c.context(), servers: c.servers,
		working: c.working, approvals: c.approvals}
	silenced := c.readSilenced()
	slices.SortStableFunc(c.findings, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(string(a.Code), string(b.Code)),
			strings.Compare(a.Message, b.Message))
	})
	// One script is often named by several hooks.
	found := slices.CompactFunc(c.findings, func(a, b *Finding) bool {
		return a.File == b.File && a.Line == b.Line && a.Message == b.Message
	})
	for _, f := range found {
		r.unsilenced = append(r.unsilenced, *f)
		if silenced.covers(f) {
			r.Silenced++
		} else {
			r.Findings = append(r.Findings, *f)
		}
	}
	return r
}

// ContextBudget is the number of always-loaded characters above which doctor gives a hint.
const ContextBudget = 40000

func (c *checker) context() Context {
	all := Context{Files: []Cost{}}
	for file, characters := range c.costs {
		all.Characters += characters
		if characters > 0 {
			all.Files = append(all.Files, Cost{file, characters})
		}
	}
	slices.SortFunc(all.Files, func(a, b Cost) int { return cmp.Or(b.Characters-a.Characters, strings.Compare(a.File, b.File)) })
	if all.Characters > ContextBudget {
		c.add(ContextLarge, all.Files[0].File, 1,
			fmt.Sprintf("%d characters are in every conversation before it starts, and this file adds the most", all.Characters),
			"move instructions about particular files into rules with paths, in "+claude.RuleDir+", and procedures into skills")
	}
	return all
}
