//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// An app that someone has worked in grows into Indie SaaS with every way to sign in, and shrinks back.
func TestAddAndRemoveEveryBattery(t *testing.T) {
	slow(t)
	t.Parallel()
	c, parent := readCatalog(t), testrepo.Dir(t, nil)
	extras := without(c.preset(t, "indie-saas"), append(c.preset(t, "minimal"), "payments-base")) // which comes and goes with stripe
	extras = append(extras, "magic-link", "passkeys", "two-factor")
	loadout(t, parent, "create", "acme", "--yes", "--preset=minimal", "--pm=bun")
	a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
	edited, packages := editPages(t, a.dir), testrepo.Read(t, a.dir, "package.json")
	works := func() {
		t.Helper()
		for name, want := range edited {
			if got := testrepo.Read(t, a.dir, name); got != want {
				t.Errorf("the edited %s became:\n%s", name, got)
			}
		}
		a.check(t)
		a.build(t)
	}

	for _, name := range extras {
		loadout(t, a.dir, "add", name, "--yes")
	}
	works()
	keys, tables := testrepo.Read(t, a.dir, ".env.local"), tablesOf(t, a)
	if !strings.Contains(keys, "BETTER_AUTH_SECRET=") || !strings.Contains(tables, "session") {
		t.Fatalf("add did not run setup. The tables:\n%s", tables)
	}

	var data testrepo.Tree
	for _, name := range slices.Backward(extras) {
		if name == "postgres" { // the last moment at which the app can query
			if got := tablesOf(t, a); got != tables {
				t.Errorf("the tables were:\n%s\nand are:\n%s", tables, got)
			}
			data = testrepo.Snapshot(t, filepath.Join(a.dir, ".data"))
		}
		loadout(t, a.dir, "remove", name, "--yes")
	}
	works()
	if !maps.Equal(data, testrepo.Snapshot(t, filepath.Join(a.dir, ".data"))) {
		t.Error("removing the database battery changed the data")
	}
	if got := testrepo.Read(t, a.dir, ".env.local"); got != keys {
		t.Errorf(".env.local was:\n%s\nand is:\n%s", keys, got)
	}
	if got := testrepo.Read(t, a.dir, "package.json"); got != packages {
		t.Errorf("package.json was:\n%s\nand is:\n%s", packages, got)
	}
}

func TestARemovedBatterysTablesHoldUpNoLaterOnes(t *testing.T) {
	slow(t)
	t.Parallel()
	parent := testrepo.Dir(t, nil)
	loadout(t, parent, "create", "acme", "--yes", "--preset=minimal", "--with=postgres,better-auth,stripe", "--pm=bun")
	a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
	loadout(t, a.dir, "remove", "stripe", "--yes")
	loadout(t, a.dir, "add", "teams", "--yes")
	tables := tablesOf(t, a)
	if !strings.Contains(tables, "team_member") || !strings.Contains(tables, "stripe_customer") {
		t.Errorf("want the new tables beside the old:\n%s", tables)
	}
	migrations := testrepo.Snapshot(t, filepath.Join(a.dir, "drizzle"))
	loadout(t, a.dir, "add", "stripe", "--yes")
	if !maps.Equal(migrations, testrepo.Snapshot(t, filepath.Join(a.dir, "drizzle"))) {
		t.Error("tables that were kept got a second migration")
	}
}

// editPages changes every route file, adds a page, and returns what it wrote.
func editPages(t *testing.T, dir string) map[string]string {
	t.Helper()
	edited := map[string]string{
		"src/app/(site)/about/page.tsx": "export default function AboutPage() {\n  return <h1>About us</h1>;\n}\n",
	}
	for name := range strings.Lines(run(t, dir, "git", "ls-files", "src/app/*.tsx")) {
		name = strings.TrimSpace(name)
		edited[name] = "// Ours now.\n" + testrepo.Read(t, dir, name)
	}
	if edited["src/app/layout.tsx"] == "" {
		t.Fatal("the root layout was not among the edited files")
	}
	testrepo.Write(t, dir, edited)
	return edited
}

func tablesOf(t *testing.T, a app) string {
	t.Helper()
	return a.script(t, "db:query", "select tablename from pg_tables where schemaname = 'public' order by 1")
}
