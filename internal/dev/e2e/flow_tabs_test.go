//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// tabsFlow has two people use one browser, with tabs that are left open in between.
func tabsFlow(v visit) {
	v.goTo("/")
	v.click(`header a[href="/sign-in"]`)
	v.submit(nil) // waits for React; the empty form is not sent
	if asked := v.evaluate(`performance.getEntriesByType("resource").map((r) => r.name).join(" ")`); strings.Contains(asked, "get-session") {
		v.t.Error("a visitor's page view asked for the session")
	}

	grace := v.signUp("Grace")
	v.signOut()
	ada := v.signUp("Ada")
	refuseStaleRequests(v, ada, grace)
	clearOtherTabs(v, ada)
}

// refuseStaleRequests sends each kind of request from a tab that shows Ada while Grace is signed in.
func refuseStaleRequests(v visit, ada, grace string) {
	type request struct {
		battery, path, change string
		send                  func()
	}
	for _, r := range []request{
		{"better-auth", "/settings", "Renamed", func() { v.submit(map[string]string{"name": "Renamed"}) }},
		{"teams", "/teams", "Misplaced", func() { v.submit(map[string]string{"name": "Misplaced"}) }},
		{"storage", "/files", "misplaced.txt", func() {
			file := filepath.Join(testrepo.Dir(v.t, map[string]string{"misplaced.txt": "text"}), "misplaced.txt")
			v.do("choosing a file", chromedp.SetUploadFiles(chromedp.CSS(`input[type="file"]`), []string{file}))
			v.submit(nil)
		}},
		{"better-auth", "/settings", ada, func() { v.evaluate(`void fetch("/dashboard"); ""`) }},
		{"better-auth", "/settings", ada, func() { v.click(`nav[aria-label="App"] a[href="/dashboard"]`) }},
	} {
		if !v.app.has(r.battery) {
			continue
		}
		v.goTo(r.path)
		v.settle()
		v.signInUnnoticed(grace)
		v.reloadsAfter(r.send)
		v.settle()
		if source := v.answers(r.path, http.StatusOK); !strings.Contains(source, grace) || strings.Contains(source, r.change) {
			v.t.Errorf("after a request from a stale tab, %s is not Grace's page without %q:\n%s", r.path, r.change, v.page())
		}
		v.signInUnnoticed(ada)
	}
}

// clearOtherTabs signs out in one tab, and looks for the address in another and in the history.
func clearOtherTabs(v visit, address string) {
	v.goTo("/dashboard")
	v.settle()
	v.click(`nav[aria-label="App"] a[href="/settings"]`)
	v.reach("/settings", "Profile")
	other := v.newTab()
	other.goTo("/dashboard")
	other.settle()
	other.reach("/dashboard", address)

	v.toFront()
	v.signOut()
	other.reach("/sign-in", "Sign in")
	v.evaluate(`history.back(); ""`)
	v.reach("/sign-in", "Sign in")
}

// newTab opens another tab of the same browser, which shares its cookies.
func (v visit) newTab() visit {
	tab, closeTab := chromedp.NewContext(v.tab)
	v.t.Cleanup(closeTab)
	v.tab = tab
	v.watch()
	return v
}

func (v visit) toFront() {
	v.t.Helper()
	_, err := chromedp.Call(v.tab, page.BringToFront, cdp.Empty{})
	testrepo.Must(v.t, err)
}

const accountMenu = `button[aria-label="Account menu"]`

// isLive is the condition that React has taken over an element, which it then marks.
func isLive(selector string) string {
	return `Object.keys(document.querySelector('` + selector + `')).some((key) => key.startsWith("__react"))`
}

// settle waits until a signed-in page that has just loaded works, and has checked its session.
func (v visit) settle() {
	v.t.Helper()
	v.waitUntil("the tab has checked its session", isLive(accountMenu)+` && performance.getEntriesByType("resource").some((r) => r.name.endsWith("/get-session"))`)
}

// reloadsAfter does something, and waits for the full page load that it must cause.
func (v visit) reloadsAfter(step func()) {
	v.t.Helper()
	v.evaluate(`window.oldPage = "yes"`)
	step()
	v.waitUntil("the page has loaded again", `!window.oldPage && document.readyState === "complete"`)
}

func (v visit) signOut() {
	v.t.Helper()
	v.waitUntil("the account menu works", isLive(accountMenu))
	v.click(accountMenu)
	const lastItem = `document.querySelector('[role="menuitem"]:last-child')`
	v.waitUntil("the account menu is open", lastItem)
	v.reloadsAfter(func() { v.evaluate(lastItem + `.click(); ""`) })
}

// signInUnnoticed changes the browser's session as another tab would while this one is
// frozen. A new frame's requests pass by the code that watches the tab's own.
func (v visit) signInUnnoticed(address string) {
	v.t.Helper()
	v.comeFrom(newClientAddress())
	status := v.evaluate(fmt.Sprintf(`{
		const frame = document.body.appendChild(document.createElement("iframe"));
		const request = new frame.contentWindow.XMLHttpRequest();
		request.open("POST", location.origin + "/api/auth/sign-in/email", false);
		request.setRequestHeader("content-type", "application/json");
		request.send(JSON.stringify({email: %q, password: %q}));
		String(request.status);
	}`, address, password))
	if status != "200" {
		v.t.Fatalf("signing in as %s answered %s", address, status)
	}
}
