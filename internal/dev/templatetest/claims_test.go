package templatetest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"loadout/internal/catalog/resolve"
	"loadout/internal/client/claude"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project/projecttest"
	"loadout/internal/yamlfile"
	"loadout/templates"
)

func frontmatter(t *testing.T, text string, fields any) {
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		block, _, _ := strings.Cut(rest, "\n---")
		testrepo.Must(t, yamlfile.Loose([]byte(block), fields))
	}
}

func glob(t *testing.T, pattern string) []string {
	files, err := fs.Glob(templates.FS(), pattern)
	testrepo.Must(t, err)
	return files
}

// checkRoles wants of each agent its file's name, a model picked on purpose, a list of tools, and a guard policy unless
// it edits. A skill is manual-only if it reaches outside the repo, and only then. One that forks takes an agent with a policy.
func checkRoles(t *testing.T, docs map[string]string, paths []string) {
	restricted := func(agent string) bool { return slices.Contains(paths, ".claude/guard/agents/"+agent+".json") }
	reachOutside := []string{"add-plan", "diagnose-deploy", "rehearse-migration", "ship", "upgrade-python-package"}
	for file, text := range docs {
		var fields struct {
			Name, Model, Tools, Agent string
			Manual                    bool `yaml:"disable-model-invocation"`
		}
		switch kind, name := claude.Classify(file); kind {
		case claude.Agent:
			if frontmatter(t, text, &fields); fields.Name != name || fields.Model == "" || fields.Tools == "" {
				t.Errorf("%s needs its own name, a model and a tool list", file)
			}
			if !slices.Contains(strings.Split(fields.Tools, ", "), "Edit") && !restricted(name) {
				t.Errorf("%s only reports, so it needs a guard policy", file)
			}
		case claude.Skill:
			if frontmatter(t, text, &fields); fields.Manual != slices.Contains(reachOutside, name) {
				t.Errorf("%s: manual-only is %t. It must be so for the skills that reach outside the repo, and no other", file, fields.Manual)
			}
			if fields.Agent != "" && !restricted(fields.Agent) {
				t.Errorf("%s forks into %s, which has no guard policy", file, fields.Agent)
			}
		default:
		}
	}
}

// checkMentions refuses the name of an agent or a skill that is in the catalog and not in this repo, and a dead link.
func checkMentions(t *testing.T, docs map[string]string, paths []string) {
	fileOf := map[string]string{}
	for _, file := range glob(t, "*/layer/dot_claude/agents/*") {
		name, _, _ := strings.Cut(path.Base(file), ".")
		fileOf["`"+name+"`"] = claude.AgentDir + "/" + name + ".md"
	}
	for _, dir := range glob(t, "*/layer/dot_claude/skills/*") {
		fileOf["`/"+path.Base(dir)+"`"] = claude.SkillDir + "/" + path.Base(dir)
	}
	link := regexp.MustCompile(`\]\(([\w-][\w./-]*)[#)]`)
	for name, text := range docs {
		for mention, file := range fileOf {
			if strings.Contains(text, mention) && !slices.Contains(paths, file) {
				t.Errorf("%s names %s, which is not installed", name, mention)
			}
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(paths, path.Join(path.Dir(name), match[1])) {
				t.Errorf("%s links to %s, which is not there", name, match[1])
			}
		}
	}
}

// checkSymbols finds each "`name` in `file`" and "`name` from `@/module`" in that file.
func checkSymbols(t *testing.T, dir string, docs map[string]string, paths []string) {
	claim := regexp.MustCompile("`(?:await )?(\\w+)(?:\\([^`]*\\))?`\\s+(?:in|from)\\s+`(@/[^`]+|[^`]+/[^`]+\\.(?:tsx?|go))`")
	for name, text := range docs {
		for _, match := range claim.FindAllStringSubmatch(text, -1) {
			pattern := match[2]
			if module, ok := strings.CutPrefix(pattern, "@/"); ok {
				pattern = "**/" + module + "{.ts,.tsx,/index.ts}"
			}
			if !slices.ContainsFunc(paths, func(file string) bool {
				return (file == pattern || doublestar.MatchUnvalidated(pattern, file)) && strings.Contains(testrepo.Read(t, dir, file), match[1])
			}) {
				t.Errorf("%s says that %s is in %s, and it is not", name, match[1], match[2])
			}
		}
	}
}

// checkScopes wants each scoped rule to load for some file of a new project.
func checkScopes(t *testing.T, dir string) {
	docs, _ := prose(t, dir)
	for file, text := range docs {
		if kind, _ := claude.Classify(file); kind != claude.Rule {
			continue
		}
		var fields struct{ Paths []string }
		if frontmatter(t, text, &fields); len(fields.Paths) > 0 && !slices.ContainsFunc(fields.Paths, func(pattern string) bool {
			found, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly())
			return err == nil && len(found) > 0
		}) {
			t.Errorf("%s matches no file", file)
		}
	}
}

// Layers meet where whole batteries cannot, such as Go's beside a Next.js app, so only rivals may share a name.
func TestAgentsSkillsRulesAndRuleIDsHaveOneOwner(t *testing.T) {
	all, err := projecttest.Env(t, ".").Catalog.All()
	testrepo.Must(t, err)
	idPrefix := regexp.MustCompile(`\*\*([A-Z][A-Z0-9]+-)\d+\*\*`)
	owners := map[string][]resolve.Member{}
	for _, b := range all {
		var names []string
		for _, kind := range []string{"agents", "skills", "rules"} {
			for _, file := range glob(t, b.Name+"/layer/dot_claude/"+kind+"/*") {
				names = append(names, kind+"/"+strings.TrimSuffix(path.Base(file), ".tmpl"))
				if kind == "rules" {
					for _, match := range idPrefix.FindAllStringSubmatch(testrepo.Read(t, templatesDir, file), -1) {
						names = append(names, match[1])
					}
				}
			}
		}
		slices.Sort(names)
		m := resolve.NewMember(b, false, true, "")
		for _, name := range slices.Compact(names) {
			for _, other := range owners[name] {
				if m.Rivalry(other) == "" {
					t.Errorf("%s and %s both have %s", other.Name, m.Name, name)
				}
			}
			owners[name] = append(owners[name], m)
		}
	}
}
