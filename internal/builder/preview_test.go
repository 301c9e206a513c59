package builder

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project"
	"loadout/internal/project/projecttest"
	"loadout/internal/render"
)

func TestThePreviewSaysWhatDoctorWould(t *testing.T) {
	t.Parallel()
	p := launch(t).shows(t, "name=shop&pm=npm&file=.claude/hooks/guard.sh")
	root := projecttest.Create(t, "indie-saas", resolve.Recipe{Manager: "npm"})
	opened, err := project.OpenForDoctor(t.Context(), projecttest.Env(t, root), false)
	testrepo.Must(t, err)
	report := opened.Doctor(t.Context())
	if !slices.Equal(p.Context.Files, report.Context.Files) || len(p.Agents) != len(report.Agents) {
		t.Fatalf("got %+v and %+v", p.Context, p.Agents)
	}
	for i, a := range report.Agents {
		if got := p.Agents[i]; got.Name != a.Name || got.Reach != a.Reach() || got.About == "" {
			t.Errorf("got %+v for %+v", got, a)
		}
	}
	if p.Open.Text != testrepo.Read(t, root, p.Open.Path) || !p.Open.Executable || !slices.Equal(p.Open.Batteries, []string{"guard"}) {
		t.Errorf("got %+v", p.Open)
	}
	if !slices.ContainsFunc(p.Servers, func(s mcpServer) bool {
		return s.Name == "neon" && s.ReadOnly && strings.HasPrefix(s.Address, "https://") && slices.Contains(s.Agents, "db-inspector")
	}) {
		t.Errorf("got %+v", p.Servers)
	}
	for _, want := range []render.Key{{Name: "DATABASE_URL", Required: true}, {Name: "STRIPE_SECRET_KEY", Service: "Stripe"}, {Name: "SENTRY_AUTH_TOKEN"}} {
		if !slices.ContainsFunc(p.Keys, func(k render.Key) bool {
			return k.Name == want.Name && k.Required == want.Required && k.Service == want.Service && k.Note != ""
		}) {
			t.Errorf("no %+v in %+v", want, p.Keys)
		}
	}
}

func TestThePreviewHasTheOtherClientsFiles(t *testing.T) {
	t.Parallel()
	p := launch(t).shows(t, "preset=minimal&with=codex,gemini&file=.agents/skills/review-branch/SKILL.md")
	if p.Open == nil || !slices.Equal(p.Open.Batteries, []string{"codex", "gemini"}) || !strings.Contains(strings.Join(p.Notices, "\n"), "/hooks") {
		t.Errorf("got %+v and %q", p.Open, p.Notices)
	}
}

func TestOutsidePartsAreShownBeforeTheZip(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits")
	p := b.shows(t, "with=deploy")
	if len(p.Trust) != 1 || p.Trust[0].Text != "#!/bin/sh\necho example.com\n" || !strings.Contains(p.Command, " --trust") || p.RunIn != b.env.Dir {
		t.Errorf("got %+v, %q and %q", p.Trust, p.Command, p.RunIn)
	}
	for query, status := range map[string]int{"with=deploy": http.StatusBadRequest, "with=deploy&trust=yes": http.StatusOK, "with=notes": http.StatusOK} {
		if got := b.fetch("/api/zip?" + query).Code; got != status {
			t.Errorf("%s: status %d", query, got)
		}
	}
	if command := b.shows(t, "with=notes").Command; strings.Contains(command, "--trust") {
		t.Errorf("plain Markdown needs no trust: %s", command)
	}
}

func TestSourcesAreReadAtLaunchOnly(t *testing.T) {
	t.Parallel()
	b := launch(t, "./kits", "./kits/deploy")
	testrepo.Write(t, b.env.Dir, map[string]string{
		"kits/deploy/battery.yaml": "{format: 1, name: deploy, version: 1.0.0, summary: Deploys, requires: [../../unnamed]}"})
	testrepo.Must(t, os.Remove(filepath.Join(b.env.Dir, "common/base/layer/docs/base.md")))
	p := b.shows(t, "preset=house&file=docs/base.md")
	if _, offered := p.Switches["deploy~2"]; offered || p.Open == nil || slices.ContainsFunc(p.Files, func(f file) bool { return f.Path == "docs/unnamed.md" }) {
		t.Errorf("got %+v", p)
	}
	if _, err := b.env.Catalog.Battery("./unnamed"); err == nil {
		t.Error("the catalog still reads folders")
	}
}

func TestTheMenuHasTheAppsPartsBeforeOtherLanguages(t *testing.T) {
	batteries := launch(t).menu.Batteries
	position := func(name string) int {
		return slices.IndexFunc(batteries, func(b menuBattery) bool { return b.Name == name })
	}
	if position("stripe") > position("rust") {
		t.Errorf("stripe is at %d and rust at %d", position("stripe"), position("rust"))
	}
}

func TestABadSourceStopsTheLaunch(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"empty/": "", "a,b/battery.yaml": kits()["unnamed/battery.yaml"],
		"broken.yaml": "{format: 1, name: broken, summary: Broken, extends: indie-saas, without: [postgres]}"})
	for source, want := range map[string]string{"./absent": "absent", "./empty": "holds no battery", "./a,b": "comma", "broken.yaml": "cannot drop postgres"} {
		if _, err := New(projecttest.Env(t, dir), []string{source}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestALongOrBinaryFileIsNotSentWhole(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"battery.yaml": kits()["unnamed/battery.yaml"],
		"layer/long.txt": strings.Repeat("long\n", maxShown), "layer/data.bin": "\x00\x01"})
	b, err := New(projecttest.Env(t, dir), []string{"."})
	testrepo.Must(t, err)
	long, binary := b.shows(t, "with=unnamed&file=long.txt").Open, b.shows(t, "with=unnamed&file=data.bin").Open
	if !long.Cut || len(long.Text) != maxShown || !binary.Binary || binary.Text != "" {
		t.Errorf("got %d bytes, and %+v", len(long.Text), binary)
	}
}
