package project_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project"
	"loadout/internal/project/projecttest"
)

func planService(t *testing.T, r resolve.Recipe) (*project.Project, *project.Draft, error) {
	env := projecttest.Env(t, testrepo.Dir(t, nil))
	var err error
	r.Preset, err = env.Catalog.Preset("go-service")
	testrepo.Must(t, err)
	p, err := project.New(t.Context(), env, "shop")
	testrepo.Must(t, err)
	d, err := p.Create(t.Context(), r, project.Choices{})
	return p, d, err
}

func TestAStackWithItsOwnInstallHasNoManager(t *testing.T) {
	r := resolve.Recipe{Title: "shop", Manager: "bun"}
	p, d, err := planService(t, r)
	testrepo.Must(t, err)
	if steps := d.Steps; d.Rendered.Facts.PM != "" || len(steps) != 1 || steps[0].Command != "go mod download" {
		t.Errorf("the manager is %q, and the steps are %v", d.Rendered.Facts.PM, steps)
	}
	projecttest.Apply(t, p, d)
	testrepo.Must(t, p.Close())
	service := repo{t, p.Root}
	if update := service.update(); !update.Plan.Empty() {
		t.Errorf("an update changes %v", update.Plan.Changes)
	}
	otherStack := regexp.MustCompile(`(?i)\b(npm|npx|bun|typescript|react|next\.js|vitest)\b|server/client`)
	for _, change := range d.Plan.Changes {
		// The guard knows the commands of every stack.
		if found := otherStack.FindString(testrepo.Read(t, p.Root, change.Path)); found != "" && !change.IsLock() && !strings.Contains(change.Path, "guard") {
			t.Errorf("%s speaks of %s", change.Path, found)
		}
	}
}

func TestAppCodeForAnotherStackIsLeftOut(t *testing.T) {
	const notice = "neon: its app code is left out, because it builds on nextjs, and this project's stack is go."
	if _, d, err := planService(t, resolve.Recipe{Title: "shop", With: []string{"neon"}}); err != nil || !slices.Contains(d.Notices, notice) {
		t.Errorf("create: %v, %+v", err, d)
	}
	service := created(t, "go-service", nil)
	before := service.snapshot()
	d := service.add("posthog", "neon")
	if !slices.Contains(d.Notices, notice) {
		t.Errorf("add: %q", d.Notices)
	}
	if _, err := os.Stat(service.dir + "/package.json"); err == nil {
		t.Error("the add has brought a package.json")
	}
	service.remove("posthog", "neon")
	testrepo.Same(t, before, service.dir, "after adding and removing")
}

func TestARepoInTwoLanguagesTakesBothStacksLayers(t *testing.T) {
	files := nextApp("web/", "")
	files["go.mod"] = "module example.com/theirs\n"
	r := existing(t, files)
	r.add("go")
	r.add("nextjs")
	if text := testrepo.Read(t, r.dir, "CLAUDE.md"); !strings.Contains(text, "## Go") || !strings.Contains(text, "## Next.js") || strings.Contains(text, "cmd/server") {
		t.Errorf("CLAUDE.md:\n%s", text)
	}
}
