package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"loadout/internal/catalog"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
	"loadout/internal/host/tasks"
)

// maxProjects is how many projects of one language get a command of their own for a role.
const maxProjects = 3

// Command is how the repo does one thing.
type Command struct {
	Role string `json:"role"`
	Run  string `json:"run"`
	Dir  string `json:"dir"`
	From string `json:"from"`
	// Writes marks a command that is known to rewrite the repo's code or lockfile. Build output does not count.
	Writes bool `json:"writes"`
	// ReadOnly marks a test, lint or typecheck that is known to change no file.
	ReadOnly bool `json:"readOnly"`
	// Instead holds, for a check that is not known to be read-only, lines that check the same and are.
	Instead []string `json:"instead,omitempty"`
	// Watches marks a check that keeps running.
	Watches bool `json:"watches,omitempty"`
}

// Line returns the command as it is typed at the repo's root.
func (c Command) Line() string {
	if c.Dir == "." {
		return c.Run
	}
	return "cd " + shellquote.Join(c.Dir) + " && " + c.Run
}

// HasTrap reports whether a check keeps running or rewrites files, which nobody expects of a check.
func (c Command) HasTrap() bool { return c.Watches || (isCheck(c.Role) && c.Writes) }

// isCheck reports whether nobody expects a role's command to change files.
func isCheck(role string) bool {
	return role == catalog.Test || role == catalog.Lint || role == catalog.Typecheck
}

// Corrected is the From of a command that the user gave.
const Corrected = "your correction"

// Commands returns the repo's commands. A correction takes the place of all that have its role.
func (s *Survey) Commands(corrections map[string]string) []Command {
	all := []Command{}
	for _, role := range catalog.Roles() {
		var found []Command
		if run, corrected := corrections[role]; !corrected {
			if _, known := s.commands[role]; !known {
				s.commands[role] = s.commandsFor(role)
			}
			found = s.commands[role]
		} else if run != "" {
			found = []Command{{Run: run, Dir: ".", From: Corrected}}
		}
		for _, c := range found {
			if c.Role = role; !slices.ContainsFunc(all, func(other Command) bool { return other.Role == role && other.Line() == c.Line() }) {
				all = append(all, s.withEffects(c))
			}
		}
	}
	return all
}

// commandsFor returns the root's task for a role, if it has one, and a command for each project that this task does not cover.
func (s *Survey) commandsFor(role string) (all []Command) {
	root, hasRootTask := s.byTask(nil, ".", role)
	if hasRootTask {
		all = append(all, root)
	}
	addCommands := func(t *toolchain) {
		dirs := outermost(t.dirs())
		if hasRootTask && (slices.Contains(dirs, ".") || s.reaches(root, dirs)) {
			return
		}
		all = append(all, s.inProjects(t, dirs, role)...)
	}
	for _, t := range s.toolchains {
		if t.isMain {
			addCommands(t)
		}
	}
	for _, t := range s.toolchains {
		if !t.isMain && (len(all) == 0 || role == catalog.Install) {
			addCommands(t)
		}
	}
	for _, t := range s.toolchains {
		if len(all) == 0 && t.isFallback() {
			all = s.inProject(t, ".", role)
		}
	}
	return all
}

// reaches reports whether a command runs a program in one of the folders.
func (s *Survey) reaches(c Command, dirs []string) bool {
	return slices.ContainsFunc(s.check(c.Dir, c.Run).Programs, func(program *shell.Command) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return isBelow(s.tasks.Relative(program.Dir), dir) })
	})
}

func (s *Survey) inProjects(t *toolchain, dirs []string, role string) (all []Command) {
	for _, dir := range dirs[:min(len(dirs), maxMatches)] {
		if len(all) >= maxProjects {
			break
		}
		if c, found := s.byTask(nil, dir, role); found {
			all = append(all, c)
		} else {
			all = append(all, s.inProject(t, dir, role)...)
		}
	}
	return all
}

// inProject tries the project's scripts, those of its workspace's packages, its CI, its language's default, and the projects below it.
func (s *Survey) inProject(t *toolchain, dir, role string) []Command {
	if c, found := s.byTask(t, dir, role); found {
		return []Command{c}
	}
	if all := s.inWorkspace(t, dir, role); all != nil {
		return all
	}
	usual, decided := s.byDefault(t, dir, role)
	if c, found := s.byCI(t, dir, role); found {
		return []Command{c}
	}
	switch {
	case usual.Run != "":
		return []Command{usual}
	case decided:
		return nil
	}
	return s.inProjects(t, t.below(dir), role)
}

// inWorkspace returns the scripts that a workspace's packages have for a role, or one command that runs them all.
func (s *Survey) inWorkspace(t *toolchain, dir, role string) (all []Command) {
	each := s.managerOf(t, dir).Each
	if each == "" || role == catalog.Install {
		return nil
	}
	patterns, uses := s.tasks.WorkspacePatterns(dir), map[string]int{}
	for _, member := range t.dirs() {
		if member == dir || !isBelow(member, dir) || !tasks.Includes(patterns, strings.TrimPrefix(member, prefix(dir))) {
			continue
		}
		if c, found := s.byTask(t, member, role); found {
			all = append(all, c)
			uses[c.Run[strings.LastIndexByte(c.Run, ' ')+1:]]++
		}
		if len(all) == maxMatches {
			break
		}
	}
	if len(all) <= maxProjects || role == catalog.Dev {
		return all[:min(len(all), maxProjects)]
	}
	script := slices.MaxFunc(slices.Sorted(maps.Keys(uses)), func(a, b string) int { return uses[a] - uses[b] })
	return []Command{{Run: strings.ReplaceAll(each, "{script}", script), Dir: dir, From: all[0].From}}
}

// byDefault returns the first of a language's usual commands that fits the project in dir. Its Run can be empty.
func (s *Survey) byDefault(t *toolchain, dir, role string) (c Command, found bool) {
	manager := s.managerOf(t, dir)
	for _, d := range t.Commands {
		if d.Role != role || (d.Manager != "" && d.Manager != manager.Name) || (d.Packages != nil && !t.dependsOn(dir, d.Packages)) {
			continue
		}
		file := s.files.in(dir, d.Files...)
		if (d.Files != nil && file == "") || (d.Text != nil && !s.hasText(dir, d.Text)) || (strings.Contains(d.Run, "{file}") && !isPlain(file)) {
			continue
		}
		run := strings.NewReplacer("{exec}", manager.Exec, "{file}", shellquote.Join(file)).Replace(d.Run)
		from := "the usual command"
		if i := slices.IndexFunc(t.manifests, func(m manifest) bool { return m.dir == dir }); i >= 0 {
			from = t.manifests[i].file
		} else if file != "" {
			from = path.Join(dir, file)
		}
		return Command{Run: strings.TrimSpace(run), Dir: dir, From: from}, true
	}
	return Command{}, false
}

// dependsOn reports whether the project in dir has one of the packages.
func (t *toolchain) dependsOn(dir string, names []string) bool {
	return slices.ContainsFunc(t.manifests, func(m manifest) bool {
		return (m.dir == dir || (t.Recursive && isBelow(m.dir, dir))) && m.dependencies.matching(names, false) != nil
	})
}

func (s *Survey) check(dir, line string) tasks.Result {
	key := [2]string{dir, line}
	if _, known := s.checked[key]; !known {
		s.checked[key] = s.tasks.Check(dir, line)
	}
	return s.checked[key]
}

// withEffects fills in what a command does to the repo's files.
func (s *Survey) withEffects(c Command) Command {
	if c.Role == catalog.Install {
		c.Writes = true // the lockfile
		return c
	}
	result := s.check(c.Dir, c.Run)
	c.Writes = s.rewrites(result) || (c.Role == catalog.FormatAll && result.Effect != tasks.ReadOnly)
	if !isCheck(c.Role) {
		return c
	}
	c.Watches = watches(result)
	c.ReadOnly = result.Effect == tasks.ReadOnly && !c.Watches
	// Do not offer one package's checks in place of a command that checks the whole workspace.
	inSeveralFolders := slices.ContainsFunc(result.Programs, func(p *shell.Command) bool { return p.Dir != result.Programs[0].Dir })
	if !c.ReadOnly && !inSeveralFolders {
		checks := slices.DeleteFunc(slices.Clone(result.Programs), func(p *shell.Command) bool {
			return s.tasks.LacksLockfile(p) || (!isCheck(s.roleOf(p)) && !s.isFixer(p))
		})
		for _, line := range s.tasks.ReadOnlyForms(".", checks) {
			if IsOneLine(line) {
				c.Instead = append(c.Instead, s.withOwnManager(line, c.Dir))
			}
		}
	}
	return c
}

// withOwnManager starts a package's program the way that the project in dir does, if that is read-only too.
func (s *Survey) withOwnManager(line, dir string) string {
	for _, t := range s.toolchains {
		if slices.Contains(t.Manifests, packageFile) && strings.Contains(" "+line, " npx ") {
			if own := strings.Replace(line, "npx", s.managerOf(t, dir).Exec, 1); s.check(".", own).Effect == tasks.ReadOnly {
				return own
			}
		}
	}
	return line
}

func (s *Survey) rewrites(result tasks.Result) bool {
	return result.Effect == tasks.Writes && slices.ContainsFunc(result.Programs, s.isFixer)
}

// isFixer reports whether a program changes the code, and does not only install, build or tidy up.
func (s *Survey) isFixer(p *shell.Command) bool {
	const notFixers = "rm|rmdir|rimraf|del|del-cli|mkdir|cp|mv|ln|touch|tee|chmod|tsc|tsgo|vue-tsc"
	if policy.Word(notFixers, p.Name) || (len(p.Args) > 0 && policy.Word("install|i|ci|sync|generate", p.Args[0].Text)) {
		return false
	}
	effect, _ := s.tasks.Program(p)
	return effect == tasks.Writes && !s.tasks.LacksLockfile(p)
}

// IsOneLine reports whether a command can stand in a Markdown code span, and on a terminal, as it is.
func IsOneLine(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || (r >= 0x7f && r < 0xa0) || r == '`' }) && !strings.Contains(line, "<!--")
}

func watches(result tasks.Result) bool {
	return slices.ContainsFunc(result.Programs, func(p *shell.Command) bool {
		return slices.ContainsFunc(p.Args, func(v shell.Value) bool { return policy.Word("--watch|--watchAll|--ui", v.Text) })
	})
}

// roleOf returns what a program is for, or "".
func (s *Survey) roleOf(program *shell.Command) string {
	for _, t := range s.toolchains {
		if t.isFallback() && s.knowsLanguage() { // shellcheck is not how a Rust repo is linted
			continue
		}
		for _, role := range catalog.Roles() {
			if policy.Stops(t.Programs[role], program) {
				return role
			}
		}
	}
	return ""
}

// rolesOf returns what the known programs of a command line are for.
func (s *Survey) rolesOf(dir, line string) (roles []string) {
	seen := map[string]bool{} // the packages of a workspace mostly run the same
	for _, program := range s.check(dir, line).Programs {
		if key := program.String(); !seen[key] {
			seen[key], roles = true, append(roles, s.roleOf(program))
		}
	}
	return slices.DeleteFunc(sorted(roles), func(role string) bool { return role == "" })
}

// shortest orders commands so that the plainest comes first.
func shortest(a, b Command) int { return cmp.Or(len(a.Run)-len(b.Run), strings.Compare(a.Run, b.Run)) }
