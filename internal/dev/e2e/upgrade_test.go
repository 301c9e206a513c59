//go:build e2e

package e2e

import (
	"archive/zip"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

const (
	plansFile  = "src/lib/billing/plans.ts"
	signInPage = "src/app/(auth)/sign-in/page.tsx"
)

// A B2B project of an earlier release, with its own prices and real customers
// on PostgreSQL, is updated. No row is lost, and everyone still gets in.
func TestUpdateAProjectInUse(t *testing.T) {
	slow(t)
	t.Parallel()
	database, port := startPostgres(t), freePort(t)
	origin := fmt.Sprint("http://localhost:", port)
	a := releasedProject(t).with("DATABASE_URL="+database, "APP_URL="+origin, "TRUSTED_PROXIES=1")
	edited := map[string]string{
		plansFile:  replaced(t, replaced(t, testrepo.Read(t, a.dir, plansFile), `name: "Pro"`, `name: "Studio"`), "1200", "1900"),
		signInPage: replaced(t, testrepo.Read(t, a.dir, signInPage), "Welcome back.", "Good to see you."),
	}
	commitFiles(t, a.dir, edited)
	a.script(t, "db:migrate")
	a.build(t)
	stop := a.serve(t, port)
	c := signUpCustomers(visit{newBrowser(t), a, origin}, database)
	for _, person := range []customer{c.owner, c.subscriber, c.invitee} {
		person.open("about:blank")
	}
	stop()
	queries := queriesForEveryRow(t, database)
	rows := psql(t, database, queries)

	loadout(t, a.dir, "update", "--yes")
	wantFiles(t, a.dir, edited)
	a.script(t, "db:migrate")
	if got := psql(t, database, queries); got != rows {
		t.Fatalf("the rows were:\n%s\nand are:\n%s", rows, got)
	}
	a.script(t, "typecheck")
	a.script(t, "lint")
	a.testOnPostgres(t, database)
	a.build(t)
	a.serve(t, port)
	c.keepTheirSessions()
	c.signInAgain()
	c.useTheOpenInvitation()
}

// An update leaves edited seeds as they are, so each must still compile against the new code.
func TestUpdateAProjectWithEverySeedEdited(t *testing.T) {
	t.Parallel()
	a := releasedProject(t)
	edited := map[string]string{}
	for _, file := range glob(t, filepath.Join(a.dir, ".loadout", "batteries"), "*.json") {
		var record struct {
			Files map[string]struct{ Seed bool }
		}
		fromJSON(t, testrepo.Read(t, "", file), &record)
		for name, entry := range record.Files {
			if entry.Seed && (strings.HasSuffix(name, ".ts") || strings.HasSuffix(name, ".tsx")) {
				edited[name] = "// Ours now.\n" + testrepo.Read(t, a.dir, name)
			}
		}
	}
	if edited[plansFile] == "" || edited[signInPage] == "" {
		t.Fatal("the plans and the sign-in page were not among the seeds")
	}
	commitFiles(t, a.dir, edited)

	if out := loadout(t, a.dir, "update", "--yes"); !strings.Contains(out, "src/app/(app)/billing/page.tsx") {
		t.Errorf("update did not list the edited billing page:\n%s", out)
	}
	loadout(t, a.dir, "add", "magic-link", "passkeys", "--yes")
	wantFiles(t, a.dir, edited)
	if out := a.script(t, "setup"); strings.Contains(out, "No migration was written") {
		t.Errorf("the new schema needs a migration by hand:\n%s", out)
	}
	a.script(t, "typecheck")
}

// releasedProject unpacks the B2B project that an earlier release made, installs it, sets it up and commits it.
func releasedProject(t *testing.T) app {
	t.Helper()
	archive, err := zip.OpenReader(filepath.Join(machine.root, "cmd", "loadout", "testdata", "format-1-b2b-saas.zip"))
	testrepo.Must(t, err)
	a := app{dir: testrepo.Dir(t, nil), manager: "bun"}
	testrepo.Must(t, os.CopyFS(a.dir, archive))
	testrepo.Must(t, archive.Close())
	run(t, a.dir, "git", "init", "--quiet")
	a.install(t)
	a.script(t, "setup")
	commitFiles(t, a.dir, nil)
	return a
}

func commitFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	testrepo.Write(t, dir, files)
	run(t, dir, "git", "add", "--all")
	run(t, dir, "git", "commit", "--quiet", "--message=Our work")
}

func wantFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, want := range files {
		if got := testrepo.Read(t, dir, name); got != want {
			t.Errorf("the edited %s became:\n%s", name, got)
		}
	}
}

func replaced(t *testing.T, text, old, with string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("%q is not in:\n%s", old, text)
	}
	return strings.Replace(text, old, with, 1)
}

// queriesForEveryRow returns SQL that prints every row of every table, with the
// columns that the tables have now. It leaves out the list of applied migrations.
func queriesForEveryRow(t *testing.T, database string) string {
	t.Helper()
	return psql(t, database, `select string_agg(query, ' union all ') || ' order by 1' from (
		select format('select %L || row(%s)::text from %I.%I', table_name, string_agg(quote_ident(column_name), ', '), table_schema, table_name) as query
		from information_schema.columns where table_schema in ('public', 'pgboss') group by table_schema, table_name) as tables`)
}

type customer struct {
	visit
	name, address string
}

// customers are a team's owner, a member who also pays, and someone who has been invited.
type customers struct {
	owner, subscriber, invitee customer
	team, invitation, apiKey   string
}

// signUpCustomers uses the pages of the earlier release, which verified no address.
func signUpCustomers(v visit, database string) customers {
	signUp := func(v visit, name string) customer { return customer{v, name, v.signUp(name)} }
	c := customers{owner: signUp(v, "Ada"), subscriber: signUp(v.other(), "Grace"), invitee: signUp(v.other(), "Alan")}
	owner := c.owner
	owner.goTo("/teams")
	owner.submit(map[string]string{"name": "Engines"})
	owner.click(`nav[aria-label="Team"] a[aria-current]`)
	c.team = owner.evaluate(`location.pathname`)
	owner.submit(map[string]string{"body": teamNote})
	owner.reach(c.team, teamNote)
	invite := func(guest customer) string {
		owner.goTo(c.team + "/members")
		owner.submit(map[string]string{"email": guest.address})
		return owner.shownOnce()
	}
	c.subscriber.open(invite(c.subscriber))
	c.subscriber.reach("/invite", "You join as")
	c.subscriber.submit(nil)
	c.subscriber.reach(c.team, teamNote)
	c.invitation = invite(c.invitee)
	c.apiKey = owner.createKey()

	// These are the rows that Stripe's webhook would have written.
	psql(v.t, database, fmt.Sprintf(`insert into stripe_customer select 'cus_1', id from "user" where email = '%s';
		insert into subscription values ('sub_1', 'cus_1', 'active', 'pro_monthly', now() + '9 days', null, now())`, c.subscriber.address))
	c.subscriber.goTo("/dashboard")
	c.subscriber.reach("/dashboard", "Studio")
	return c
}

func (c customers) keepTheirSessions() {
	for _, member := range []customer{c.owner, c.subscriber} {
		member.goTo(c.team)
		member.reach(c.team, teamNote)
	}
	c.subscriber.goTo("/dashboard")
	c.subscriber.reach("/dashboard", "Studio")
	c.invitee.goTo("/dashboard")
	c.invitee.reach("/dashboard", "You have no subscription.")
	c.invitee.goTo("/pricing")
	c.invitee.reach("/pricing", "$19")
	c.owner.callAPI(c.apiKey, http.StatusOK)
	// A member's own subscription stays theirs, and plans without limits limit nobody anew.
	c.owner.goTo(c.team + "/billing")
	c.owner.reach(c.team+"/billing", "Team plan: Free")
	for range 3 {
		c.owner.createKey()
	}
}

// signInAgain uses new browsers. The first sign-in sends a link, and the old password works afterwards too.
func (c customers) signInAgain() {
	for _, member := range []customer{c.owner, c.subscriber} {
		for _, needsLink := range []bool{true, false} {
			v := member.other()
			v.comeFrom(newClientAddress())
			v.goTo("/sign-in")
			v.reach("/sign-in", "Good to see you.")
			v.submit(map[string]string{"email": member.address, "password": password})
			if needsLink {
				v.reach("/check-email", member.address)
				v.open(v.mailedLinks(member.address, "/verify-email", 1)[0])
			}
			v.reach("/dashboard", "Welcome, "+member.name+".")
			v.goTo(c.team)
			v.reach(c.team, teamNote)
		}
	}
}

// useTheOpenInvitation has its addressee, still in their old session, confirm the address and join.
func (c customers) useTheOpenInvitation() {
	v := c.invitee
	v.open(c.invitation)
	v.click(`main a[href^="/settings/email"]`)
	v.reach("/settings/email", v.address)
	v.submit(nil)
	v.open(v.mailedLinks(v.address, "/verify-email", 1)[0])
	v.reach("/invite", "You join as "+v.address)
	v.submit(nil)
	v.reach(c.team, teamNote)
}
