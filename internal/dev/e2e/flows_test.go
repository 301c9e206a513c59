//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// flows returns, by battery, what a person does with it in the browser.
func flows() map[string]func(visit) {
	return map[string]func(visit){
		"admin":          adminFlow,
		"ai":             chatFlow,
		"api-keys":       apiKeysFlow,
		"better-auth":    func(v visit) { accountFlow(v); tabsFlow(v.other()) },
		"content":        contentFlow,
		"example":        exampleFlow,
		"jobs":           jobsFlow,
		"magic-link":     magicLinkFlow,
		"nextjs":         func(v visit) { landingFlow(v); siteFlow(v); themeFlow(v) },
		"passkeys":       passkeysFlow,
		"payments-base":  billingFlow,
		"playwright":     browserTestsFlow,
		"social-sign-in": socialFlow,
		"storage":        storageFlow,
		"supabase":       supabaseFlow,
		"teams":          teamsFlow,
		"two-factor":     twoFactorFlow,
		"upstash":        callerAddressFlow,
	}
}

// visit is one person, with a browser of their own, at a running app.
type visit struct {
	browser
	app    app
	origin string
}

// other returns somebody else at the same app.
func (v visit) other() visit { return visit{newBrowser(v.t), v.app, v.origin} }

func (v visit) goTo(path string) {
	v.t.Helper()
	v.open(v.origin + path)
}

// has reports whether the app has a battery.
func (a app) has(battery string) bool {
	_, err := os.Stat(filepath.Join(a.dir, ".loadout", "batteries", battery+".json"))
	return err == nil
}

// signUp makes a new account, stays signed in on the dashboard, and returns the address.
func (v visit) signUp(name string) string {
	v.t.Helper()
	address := newEmailAddress(name)
	// Sign-ups are limited by client address, and behind a proxy each person has their own.
	v.comeFrom(newClientAddress())
	v.goTo("/sign-up")
	v.signUpAs(name, address)
	v.reach("/dashboard", "Welcome, "+name+".")
	return address
}

// outboxLink is the emailed link, as "check your email" offers it with the local outbox.
const outboxLink = `main a[href*="/verify-email#token="]`

// signUpAs fills in the sign-up form that is showing. Where the app has a
// mailer, it also opens the link that confirms the address.
func (b browser) signUpAs(name, address string) {
	b.t.Helper()
	b.submit(map[string]string{"name": name, "email": address, "password": password})
	var path string
	if !eventually(func() bool {
		path, _, _ = strings.Cut(b.page(), "\n")
		return strings.HasPrefix(path, "/") && path != "/sign-up"
	}) {
		b.t.Fatalf("the sign-up led nowhere. The tab shows %s", b.page())
	}
	if path == "/check-email" {
		b.click(outboxLink)
	}
}

// walk serves a built app, and runs the flow of each battery that it has.
func walk(t *testing.T, a app) {
	port := freePort(t)
	origin := fmt.Sprint("http://localhost:", port)
	a = a.with("APP_URL="+origin, "TRUSTED_PROXIES=1") // so that comeFrom counts
	a.serve(t, port)
	all := flows()
	for _, battery := range slices.Sorted(maps.Keys(all)) {
		if a.has(battery) {
			t.Run(battery, func(t *testing.T) { all[battery](visit{newBrowser(t), a, origin}) })
		}
	}
}

// For work on one flow: LOADOUT_APP names an app that is installed with bun, set up and built.
func TestFlows(t *testing.T) {
	dir := os.Getenv("LOADOUT_APP")
	if dir == "" {
		t.Skip("LOADOUT_APP is not set; TestPresets runs the flows")
	}
	walk(t, app{dir: dir, manager: "bun"})
}

func landingFlow(v visit) {
	v.goTo("/")
	v.click("main h1")
	v.goTo("/no-such-page")
	v.reach("/no-such-page", "404")
}
