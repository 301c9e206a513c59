package guard

import (
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/host/tasks"
)

// allChecks, among an agent's commands, stands for every read-only check, and every task that runs only those.
const allChecks = "@checks"

// maxAlternatives is how many of a refused command's programs are looked at for a read-only form.
const maxAlternatives = 8

func (j *judgement) runsChecks() bool {
	return j.agent != nil && slices.Contains(j.agent.Commands, allChecks)
}

// Tasks is part of shell.Observer.
func (j *judgement) Tasks() shell.Tasks { return j.tasks }

// Follows is part of shell.Observer. A task that an agent's list names is allowed as it is.
func (j *judgement) Follows(c *shell.Command) bool {
	if j.agent == nil {
		// Running a routine task in every package is no accident, and reading all those packages would slow down the most common calls.
		// Script files are followed elsewhere, more leniently.
		return !shell.IsShell(c.Name) && !runsRoutineTaskEverywhere(c)
	}
	return j.runsChecks() && j.refused < maxAlternatives && !policy.Allows(j.agent.Commands, c)
}

func runsRoutineTaskEverywhere(c *shell.Command) bool {
	if c.Name == shell.Script {
		return (c.Selection.All || c.Selection.Filters != nil) && tasks.IsRoutineName(c.Args[0].Text)
	}
	if !c.Is("turbo", "nx", "lerna") {
		return false
	}
	return !slices.ContainsFunc(shell.Parse(c.Args, "-F --filter --scope --concurrency").Operands, func(v shell.Value) bool {
		return !tasks.IsRoutineName(v.Text) && !policy.Word("run|run-many|affected", v.Text)
	})
}

// Enter is part of shell.Observer.
func (j *judgement) Enter(step *shell.Step) {
	if j.step = step; step != nil && j.agent != nil {
		j.staysInRepo(step.Dir)
	}
}

func (j *judgement) staysInRepo(dir string) {
	// Only the agent's own command can go through a link that leads elsewhere, and resolving links is slow for 200 packages.
	if j.step != nil && within(dir, j.root) {
		return
	}
	if !within(j.locate(".", dir), j.root) {
		j.restrict("agent-command", "runs the tasks of this repo only")
	}
}

// check denies a program that is not on the agent's list, unless it is a read-only check and the agent may run those.
func (j *judgement) check(c *shell.Command) {
	if !j.runsChecks() {
		j.restrict("agent-command", "cannot run `"+c.String()+"`, which is not on its list")
		return
	}
	if effect, reason := j.tasks.Program(c); effect != tasks.ReadOnly {
		j.restrict("agent-command", "cannot run `"+c.String()+"`, which "+reason)
		j.programs = slices.Insert(j.programs, min(j.refused, len(j.programs)), c)
		j.refused++
		return
	}
	j.keepsLockfile(c)
	if len(j.programs) < maxAlternatives {
		j.programs = append(j.programs, c)
	}
}

// listedTask judges a task that the agent's list names. The list has the last word, except on a check that is known to write:
// whoever listed `lint` did not mean to let a reviewer rewrite files.
func (j *judgement) listedTask(c *shell.Command) {
	j.staysInRepo(c.Dir)
	if !tasks.IsCheckName(shell.Parse(c.Args, "").Operand(0)) {
		return
	}
	if result := j.tasks.CheckTask(c); result.Effect == tasks.Writes {
		j.restrict("agent-command", "cannot run `"+c.String()+"`: "+result.Reason)
	}
}

// offerAlternatives puts read-only commands into a refusal of something that may have been meant as a check.
func (j *judgement) offerAlternatives() {
	if !j.runsChecks() || !policy.Word("agent-command|agent-unseen|agent-write", j.verdict.Rule) {
		return
	}
	if lines := j.tasks.Alternatives(j.call.Dir, j.programs); lines != nil {
		j.verdict.Instead = "for a check that writes nothing, run `" + strings.Join(lines, "` or `") + "`. Otherwise, " + j.verdict.Instead
	}
}
