package templatetest

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/client/claude"
	"loadout/internal/dev/testrepo"
	"loadout/internal/doctor"
	"loadout/internal/host"
	"loadout/internal/project"
	"loadout/internal/project/projecttest"
)

func add(t *testing.T, files map[string]string, refs ...string) string {
	p, err := project.Open(t.Context(), projecttest.Env(t, testrepo.Dir(t, files)))
	testrepo.Must(t, err)
	defer p.Close()
	d, err := p.Add(t.Context(), resolve.Addition{Refs: refs}, project.Choices{})
	testrepo.Must(t, err)
	projecttest.Apply(t, p, d)
	return p.Root
}

// prose returns the repo's Markdown by path, and all its paths.
func prose(t *testing.T, dir string) (docs map[string]string, paths []string) {
	docs = map[string]string{}
	testrepo.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if paths = append(paths, name); path.Ext(name) == ".md" {
			docs[name] = testrepo.Read(t, dir, name)
		}
		return err
	}))
	return docs, paths
}

// checkReferences holds the layer to the repo that it is in: each path, script and rule id that it names exists.
func checkReferences(t *testing.T, dir, manager, app string) {
	docs, paths := prose(t, dir)
	checkRoles(t, docs, paths)
	checkMentions(t, docs, paths)
	checkSymbols(t, dir, docs, paths)
	var pkg struct{ Scripts map[string]string }
	if data, err := os.ReadFile(filepath.Join(dir, app, "package.json")); err == nil {
		testrepo.Must(t, json.Unmarshal(data, &pkg))
	}
	var rules string
	for name, text := range docs {
		if kind, _ := claude.Classify(name); kind == claude.Rule {
			rules += text
		}
	}
	pathPattern := regexp.MustCompile("`((?:apps|src|app|lib|components|generated|scripts|sql|docs|\\.claude|\\.github)/[^` <>*…]*|DESIGN\\.md)`")
	scriptPattern := regexp.MustCompile(`\b(npm|bun|pnpm) (?:(?:-C|--prefix) \S+ )?run (?:--cwd \S+ )?([\w:-]+)`)
	for name, text := range docs {
		for _, match := range pathPattern.FindAllStringSubmatch(text, -1) {
			// What is in .data appears when the app runs.
			if named := path.Clean(match[1]); !slices.Contains(paths, named) && !strings.Contains(named, ".data/") {
				t.Errorf("%s names %s, which is not there", name, named)
			}
		}
		for _, match := range scriptPattern.FindAllStringSubmatch(text, -1) {
			inImage := name == "docs/self-hosting.md" && match[1] == "npm"
			if (match[1] != manager && !inImage) || pkg.Scripts[match[2]] == "" {
				t.Errorf("%s names `%s`, which does not run here", name, match[0])
			}
		}
		for _, id := range regexp.MustCompile(`\b[A-Z][A-Z0-9]{1,5}-\d{1,2}\b`).FindAllString(text, -1) {
			if !strings.Contains(rules, "**"+id) && !strings.Contains(rules, "# "+id) && id != "UTF-8" {
				t.Errorf("%s cites %s, which no rule has", name, id)
			}
		}
		if strings.Contains(text, "<no value>") || strings.Contains(strings.ReplaceAll(text, "```", ""), "``") {
			t.Errorf("%s has a gap where a value belongs", name)
		}
	}
}

func TestTheLayerIsTrueInEveryProjectOfOurs(t *testing.T) {
	for _, without := range []string{"core", "neon", "stripe", "resend", "posthog", "sentry", "github-actions", "stripe,better-auth", "stripe,better-auth,neon,postgres"} {
		t.Run("without "+without, func(t *testing.T) {
			checkReferences(t, projecttest.Create(t, "indie-saas", resolve.Recipe{Without: strings.Split(without, ","), Manager: "bun"}), "bun", "")
		})
	}
	t.Run("Go without core", func(t *testing.T) {
		checkReferences(t, projecttest.Create(t, "go-service", resolve.Recipe{Without: []string{"core"}}), "", "")
	})
	for _, name := range projecttest.Env(t, ".").Catalog.Names() {
		t.Run(name+" alone", func(t *testing.T) {
			checkReferences(t, projecttest.Create(t, "", resolve.Recipe{With: []string{name}, Manager: "pnpm"}), "pnpm", "")
		})
	}
}

// withoutRivals returns as much of the catalog as one repo can hold, preferring default providers.
func withoutRivals(t *testing.T) (names []string) {
	all, err := projecttest.Env(t, ".").Catalog.All()
	testrepo.Must(t, err)
	var members []resolve.Member
	for _, isDefault := range []bool{true, false} {
		for _, b := range all {
			m := resolve.NewMember(b, false, true, "")
			if b.Default == isDefault && !slices.ContainsFunc(members, func(other resolve.Member) bool { return m.Rivalry(other) != "" }) {
				members, names = append(members, m), append(names, b.Name)
			}
		}
	}
	return names
}

func TestTheLayerIsTrueInReposThatAreNotOurs(t *testing.T) {
	next := func(app, src string) map[string]string {
		return map[string]string{"pnpm-lock.yaml": "", app + "package.json": `{"scripts": {"lint": "eslint"}, "dependencies": {"next": "16"}}`,
			app + "tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./` + src + `*"]}}}`, app + src + "app/layout.tsx": ""}
	}
	names := projecttest.Env(t, ".").Catalog.Names()
	for about, c := range map[string]struct {
		files map[string]string
		app   string
	}{"Go": {map[string]string{"go.mod": ""}, ""}, "app at the root": {next("", ""), ""}, "workspace": {next("apps/web/", "src/"), "apps/web"}} {
		for _, name := range names {
			t.Run(about+"/"+name, func(t *testing.T) { checkReferences(t, add(t, c.files, name), "pnpm", c.app) })
		}
		t.Run(about+"/all", func(t *testing.T) { checkReferences(t, add(t, c.files, withoutRivals(t)...), "pnpm", c.app) })
	}
}

func TestTheLayerIsTrueInAProjectOfAnotherStack(t *testing.T) {
	names := slices.DeleteFunc(withoutRivals(t), func(name string) bool { return name == "nextjs" })
	p, err := project.Open(t.Context(), projecttest.Env(t, projecttest.Create(t, "go-service", resolve.Recipe{})))
	testrepo.Must(t, err)
	defer p.Close()
	d, err := p.Add(t.Context(), resolve.Addition{Refs: names}, project.Choices{})
	testrepo.Must(t, err)
	projecttest.Apply(t, p, d)
	checkReferences(t, p.Root, "", "")
	for _, r := range d.Plan.Records {
		if r.App && !slices.Contains([]string{"go", "github-actions", "docker"}, r.Name) {
			t.Errorf("%s has brought its app code", r.Name)
		}
	}
}

// contextBudget is the most characters that a preset may put into every session.
const contextBudget = 12000

func TestEachPresetIsTrueAndFitsTheContextBudget(t *testing.T) {
	for i, preset := range projecttest.Env(t, ".").Catalog.PresetNames() {
		t.Run(preset, func(t *testing.T) {
			manager := host.OfferedManagers()[i%3]
			dir := projecttest.Create(t, preset, resolve.Recipe{Manager: host.Manager(manager)})
			checkReferences(t, dir, manager, "")
			checkScopes(t, dir)
			if n := doctor.Check(os.DirFS(dir), doctor.Facts{}).Context.Characters; n >= contextBudget {
				t.Errorf("%d characters are always in context; the budget is %d", n, contextBudget)
			}
		})
	}
}

func TestIndieSaaSHasItsSevenAgents(t *testing.T) {
	var agents []string
	for _, agent := range doctor.Check(os.DirFS(projecttest.Create(t, "indie-saas", resolve.Recipe{Manager: "pnpm"})), doctor.Facts{}).Agents {
		agents = append(agents, agent.Name)
	}
	want := []string{"db-inspector", "designer", "documentarian", "pr-reviewer", "product-analyst", "security-auditor", "system-manager"}
	if slices.Sort(agents); !slices.Equal(agents, want) {
		t.Errorf("agents: %v", agents)
	}
}
