package survey

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/guard/policy"
	"loadout/internal/tree"
	"loadout/internal/yamlfile"
)

// ciLine is one simple command that CI runs.
type ciLine struct{ run, dir, from string }

// byCI returns the plainest line of CI that does a role's work in dir, and would do it on a developer's machine too.
func (s *Survey) byCI(t *toolchain, dir, role string) (Command, bool) {
	if !isCheck(role) && role != catalog.Build {
		return Command{}, false // CI installs in its own way, and neither serves nor formats
	}
	var found []Command
	for _, line := range s.ciLines() {
		c := Command{Run: line.run, Dir: dir, From: line.from}
		if line.dir == dir && (s.isScriptFor(t, c, role) || s.isUsualFor(t, c, role)) {
			found = append(found, c)
		}
	}
	if found == nil {
		return Command{}, false
	}
	return slices.MinFunc(found, shortest), true
}

// isScriptFor reports whether a line only starts a script of the repo's that is named after the role, such as scripts/test.sh.
func (s *Survey) isScriptFor(t *toolchain, c Command, role string) bool {
	file := c.Run
	for _, starter := range []string{s.managerOf(t, c.Dir).Exec, "bash", "sh"} {
		file = strings.TrimPrefix(file, starter+" ")
	}
	name := strings.TrimSuffix(path.Base(file), ".sh")
	return strings.Contains(file, "/") && !strings.Contains(file, " ") && s.files.has(path.Join(c.Dir, file)) &&
		(name == role || (name == "check" && role != catalog.Test && slices.Contains(s.rolesOf(c.Dir, c.Run), role)))
}

// isUsualFor reports whether a line is one of a language's commands for the role, with other flags or paths.
func (s *Survey) isUsualFor(t *toolchain, c Command, role string) bool {
	manager := s.managerOf(t, c.Dir)
	isExtra := func(word string) bool {
		return slices.Contains(t.Flags, word) || (word[0] != '-' && s.files.has(path.Join(c.Dir, strings.TrimSuffix(word, "..."))))
	}
	// keyWords drops the flags and paths that do not change what a command is for.
	keyWords := func(line string) []string {
		words := strings.Fields(line)
		return append(words[:1:1], slices.DeleteFunc(words[1:], func(word string) bool { return word == "{file}" || isExtra(word) })...)
	}
	for _, d := range t.Commands {
		usual := strings.TrimSpace(strings.ReplaceAll(d.Run, "{exec}", manager.Exec))
		if d.Role == role && usual != "" && cmp.Or(d.Manager, manager.Name) == manager.Name &&
			strings.HasPrefix(c.Run+" ", strings.Fields(usual)[0]+" ") && slices.Equal(keyWords(c.Run), keyWords(usual)) {
			return true
		}
	}
	return false
}

// ciLines reads the workflows of GitHub Actions, GitLab and CircleCI, once. A file that does not parse has no lines.
func (s *Survey) ciLines() []ciLine {
	if s.ci != nil {
		return s.ci
	}
	s.ci = []ciLine{}
	workflows, _ := fs.Glob(s.in.FS, ".github/workflows/*.y*ml") // the pattern is well formed
	for _, name := range append(workflows, ".gitlab-ci.yml", ".circleci/config.yml") {
		if !isPlain(name) {
			continue
		}
		document, fault := yamlfile.Tree(string(s.files.read(name)))
		if document == nil && fault != nil {
			s.Notices = append(s.Notices, fmt.Sprintf("The commands in %s are not known, because line %d is not valid YAML.", name, fault.Line))
		}
		if on := document.Get("on"); on == nil || runsOnChanges(on) {
			s.readSteps(name, document, ".")
		}
	}
	return s.ci
}

// runsOnChanges tells a workflow that checks changes from one that only releases or runs at night.
func runsOnChanges(on *tree.Node) (runs bool) {
	const events = "pull_request*|merge_group|workflow_call|push"
	for event, filter := range on.Members() {
		runs = runs || (policy.Word(events, event) && (filter.Get("tags") == nil || filter.Get("branches") != nil))
	}
	return runs || slices.ContainsFunc(append(on.Elements(), on), func(n *tree.Node) bool { return policy.Word(events, n.Scalar()) })
}

func (s *Survey) readSteps(file string, n *tree.Node, dir string) {
	dir = cmp.Or(n.Get("working-directory").Scalar(), n.Get("defaults").Get("run").Get("working-directory").Scalar(), dir)
	for _, item := range n.Elements() {
		s.readSteps(file, item, dir)
	}
	for key, value := range n.Members() {
		if !policy.Word("run|script|command", key) || value.Is(tree.Map) {
			s.readSteps(file, value, dir)
			continue
		}
		at := path.Clean(dir)
		for _, script := range append(value.Elements(), value) {
			at = s.readScript(script.Scalar(), at, fmt.Sprintf("%s:%d", file, script.Line))
		}
	}
}

// readScript adds a script's simple commands, and returns the folder that it ends in.
func (s *Survey) readScript(code, dir, from string) string {
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "&&", "\n").Replace(code)) {
		line = strings.Join(strings.Fields(line), " ")
		if target, isCD := strings.CutPrefix(line, "cd "); isCD {
			dir = path.Join(dir, target)
		} else if line != "" && isPlain(strings.ReplaceAll(line, "=", "")) {
			s.ci = append(s.ci, ciLine{line, dir, from})
		}
	}
	return dir
}
