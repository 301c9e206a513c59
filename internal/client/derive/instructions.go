package derive

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

// document is a Markdown file that is always in context.
type document struct {
	path string // with links followed
	text string
}

// rule is a file that is in context once one of its paths is touched.
type rule struct {
	path, text string
	patterns   []string
}

func (l *layer) readInstructions() {
	roots := []string{claude.InstructionsFile, claude.NestedInstructionsFile}
	if !slices.ContainsFunc(roots, l.Files.Has) {
		roots = claude.FallbackFiles.All()
	}
	for _, name := range l.markdownBelow(claude.RuleDir) {
		d := claude.ReadDocument(l.read(name))
		r := rule{path: name, text: strings.TrimSpace(d.Body)}
		for _, entry := range claude.PathList(d.Fields.Get("paths")) {
			r.patterns = append(r.patterns, strings.Join(strings.Fields(entry.Text), " "))
		}
		switch {
		case r.text == "" || !l.takes(name):
		case len(r.patterns) == 0 || slices.Equal(r.patterns, []string{"**"}):
			roots = append(roots, name)
		default:
			l.scoped = append(l.scoped, r)
		}
	}
	l.always = l.withImports(func(string, string) bool { return true }, roots...)
}

// withImports reads files, and the repo's Markdown that they import in a way that a client follows. Each text is listed once.
func (l *layer) withImports(follows func(text, path string) bool, names ...string) (all []document) {
	var visit func(name string, depth int)
	visit = func(name string, depth int) {
		d := l.document(name)
		if d.text == "" || has(all, d) {
			return
		}
		all = append(all, d)
		for _, imported := range claude.Imports(claude.Document{Body: d.text}) {
			if depth < claude.MaxImportDepth && strings.EqualFold(path.Ext(imported.Path), ".md") && !path.IsAbs(imported.Path) && follows(d.text, imported.Path) {
				visit(path.Join(path.Dir(d.path), imported.Path), depth+1)
			}
		}
	}
	for _, name := range names {
		visit(name, 0)
	}
	return all
}

// document reads one file, and has no text if that is absent.
func (l *layer) document(name string) document {
	target := l.target(name)
	return document{target, strings.TrimSpace(claude.ReadDocument(l.read(target)).Body)}
}

func has(documents []document, d document) bool {
	return slices.ContainsFunc(documents, func(other document) bool { return other.text == d.text })
}

// missing returns, as Markdown, what Claude Code always has in context and a client does not load by itself.
func (l *layer) missing(loaded ...document) (sections []string) {
	for _, d := range l.always {
		if has(loaded, d) {
			continue
		}
		if body := l.textToCopy(d); body != "" {
			sections = append(sections, client.CopiedFrom(d.path)+"\n\n"+body)
		}
	}
	if f, _ := l.Files.Locate(claude.FallbackFile); f.IsLink && f.Exists {
		sections = append(sections, fmt.Sprintf("If %s holds only a path, git has checked a link out as text: read `%s` first.", claude.FallbackFile, f.Path))
	}
	return append(sections, l.skillsForAgents()...)
}

// textToCopy returns a document without Loadout's fences, and without the imports that are copied too.
// Of a file that git ignores it returns only the batteries' blocks, which every clone gets.
func (l *layer) textToCopy(d document) string {
	var kept strings.Builder
	isShared, inBlock := l.isShared(d.path), false
	for line := range strings.Lines(d.text) {
		imported, isImport := strings.CutPrefix(strings.Trim(line, "* \t\n"), "@")
		switch fence, isFence := strings.CutPrefix(line, "<!-- loadout:"); {
		case isFence:
			if inBlock = strings.HasPrefix(fence, "begin"); !inBlock && !isShared {
				kept.WriteString("\n")
			}
		case !isShared && !inBlock:
		case !isImport || !has(l.always, l.document(path.Join(path.Dir(d.path), imported))):
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// ruleIndex stands in for scoped rules, in a client that has none.
func (l *layer) ruleIndex() []string {
	if len(l.scoped) == 0 {
		return nil
	}
	index := "# Rules by path\n\nBefore you change or review a file that matches one of these patterns, read its rules and follow them.\n"
	for _, r := range l.scoped {
		index += "\n- `" + l.target(r.path) + "`: `" + strings.Join(r.patterns, "`, `") + "`"
	}
	return []string{index}
}

// skillsForAgents names the skills that Claude Code runs inside an agent. No other client reads that from a skill.
func (l *layer) skillsForAgents() []string {
	lines := ""
	for _, s := range l.skills {
		if s.agent != "" && slices.ContainsFunc(l.agents, func(a agent) bool { return a.name == s.agent }) {
			lines += "\n- `" + s.name + "`: the agent `" + s.agent + "`"
		}
	}
	if lines == "" {
		return nil
	}
	return []string{"# Skills that run in an agent\n\nDo not carry these out yourself. Give the skill's text to its agent as the task.\n" + lines}
}

func joinSections(sections ...[]string) string {
	return strings.Join(slices.Concat(sections...), "\n\n")
}

// markdownFile returns the content of a derived file of instructions.
func markdownFile(body string) string {
	return "<!-- " + client.DerivedFrom("the layer in "+claude.Dir) + " -->\n\n" + body + "\n"
}
