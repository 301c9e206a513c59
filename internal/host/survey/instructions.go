package survey

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/host/tasks"
)

// mention is a piece of code in Markdown: a code span, or a line of a shell block.
type mention struct {
	code   string
	line   int
	inSpan bool
}

func mentions(markdown string) (all []mention) {
	inBlock, isShell := false, false
	for i, line := range strings.Split(markdown, "\n") {
		line = strings.TrimSpace(line)
		if language, isFence := strings.CutPrefix(line, "```"); isFence {
			inBlock, isShell = !inBlock, policy.Word("|sh|bash|zsh|shell|console", strings.ToLower(language))
		} else if code, _, _ := strings.Cut(strings.TrimPrefix(line, "$ "), " #"); inBlock && isShell {
			all = append(all, mention{strings.TrimSpace(code), i + 1, false})
		} else if parts := strings.Split(line, "`"); !inBlock {
			for j := 1; j < len(parts)-1; j += 2 {
				all = append(all, mention{strings.TrimSpace(parts[j]), i + 1, true})
			}
		}
	}
	return all
}

// normalCommand makes `pnpm run test` and `pnpm test` equal. `bun test` is a program of its own.
func normalCommand(line string) string {
	line = strings.Join(strings.Fields(line), " ")
	if line == "bun test" {
		return line
	}
	return strings.NewReplacer("npm run ", "npm ", "yarn run ", "yarn ", "bun run ", "bun ", "composer run ", "composer ").Replace(line)
}

// Unmentioned returns the commands that instructions do not have yet, and every check that keeps running or rewrites files.
func Unmentioned(commands []Command, instructions string) []Command {
	mentioned := map[string]bool{}
	for _, m := range mentions(instructions) {
		mentioned[normalCommand(m.code)] = true
	}
	// In plain prose a command counts where nothing that could be an argument follows it.
	inProse := func(line string) bool {
		return slices.ContainsFunc([]string{"\n", ". ", ".\n", ", ", " before ", " to ", " and "}, func(end string) bool {
			return strings.Contains(line, " ") && strings.Contains("\n"+instructions+"\n", " "+line+end)
		})
	}
	return slices.DeleteFunc(slices.Clone(commands), func(c Command) bool {
		return !c.HasTrap() && (mentioned[normalCommand(c.Line())] || mentioned[normalCommand(c.Run)] || inProse(c.Line()))
	})
}

// Gone is a script, target or path that the instructions name and the repo does not have.
type Gone struct {
	Line int
	Code string // as it is written
	What string // such as "script lint"
	Path string // set if it is a path, which git may be ignoring
}

// Gone finds the scripts, targets and paths that instructions name and the repo lacks. People often leave out in which
// folder a command runs or a path starts, so what any project of the repo has is not reported.
func (s *Survey) Gone(instructions string) (all []Gone) {
	for _, m := range mentions(instructions) {
		dirs := s.projectDirs()
		for part := range strings.SplitSeq(m.code, "&&") {
			words := strings.Fields(part)
			if len(words) == 0 || !isPlain(strings.Join(words[:min(len(words), 3)], " ")) {
				break
			}
			gone := Gone{Line: m.line, Code: m.code}
			switch runner, name := taskIn(words); {
			case words[0] == "cd" && len(words) == 2 && m.inSpan && fs.ValidPath(words[1]):
				if dirs = []string{words[1]}; !s.files.has(words[1]) {
					gone.What, gone.Path = "folder "+words[1], words[1]
				}
			case name != "" && !s.hasTask(dirs, runner, name) && (runner != "" || words[1] == "run" || !s.isProgram(name)):
				gone.What = map[string]string{"": "script", "composer": "script", "make": "target", "just": "recipe", "task": "task"}[runner] + " " + name
			case m.inSpan && len(words) == 1 && s.isMissingPath(dirs, words[0]):
				gone.What, gone.Path = "path "+words[0], path.Clean(words[0])
			case len(words) > 1 && policy.Word("bash|sh|python|python3|node", words[0]) && s.isMissingPath(dirs, words[1]):
				gone.What, gone.Path = "file "+words[1], path.Clean(words[1])
			}
			if gone.What != "" {
				all = append(all, gone)
				break
			}
		}
	}
	return all
}

// taskIn returns the task that a command asks for, with its runner as tasks.Task has it. name is empty if it asks for none.
func taskIn(words []string) (runner, name string) {
	words = append(slices.Clone(words), "", "")
	switch program := words[0]; {
	case policy.Word("npm|pnpm|yarn|bun", program) && words[1] == "run":
		name = words[2]
	case policy.Word("npm test|pnpm *|yarn *", program+" "+words[1]) && (tasks.IsCheckName(words[1]) || policy.Word("dev|build|format|*:*", words[1])):
		name = words[1]
	case program == "composer" && words[1] == "run":
		runner, name = program, words[2]
	case policy.Word("make|just|task", program), program == "composer" && policy.Word("test*|lint*|format|dev|analy*|*:*", words[1]):
		runner, name = program, words[1]
	}
	if policy.Word("-*|*.*|*/*|*:", name) || name == strings.ToUpper(name) { // a flag, a file or a placeholder
		return "", ""
	}
	return runner, name
}

// hasTask also answers yes where the runner's own rules may provide the task, as an alias or a pattern does.
func (s *Survey) hasTask(dirs []string, runner, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return s.tasks.Has(dir, runner, name) || (runner == "" && s.isProgram(name) && !tasks.IsCheckName(name))
	})
}

// isProgram reports whether a package manager may run name as an installed program, and not as a script.
func (s *Survey) isProgram(name string) bool {
	return name == "tsc" || slices.ContainsFunc(s.toolchains, func(t *toolchain) bool {
		return slices.ContainsFunc(t.manifests, func(m manifest) bool { return m.dependencies.matching([]string{name}, false) != nil })
	})
}

// isMissingPath treats a word as a path only if it starts with "./", ends in a slash, or has a folder and an extension.
func (s *Survey) isMissingPath(dirs []string, word string) bool {
	name := path.Clean(word)
	first, _, nested := strings.Cut(name, "/")
	looksLikePath := strings.HasPrefix(word, "./") || strings.HasSuffix(word, "/") || (nested && path.Ext(name) != "")
	if !looksLikePath || !fs.ValidPath(name) || strings.ContainsAny(name, "@:") || strings.Contains(first[1:], ".") || strings.Contains(name, "...") ||
		first == "node_modules" {
		return false
	}
	// A path may also be written from some folder that the text has named before.
	return !slices.ContainsFunc(append(dirs, "."), func(dir string) bool { return s.files.has(path.Join(dir, name)) }) &&
		!slices.ContainsFunc(s.in.Names, func(file string) bool {
			return strings.Contains(file, name) && strings.Contains(file+"/", "/"+name+"/") && s.files.has(file)
		})
}
