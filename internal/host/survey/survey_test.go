package survey_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog"
	"loadout/internal/dev/testrepo"
	"loadout/internal/host"
	"loadout/internal/host/survey"
	"loadout/internal/text"
	"loadout/presets"
	"loadout/templates"

	"github.com/rogpeppe/go-internal/txtar"
)

func builtIn(t *testing.T) *catalog.Catalog {
	cat, err := catalog.New(templates.FS(), presets.FS(), ".")
	testrepo.Must(t, err)
	return cat
}

func surveyOf(t *testing.T, cat *catalog.Catalog, files map[string]string) *survey.Survey {
	dir := testrepo.Dir(t, files)
	repo, err := host.ReadForInit(t.Context(), dir, host.Dirs{Current: dir}, cat)
	testrepo.Must(t, err)
	s, err := repo.Survey()
	testrepo.Must(t, err)
	return s
}

// describe writes a survey as the files in testdata have it.
func describe(s *survey.Survey) string {
	lines := []string{"found: " + strings.Join(slices.Concat(s.Languages, s.PackageManagers, s.Technologies), " ")}
	for _, c := range s.Commands(nil) {
		line := c.Role + ": " + c.Line()
		if c.ReadOnly {
			line += " (read-only)"
		} else if c.HasTrap() {
			line += " (trap)"
		}
		if c.Instead != nil {
			line += " → " + strings.Join(c.Instead, ", ")
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, s.Unread...), "\n") + "\n"
}

// Each file in testdata is a small repo. Its comment says what it shows, and after a blank line, what must be found.
func TestRepos(t *testing.T) {
	cat := builtIn(t)
	entries, err := os.ReadDir("testdata")
	testrepo.Must(t, err)
	for _, entry := range entries {
		archive, err := txtar.ParseFile("testdata/" + entry.Name())
		testrepo.Must(t, err)
		_, want, _ := strings.Cut(string(archive.Comment), "\n\n")
		for saved, style := range map[string]text.Style{"plain": {EOL: "\n"}, "windows": {EOL: "\r\n", BOM: text.BOM}} {
			t.Run(entry.Name()+"/"+saved, func(t *testing.T) {
				files := map[string]string{}
				for _, file := range archive.Files {
					files[file.Name] = string(style.Apply(file.Data))
				}
				if got := describe(surveyOf(t, cat, files)); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

func TestBuiltInExpressionsCompile(t *testing.T) {
	all, err := builtIn(t).All()
	testrepo.Must(t, err)
	for _, b := range all {
		testrepo.Must(t, b.CheckExpressions())
	}
}

func TestABatteryLearnsItsFoldersAndItsSDK(t *testing.T) {
	s := surveyOf(t, builtIn(t), map[string]string{
		"api/requirements.txt":    "Some_SDK[extra]>=2\n",
		"web/tool.config.ts":      "testDir: './tests'\n",
		"odd`$(x)/tool.config.ts": "testDir: 'tests'\n",
		"up/tool.config.ts":       "testDir: '../../outside'\n",
	})
	found := s.Find(&catalog.Battery{Manifest: catalog.Manifest{Detect: catalog.Detect{
		Packages: map[string][]string{"python": {"some-sdk"}}, Files: []string{"tool.config.*"},
		Facts: map[string]catalog.Signs{"tests": {Text: map[string]string{"tool.config.*": `testDir: '(.*)'`}}, "none": {}},
	}}})
	got := fmt.Sprint(found.Dirs, found.Through, found.Packages, found.Facts)
	if want := "[api/ up/ web/] [python] [some-sdk] map[none:[] tests:[web/tests]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatInstructionsSayIsNotRepeated(t *testing.T) {
	commands := []survey.Command{
		{Role: "test", Run: "pnpm run test", Dir: "."}, {Role: "build", Run: "pnpm run build", Dir: "."},
		{Role: "lint", Run: "pnpm run lint", Dir: ".", Writes: true}, {Role: "typecheck", Run: "make types", Dir: "."},
		{Role: "dev", Run: "make run", Dir: "."},
	}
	var roles []string
	instructions := "Use `pnpm test`, `pnpm build:docs` and `pnpm lint`.\nAlways run make types before a push.\n```sh\n$ make run # port 80\n```\n"
	for _, c := range survey.Unmentioned(commands, instructions) {
		roles = append(roles, c.Role)
	}
	if want := []string{"build", "lint"}; !slices.Equal(roles, want) {
		t.Errorf("got %v, want %v", roles, want)
	}
}

func TestGone(t *testing.T) {
	s := surveyOf(t, builtIn(t), map[string]string{
		"package.json":     `{"scripts": {"dev": "vite"}, "devDependencies": {"prisma": "6"}}`,
		"web/package.json": `{"scripts": {"e2e": "playwright test"}}`,
		"Makefile":         "test:\n\tpytest\nrun-%:\n\techo $*\n",
		"justfile":         "alias t := try\ntry:\n  echo\n",
		"src/lib/db.ts":    "",
	})
	for code, want := range map[string]string{
		"npm run lint": "script lint", "pnpm test": "script test", "make check": "target check", "just fmt": "recipe fmt",
		"src/lib/old.ts": "path src/lib/old.ts", "scripts/": "path scripts/", "cd api && make test": "folder api",
		"cd web && npm run dev": "script dev", "bash scripts/test.sh": "file scripts/test.sh",
		"npm run dev": "", "npm run e2e": "", "make test": "", "make run-api": "", "just t": "", "pnpm add zod": "", "bun run prisma": "",
		"make -j4": "", "npm run <name>": "", "lib/db.ts": "", "src/**/*.ts": "", "@/lib/x.ts": "", "example.com/a.html": "", "and/or": "",
		"./...": "", "/api/health": "", "bun test": "", ".": "",
	} {
		got := ""
		for _, gone := range s.Gone("Use `" + code + "`.") {
			got += gone.What
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestRequirementsInUTF16AreRead(t *testing.T) {
	saved := "\xff\xfe" + strings.Join(strings.Split("django==5\r\n", ""), "\x00") + "\x00"
	if s := surveyOf(t, builtIn(t), map[string]string{"requirements.txt": saved}); !slices.Contains(s.Technologies, "django") {
		t.Errorf("found %v", s.Technologies)
	}
}
