package tasks

import (
	"slices"
	"strings"

	"loadout/internal/guard/shell"
)

// WorkspacePatterns returns the folders, as patterns from dir, that dir lists as the packages of its workspace.
func (r *Repo) WorkspacePatterns(dir string) []string {
	patterns, _ := r.workspacePatterns(shell.Resolve(r.root, dir))
	return patterns
}

// Has reports whether a runner, as Task names it, has a task in dir. An alias or a pattern rule counts.
func (r *Repo) Has(dir, runner, name string) bool {
	if slices.ContainsFunc(r.List(dir), func(t Task) bool { return t.Runner == runner && t.Name == name }) {
		return true
	}
	steps, _ := r.Steps(&shell.Command{Name: runner, Dir: shell.Resolve(r.root, dir), Args: []shell.Value{shell.Literal(name)}})
	return slices.ContainsFunc(steps, func(step shell.Step) bool { return step.Code != "" && step.Task != "" })
}

// LacksLockfile reports whether a check writes only because there is no lockfile yet.
func (r *Repo) LacksLockfile(c *shell.Command) bool {
	c = r.normalized(c)
	return r.byArguments(c) == ReadOnly && slices.ContainsFunc(r.conditions(c), func(file string) bool {
		return !strings.Contains(file, " : ") && r.findAbove(c.Dir, file) == ""
	})
}

// ReadOnlyForms returns lines to type in dir that run the checks among these programs, and change no file.
func (r *Repo) ReadOnlyForms(dir string, programs []*shell.Command) (lines []string) {
	dir = shell.Resolve(r.root, dir)
	for _, c := range programs {
		if line := r.readOnlyForm(dir, c); line != "" && len(lines) < maxAlternatives && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// RefreshedLockfile returns the path of the lockfile that a check rewrites if it is out of date, or "". One that git ignores does not count.
func (r *Repo) RefreshedLockfile(c *shell.Command) string {
	for _, file := range r.conditions(r.normalized(c)) {
		if !strings.Contains(file, " : ") && !r.ignoresLockfile(c.Dir, file) {
			return r.findAbove(c.Dir, file)
		}
	}
	return ""
}
