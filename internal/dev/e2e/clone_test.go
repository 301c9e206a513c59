//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"loadout/internal/dev/testrepo"
)

// slow marks what only "make e2e-all" runs.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip(`"make e2e-all" runs this`)
	}
}

// A teammate without Loadout clones what create committed, and runs it.
func TestFreshClone(t *testing.T) {
	// CI has time for one large app, and b2b-saas has all of indie-saas but its design. It takes as long
	// as all the other quick tests together, so it starts at once instead of waiting for a turn among them.
	var longest sync.WaitGroup
	longest.Go(func() { t.Run("bun", func(t *testing.T) { useFreshClone(t, "bun", "b2b-saas") }) })
	t.Parallel()
	longest.Wait()
}

func TestFreshCloneWithOtherManagers(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, manager := range []string{"npm", "pnpm"} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			useFreshClone(t, manager, "indie-saas")
		})
	}
}

func useFreshClone(t *testing.T, manager, preset string) {
	parent := testrepo.Dir(t, nil)
	// No preset has these two, and their flows need a build.
	loadout(t, parent, "create", "origin", "--yes", "--preset="+preset, "--pm="+manager, "--with=magic-link,passkeys")
	run(t, parent, "git", "clone", "--quiet", "origin", "clone")
	testrepo.Must(t, os.RemoveAll(filepath.Join(parent, "origin")))

	a := app{dir: filepath.Join(parent, "clone"), manager: manager}
	a.install(t)
	a.script(t, "setup")
	a.check(t)
	a.build(t)

	t.Run("required keys", func(t *testing.T) { requiredKeysAreExact(t, a, preset) })
	t.Run("embedded database", func(t *testing.T) { signUpAndReturn(t, a) })
	t.Run("flows", func(t *testing.T) { walk(t, a) })
	t.Run("PostgreSQL", func(t *testing.T) {
		url := startPostgres(t)
		a.testOnPostgres(t, url)

		a := a.with("DATABASE_URL=" + url)
		a.script(t, "db:migrate")
		signUpAndReturn(t, a)
		if got := psql(t, url, `select email from "user"`); got != email {
			t.Errorf("the server's users are %q, want %s", got, email)
		}
	})
	t.Run("hooks", func(t *testing.T) { hooksInWorkingClone(t, a.dir) })

	if changes := run(t, a.dir, "git", "status", "--porcelain"); changes != "" {
		t.Errorf("the clone is no longer clean:\n%s", changes)
	}
}

const email, password = "ada@example.com", "a long dummy password"

func signUpAndReturn(t *testing.T, a app) {
	port := freePort(t)
	origin, stop := fmt.Sprint("http://localhost:", port), a.serve(t, port)
	b := newBrowser(t)

	b.open(origin + "/dashboard")
	b.reach("/sign-in", "Sign in")

	b.open(origin)
	b.click(`main a[href="/sign-up"]`)
	b.reach("/sign-up", "Create account")
	b.signUpAs("Ada", email)
	b.reach("/dashboard", "Welcome, Ada.")

	b.open("about:blank")
	stop()
	a.serve(t, port)
	b.open(origin + "/dashboard")
	b.reach("/dashboard", "Welcome, Ada.")

	// A cookie alone could carry a session over the restart. A new sign-in needs the stored rows.
	b = newBrowser(t)
	b.open(origin + "/sign-in")
	b.submit(map[string]string{"email": email, "password": password})
	b.reach("/dashboard", "Welcome, Ada.")
}

// Once the packages are there, one hook formats and the other has nothing to say.
func hooksInWorkingClone(t *testing.T, repo string) {
	note := filepath.Join(repo, "src", "note.ts")
	got := session{Dir: repo, Allow: []string{"Write"}, Calls: []call{write(note, "export const  note='a'")}}.run(t)
	got.want(t, ran)
	if text, want := testrepo.Read(t, "", note), "export const note = \"a\";\n"; text != want {
		t.Errorf("the written file is %q, want %q", text, want)
	}
	testrepo.Must(t, os.Remove(note))
	if strings.Contains(got.Opening, "This clone is not set up") {
		t.Error("the model was told to set up a clone that is set up")
	}
}
