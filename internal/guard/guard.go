// Package guard judges a tool call by its parsed command, its real paths and
// the agent that makes it. It runs nothing from the call.
package guard

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/host/tasks"
)

// MaxCommand is the longest command line, or SQL text, that is judged.
const MaxCommand = 2 << 20

// Decision says whether a call may go on. The constants run from least to most strict.
type Decision int

// The decisions. For Pass the hook stays silent, so that the user's own permissions apply.
const (
	Pass Decision = iota
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"pass", "ask", "deny"}[d] }

// Verdict is a decision, the rule behind it, and what to do instead.
type Verdict struct {
	Decision Decision
	Rule     string
	Reason   string
	Instead  string
}

// Shown returns the reason as one line of a readable length.
func (v Verdict) Shown() string {
	reason := []rune(strings.Join(strings.Fields(shell.Literal(v.Reason).Shown()), " "))
	return strings.TrimSuffix(string(reason[:min(len(reason), 400)]), ".")
}

// Message is the two lines that the model and the user read.
func (v Verdict) Message() string {
	return fmt.Sprintf("Guard rule %s: %s.\nInstead: %s", v.Rule, v.Shown(),
		cmp.Or(strings.Join(strings.Fields(v.Instead), " "), "tell the user what you need, and let them decide."))
}

// Guard judges the calls made in one repo.
type Guard struct {
	Policy           *policy.Policy
	client           Client
	root, home, temp string // real paths, with slashes
}

// Open returns the guard of a repo. It tries each folder in turn, and takes the first policy in that folder or above it.
func Open(client Client, folders ...string) *Guard {
	home, _ := os.UserHomeDir() // without one, "~" is a path that is not known
	g := &Guard{client: client, root: realPath(findRoot(folders)), home: shell.Hole, temp: realPath(os.TempDir())}
	if home != "" {
		g.home = realPath(home)
	}
	g.Policy = policy.Load(os.DirFS(g.root))
	return g
}

func findRoot(folders []string) string {
	for _, dir := range folders {
		for ; dir != ""; dir = filepath.Dir(dir) {
			for _, marker := range []string{policy.Dir, policy.Shim} {
				if _, err := os.Stat(filepath.Join(dir, marker)); err == nil {
					return dir
				}
			}
			if dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return cmp.Or(folders...)
}

// Root returns the folder that holds the policy.
func (g *Guard) Root() string { return g.root }

// IsRestricted reports whether an agent has an allow list, or is meant to have one.
func (g *Guard) IsRestricted(agent string) bool {
	return agent != "" && (g.Policy.Agent(agent) != nil || g.client.CallsGuard(g.root, agent))
}

// judgement holds what the guard has learned while it judges one call.
type judgement struct {
	*Guard          // a copy, whose root is the git worktree that the call is made in
	mainRoot string // the checkout that the policy comes from
	ctx      context.Context
	call     Call
	agent    *policy.Agent  // nil on the main thread and for an agent that is not restricted
	command  *shell.Command // the one being judged, if any
	verdict  Verdict
	rules    *policy.Matcher

	tasks    *tasks.Repo
	step     *shell.Step      // the part of a task that is being followed, if any
	programs []*shell.Command // that a restricted agent's checks run, the refused ones first
	refused  int              // how many of those were refused

	folders map[string]bool // that the command line has made
	progress
}

// Judge returns the verdict on a call.
func (g *Guard) Judge(ctx context.Context, call Call) Verdict {
	call.Dir = filepath.ToSlash(cmp.Or(call.Dir, g.root))
	restricted := call.Restricted || g.IsRestricted(call.Agent)
	local := *g
	// A restricted agent stays in the checkout that it works in. Anyone else may edit a file in any of them.
	if call.Kind == Write && len(call.Edits) == 1 && !restricted {
		local.root = g.worktreeRoot(shell.Resolve(call.Dir, filepath.ToSlash(call.Edits[0].Path)))
	} else {
		local.root = g.worktreeRoot(call.Dir)
	}
	j := &judgement{
		Guard:    &local,
		mainRoot: g.root,
		ctx:      ctx,
		call:     call,
		rules:    g.Policy.Matcher(),
		folders:  map[string]bool{},
		progress: newProgress(),
		tasks:    tasks.OpenDisk(local.root),
	}
	if restricted {
		if len(g.Policy.Faults) > 0 {
			return Verdict{
				Deny,
				"policy-broken",
				fmt.Sprintf("%s is restricted, and the policy has an error: %v", call.Agent, g.Policy.Faults[0]),
				"stop, and tell the user to repair that file.",
			}
		}
		if j.agent = g.Policy.Agent(call.Agent); j.agent == nil {
			return Verdict{
				Deny,
				"policy-missing",
				fmt.Sprintf("%s is restricted, and %s/%[1]s.json is missing", call.Agent, policy.AgentDir),
				"stop, and tell the user to restore that file from git.",
			}
		}
	}
	if call.ShellOnlyReads && (j.agent == nil || len(j.agent.Read) == 0) {
		j.agent = g.Policy.Reader(call.Agent)
	}
	j.judgeCall()
	return j.verdict
}

// judgeCall applies every rule that is for the kind of call.
func (j *judgement) judgeCall() {
	call := j.call
	switch call.Kind {
	case Run:
		if call.PowerShell {
			j.restrict("agent-tool", "cannot use PowerShell, which the guard cannot follow")
			call.Command = fromPowerShell(call.Command)
		}
		j.commandLine(call.Command)
	case Type:
		if strings.TrimSpace(call.Command) == "" { // it only waits for output
			return
		}
		j.restrict("agent-tool", "cannot type into a running program, whose use of the text the guard cannot follow")
		j.commandLine(call.Command) // the program may be a shell
	case Write:
		if len(call.Edits) == 0 {
			j.restrict("agent-write", "cannot make a change whose files the guard cannot tell")
		}
		for _, edit := range call.Edits {
			j.edit(call.Dir, edit)
		}
	case Read, Search:
		if len(call.Paths) == 0 {
			call.Paths = []string{"."}
		}
		for _, name := range call.Paths {
			j.readOrSearch(filepath.ToSlash(name))
		}
	default:
	}
	// Commands and writes have allow lists of their own.
	if j.agent != nil && call.Kind != Run && call.Kind != Write && !policy.Names(j.agent.Tools, call.Tool) {
		j.restrict("agent-tool", "cannot use the tool "+call.Tool)
	}
	j.inputs()
	for _, rule := range j.Policy.Rules {
		if policy.Names(rule.Tools, call.Tool) {
			j.apply(rule, call.Tool)
		}
	}
	for _, tool := range sortedKeys(j.Policy.SQL.Tools) {
		if policy.Word(tool, call.Tool) {
			j.sqlInput(call.Input[j.Policy.SQL.Tools[tool]])
		}
	}
}

func (j *judgement) commandLine(source string) {
	switch {
	case len(source) > MaxCommand:
		j.TooComplex()
	case strings.TrimSpace(source) == "":
		j.Unseen("a call without a command")
	default:
		shown := shell.Follow(source, j.call.Dir, j)
		j.command = nil
		j.reveals(shown.Secret)
		j.offerAlternatives()
		j.permitCommands(source)
	}
}

// apply records the verdict of a policy rule that matched subject, a command or a tool.
func (j *judgement) apply(rule policy.Rule, subject string) {
	decision := Deny
	if rule.Decision == "ask" {
		decision = Ask
	}
	j.stop(Verdict{decision, rule.ID, "`" + subject + "` " + rule.Reason, rule.Instead}, "")
}

// stop records a verdict, unless a stricter one is there or the policy has an exception for it. name is the path that it is about, if any.
func (j *judgement) stop(v Verdict, name string) {
	for _, e := range j.Policy.Exceptions {
		if e.Rule == v.Rule && (policy.Names(e.Tools, j.call.Tool) || (name != "" && policy.Paths(e.Paths, j.short(name))) ||
			e.CoversCommand(j.command)) {
			return
		}
	}
	if j.agent != nil {
		v.Decision = Deny // the user is not asked to approve what a restricted agent must never do
	} else if j.inTask() && policy.Word("delete-unknown|too-large|generated-file", v.Rule) {
		return // a task works with values that the guard cannot see, and generating files may be its job
	}
	if j.agent == nil && j.step != nil && path.Base(j.step.File) != "package.json" && strings.HasPrefix(v.Rule, "delete-") {
		v.Decision = Ask // the path may come from a variable that only the user's environment sets
	}
	v.Reason += j.step.Place()
	if v.Decision > j.verdict.Decision {
		j.verdict = v
	}
}

// restrict denies a restricted agent, and does nothing for anyone else.
func (j *judgement) restrict(rule, reason string) {
	if j.agent != nil && j.verdict.Decision < Deny {
		j.verdict = Verdict{Deny, rule, j.agent.Name + " " + reason + j.step.Place(), j.agent.Instead}
	}
}
