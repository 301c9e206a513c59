package survey

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/host/tasks"
)

// taskNames returns the usual names of a role's task, the best first, and a pattern for names that only hint at the role.
// A task with such a hint has the role only if the programs that it runs do.
func taskNames(role string) (names, hints string) {
	switch role {
	case catalog.Install:
		return "", "install|setup|bootstrap|deps|dependencies|init|prepare|sync|install-deps|install-dev|dev-setup"
	case catalog.Dev:
		return "dev start-dev develop serve server run start", ""
	case catalog.Test:
		return "test tests test-run test-unit unit-test unit-tests test-ci spec test-all test-e2e", "*test*|unit|check"
	case catalog.Lint:
		return "lint lint-check check-lint test-lint lint-all lint-ci", "*lint*|*check*|*style*|cs|vet|clippy|credo|rubocop|phpcs"
	case catalog.Typecheck:
		return "typecheck type-check check-types check-type types-check test-types lint-types", "*check*|*typ*|*tsc*|ts-*|*-ts|*stan*|*analy*|mypy|pyright|psalm|dialyzer"
	case catalog.FormatAll:
		return "format fmt format-write format-fix fmt-fix", "*format*|*fmt*|*prettier*|*fix*|pint"
	}
	return "build", ""
}

// plainName gives "test:unit", "test_unit" and "test-unit" one spelling.
func plainName(task string) string {
	return strings.ToLower(strings.NewReplacer(":", "-", "_", "-").Replace(task))
}

// tasksIn returns a folder's own tasks.
func (s *Survey) tasksIn(dir string) []tasks.Task {
	if _, known := s.listed[dir]; !known {
		s.listed[dir] = slices.DeleteFunc(s.tasks.List(dir), func(t tasks.Task) bool {
			return !isPlain(t.Name) || !isPlain(t.File) || strings.Contains(t.Name, " ") || s.in.IsOurs(t.File, t.Name)
		})
	}
	return s.listed[dir]
}

// Scripts lists the names of the tasks at the root and in each project.
func (s *Survey) Scripts() (names []string) {
	for _, dir := range s.projectDirs() {
		for _, task := range s.tasksIn(dir) {
			names = append(names, task.Name)
		}
	}
	return sorted(names)
}

func (s *Survey) projectDirs() []string {
	dirs := []string{"."}
	for _, t := range s.toolchains {
		if t.Recursive {
			dirs = append(dirs, outermost(t.dirs())...)
		} else {
			dirs = append(dirs, t.dirs()...)
		}
	}
	return sorted(dirs)
}

// inManifest reports whether a task is written in one of a language's manifests.
func (t *toolchain) inManifest(task tasks.Task) bool {
	return slices.Contains(t.Manifests, path.Base(task.File))
}

// byTask finds the task for a role among the scripts in a language's manifest, or with no language, among those of a task runner.
func (s *Survey) byTask(t *toolchain, dir, role string) (Command, bool) {
	names, hints := taskNames(role)
	if role == catalog.Build && !s.knowsLanguage() {
		names += " all"
	}
	manager := ""
	if t != nil {
		manager = s.managerOf(t, dir).Name
	}
	var named, hinted []Command
	rank := map[string]int{}
	for _, task := range s.tasksIn(dir) {
		isScript := task.Runner == "" || slices.ContainsFunc(s.toolchains, func(t *toolchain) bool { return t.inManifest(task) })
		if (t == nil && isScript) || (t != nil && !t.inManifest(task)) || (isScript && role == catalog.Install) {
			continue
		}
		name := plainName(task.Name)
		i := slices.Index(strings.Fields(names), name)
		if i < 0 && (!policy.Word(hints, name) || policy.Word("pre[!t]*|pretest*|post*|*watch*|*debug*|*update*|*clean*|*install-*", name)) {
			continue
		}
		c := Command{Run: task.Command(manager), Dir: dir, From: fmt.Sprintf("%s:%d", task.File, task.Line)}
		if i >= 0 {
			named, rank[c.Run] = append(named, c), i
		} else {
			hinted = append(hinted, c)
		}
	}
	slices.SortStableFunc(named, func(a, b Command) int { return rank[a.Run] - rank[b.Run] })
	slices.SortFunc(hinted, shortest)
	named = slices.DeleteFunc(named, s.isPlaceholder)
	if i := slices.IndexFunc(named, func(c Command) bool { return !s.isPoorFit(c, role) }); i >= 0 {
		return named[i], true
	}
	if len(named) > 0 && role != catalog.FormatAll {
		return named[0], true
	}
	if i := slices.IndexFunc(hinted, func(c Command) bool { return s.isFor(c, role) && !s.isPoorFit(c, role) }); i >= 0 {
		return hinted[i], true
	}
	return Command{}, false
}

// isPlaceholder reports whether a task only prints something, like the test script that `npm init` writes.
func (s *Survey) isPlaceholder(c Command) bool {
	result := s.check(c.Dir, c.Run)
	return result.Effect == tasks.ReadOnly && !slices.ContainsFunc(result.Programs, func(p *shell.Command) bool {
		return !p.Is("echo", "printf", "exit", "true", "false", ":")
	})
}

// isPoorFit reports whether a task should be chosen only if the role has no other, such as a lint that rewrites files.
func (s *Survey) isPoorFit(c Command, role string) bool {
	result := s.check(c.Dir, c.Run)
	switch role {
	case catalog.FormatAll:
		return result.Effect == tasks.ReadOnly
	case catalog.Lint, catalog.Typecheck:
		return s.rewrites(result) || watches(result)
	case catalog.Test:
		// With no configuration, these find their tests by name, and fail if there are none.
		isBare := len(result.Programs) == 1 && result.Programs[0].Is("jest", "vitest") && len(result.Programs[0].Args) == 0
		return watches(result) || (isBare && s.files.in(c.Dir, "**/*.test.*[jt]s*", "**/*.spec.*[jt]s*", "**/__tests__/**/*") == "")
	}
	return false
}

// isFor reports whether the programs that a command runs give it a role.
func (s *Survey) isFor(c Command, role string) bool {
	roles := s.rolesOf(c.Dir, c.Run)
	switch role {
	case catalog.Install:
		return slices.Contains(roles, role)
	case catalog.Lint:
		return slices.Equal(roles, []string{role}) || slices.Equal(roles, []string{role, catalog.Typecheck})
	}
	return slices.Equal(roles, []string{role})
}
