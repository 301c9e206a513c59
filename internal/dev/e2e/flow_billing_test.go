//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loadout/internal/dev/testrepo"
)

func billingFlow(v visit) {
	billingAtTheStandIn(v, "Pro")
	if v.app.has("teams") {
		teamBillingFlow(v.other())
	}
	// One app that has both is enough: the pages are the same with either provider.
	if v.app.has("stripe") && v.app.has("admin") {
		s := startShop(v)
		address := s.buyFromPricing()
		s.manageBilling()
		s.recoverFromEachState()
		s.cancelWhileSuspended(address)
	}
}

// With no keys, a visitor goes through a yearly trial of the plan named pro, a change of plan and a cancellation.
func billingAtTheStandIn(v visit, pro string) {
	notice := "To use Stripe, set STRIPE_SECRET_KEY"
	if v.app.has("polar") {
		notice = "To use Polar, set POLAR_ACCESS_TOKEN"
	}
	v.comeFrom(newClientAddress())
	v.goTo("/pricing")
	v.reach("/pricing", notice)
	v.reach("/pricing", "14-day free trial")
	// Pressed until it works, since React may not have taken over yet.
	eventually(func() bool { v.press("Monthly"); v.press("Yearly"); return strings.Contains(v.page(), "$120") })
	v.reach("/pricing", "Saves $24 a year.")
	v.look("pricing")
	v.press("Choose " + pro)
	v.reach("/sign-up", "Create")
	address := newEmailAddress("Grace")
	v.signUpAs("Grace", address)
	v.reach("/billing", "$120 per year, after a 14-day free trial.")
	v.look("chosen-plan")
	v.press("Continue to checkout")
	v.shows("Start the trial")
	v.look("test-checkout")
	v.press("Start the trial")
	v.reach("/billing", "The trial ends on")
	v.look("billing")

	v.press("Manage billing")
	v.press("Switch to Business monthly")
	v.shows("Subscription: Business")
	v.press("Cancel at the end of the period")
	v.shows("Ends on")
	v.look("test-portal")
	v.press("Skip to the end of the period")
	v.shows("There is no subscription.")
	v.press("Back to billing")
	v.reach("/billing", "Your plan: Free")
	if strings.Contains(v.page(), "free trial") {
		v.t.Errorf("a second trial is offered: %s", v.page())
	}
	if v.app.has("storage") && v.app.has("ai") {
		meetTheLimitsOfUploadsAndChat(v, address, "Upgrade to "+pro)
	}
	if v.app.has("api-keys") {
		upgradeAtTheLimit(v)
	}
}

func (v visit) shows(text string) {
	v.t.Helper()
	v.waitUntil("the page shows "+text, fmt.Sprintf(`document.body.innerText.includes(%q)`, text))
}

func meetTheLimitsOfUploadsAndChat(v visit, address, offer string) {
	folder := v.t.TempDir()
	var files []string
	for n := range 11 {
		name := fmt.Sprint(n, ".txt")
		testrepo.Write(v.t, folder, map[string]string{name: "Text"})
		files = append(files, filepath.Join(folder, name))
	}
	v.goTo("/files")
	v.uploadFiles(files...)
	for _, text := range []string{"10.txt: The Free plan includes 10 files.", "10 of 10", offer} {
		v.reach("/files", text)
	}
	v.look("files-limit")

	// Sending them would take two minutes, at ten a minute.
	v.app.evaluate(v.t, `import { closeDb, getDb } from "@/lib/db";
await getDb().$client.query("insert into chat_usage select id, date_trunc('day', now(), 'UTC') + '24 hours', 20 from \"user\" where email = $1", [`+toJSON(v.t, address)+`]);
await closeDb();`)
	v.goTo("/chat")
	v.typeInChat("One too many\r")
	v.reach("/chat", "The Free plan includes 20 chat messages a day.")
	v.look("chat-limit")
	v.press(offer)
	v.reach("/billing", "You chose")
}

func upgradeAtTheLimit(v visit) {
	for range 3 {
		v.createKey()
	}
	v.submit(map[string]string{"name": "One too many"})
	v.reach("/api-keys", "The Free plan includes 3 API keys.")
	v.look("limit")
	v.press("Upgrade to Pro")
	v.press("Continue to checkout")
	v.press("Pretend to pay")
	v.reach("/billing", "You are now on Pro.")
	v.createKey()
}

// teamBillingFlow has a full team subscribe per seat, gain a member, change hands and go.
func teamBillingFlow(owner visit) {
	heir := owner.other()
	address := heir.signUp("Grace")
	owner.signUp("Ada")
	owner.goTo("/teams")
	owner.submit(map[string]string{"name": "Engines"})
	owner.click(`nav[aria-label="Team"] a[aria-current]`)
	team := owner.evaluate(`location.pathname`)
	members, billing := team+"/members", team+"/billing"
	for _, other := range []string{"one@example.com", "two@example.com"} {
		owner.goTo(members)
		owner.submit(map[string]string{"email": other})
		owner.shownOnce()
	}
	owner.submit(map[string]string{"email": address})
	owner.reach(members, "The Free plan includes 3 team members.")
	owner.press("Upgrade to Pro")
	owner.reach(billing, "Team plan: Free")
	owner.goTo("/pricing")
	owner.press("Choose Business")
	owner.reach("/billing", "Who is it for?")
	owner.look("for-whom")
	owner.press("For Engines")
	owner.press("Pretend to pay")
	owner.reach(billing, "Billed for 1 seat.")

	owner.goTo(members)
	owner.submit(map[string]string{"email": address})
	heir.open(owner.shownOnce())
	heir.reach("/invite", "You join as")
	heir.submit(nil)
	heir.click(`nav[aria-label="Team"] a[href$="/billing"]`)
	heir.reach(billing, "Only an owner of the team can change it.")
	heir.look("team-billing-member")
	heir.goTo("/dashboard")
	heir.reach("/dashboard", "Through the team “Engines”.")
	owner.reloadsTo(billing, "Billed for 2 seats.")
	owner.look("team-billing")
	handOver(owner, heir, team)
}

// reloadsTo opens a page until it shows what happens after a response.
func (v visit) reloadsTo(path, text string) {
	v.t.Helper()
	if !eventually(func() bool { v.goTo(path); return strings.Contains(v.page(), text) }) {
		v.t.Fatalf("%s never showed %q. The tab shows %s", path, text, v.page())
	}
}

func handOver(owner, heir visit, team string) {
	owner.press("Manage billing")
	owner.shows("Subscription: Business")
	portal := owner.evaluate(`location.pathname`)
	owner.goTo(team + "/members")
	owner.settle()
	owner.click(`main li:nth-child(2) button[aria-label^="Change role"]`)
	owner.confirm("Change role", map[string]string{"role": "Owner"})
	owner.dialogCloses()
	owner.goTo(team + "/settings")
	owner.confirm("Leave team", nil)
	owner.reach("/teams", "You are not in a team yet")
	owner.isNotFound(portal, "Business")
	owner.goTo("/dashboard")
	owner.reach("/dashboard", "You have no subscription.")

	heir.reloadsTo(team+"/billing", "Billed for 1 seat.")
	heir.answers(portal, http.StatusOK)
	heir.goTo(team + "/settings")
	heir.confirm("Delete team", map[string]string{"confirmation": "Engines"})
	heir.reach("/teams", "You are not in a team yet")
	heir.goTo("/dashboard")
	heir.reach("/dashboard", "You have no subscription.")
}

// shop is a visit to a second server of the app, which has keys for a stand-in for Stripe.
type shop struct {
	visit
	stripe string // the origin of the stand-in's pages
}

func startShop(v visit) shop {
	t, port, pagesPort := v.t, freePort(v.t), freePort(v.t)
	origin, pages := fmt.Sprint("http://localhost:", port), fmt.Sprint("127.0.0.1:", pagesPort)
	a := v.app.with("APP_URL="+origin, "STRIPE_SECRET_KEY=sk_test_mock", "STRIPE_WEBHOOK_SECRET="+rand.Text(),
		fmt.Sprint("STRIPE_MOCK_PORT=", freePort(t)))
	standIn := a.with(fmt.Sprint("PAGES_PORT=", pagesPort)).nodeScript(t, "stripe-stand-in.mjs")
	daemon(t, standIn, syscall.SIGKILL, func() bool { return listens(pages) })
	for _, want := range []string{"Created business_yearly.", "business_yearly is there already."} {
		if out := a.script(t, "billing:prices"); !strings.Contains(out, want) {
			t.Errorf("billing:prices did not say %q:\n%s", want, out)
		}
	}
	a.serve(t, port)
	return shop{visit{newBrowser(t), a, origin}, "http://" + pages}
}

// nodeScript prepares a script of testdata that imports the app's server code.
func (a app) nodeScript(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	script, err := filepath.Abs(filepath.Join("testdata", name))
	testrepo.Must(t, err)
	cmd := command(t, a.dir, "node", append([]string{"--conditions=react-server", "--import=tsx", script}, args...)...)
	cmd.Env = environ(a.env...)
	return cmd
}

func listens(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}

// buyFromPricing chooses a plan as a visitor, signs up, pays, and returns the new account's address.
func (s shop) buyFromPricing() string {
	address := strings.ToLower("buyer-"+rand.Text()) + "@example.com"
	s.comeFrom(newClientAddress())
	s.goTo("/pricing")
	s.click(`main a[href*="business"]`)
	s.reach("/sign-up", "Create")
	s.signUpAs("Buyer", address)
	s.reach("/billing", "You chose Business")
	s.pay("Continue to checkout", "business_monthly")
	s.reach("/billing", "You are now on Business.")
	return address
}

// pay presses a button, and pays at the checkout that it leads to.
func (s shop) pay(button, price string) {
	s.t.Helper()
	s.press(button)
	s.shows("Checkout for " + price)
	s.click("#pay")
	s.reach("/billing", "Thank you.")
}

func (s shop) manageBilling() {
	const button = "Manage billing"
	s.whileOffline(func() {
		s.press(button)
		s.reach("/billing", "Check your connection")
		s.reach("/billing", "Your plan: Business")
	})
	s.press(button)
	s.waitUntil("the portal", `document.body.innerText === "Portal"`)
}

// Each state shows one plan, and choosing a plan leads out of it.
func (s shop) recoverFromEachState() {
	for _, state := range []struct{ status, text string }{
		{"unpaid", "We could not collect the payment"},
		{"incomplete", "was not completed"},
		{"paused", "is paused"},
		{"canceled", "You have no subscription."},
	} {
		s.open(s.stripe + "/set/" + state.status)
		s.goTo("/billing?from=checkout")
		s.reach("/billing", state.text)
		page := s.page()
		if !strings.Contains(page, "Your plan: Free") || strings.Contains(page, "not confirmed") || strings.Contains(page, "Thank you") {
			s.t.Errorf("for a subscription that is %s, the tab shows %s", state.status, page)
		}
		s.pay("Choose Pro", "pro_monthly")
	}
	s.open(s.stripe + "/subscriptions")
	s.reach("/subscriptions", "[canceled, canceled, canceled, canceled, active]")
}

func (s shop) cancelWhileSuspended(address string) {
	admin := s.other()
	s.app.script(s.t, "admin:grant", admin.signUp("Ada"))
	admin.goTo("/admin?q=" + address)
	admin.click("tbody a")
	admin.click("main dl")
	details := admin.evaluate(`location.pathname`)
	admin.reach(details, "Plan: Pro")
	admin.confirm("Suspend", map[string]string{"reason": "Sent spam"})
	admin.reach(details, "Not signed in anywhere")

	const cancel = "/cancel-subscription"
	s.goTo(cancel)
	s.reach(cancel, "First show that the account is yours.")
	s.signIn(address, password)
	s.click(fmt.Sprintf(`main a[href=%q]`, cancel))
	s.reach(cancel, "Your Pro subscription renews on")
	s.confirm("Cancel subscription", nil)
	s.reach(cancel, "Your subscription is cancelled")
	if strings.Contains(s.answers("/billing", http.StatusOK), "Manage billing") {
		s.t.Error("a suspended user was sent the billing page")
	}
	s.open(s.stripe + "/subscriptions")
	s.reach("/subscriptions", "active until the period ends]")

	admin.goTo(details)
	admin.reach(details, "Pro, active, ends on")
	admin.confirm("End subscription", map[string]string{"reason": "Asked by email"})
	admin.reach(details, "Subscription ended: "+address)
	admin.reach(details, "Plan: Free")
}

// press clicks the first button, link or label in <main> with this text, once it is enabled.
func (v visit) press(text string) {
	v.t.Helper()
	v.waitUntil(fmt.Sprintf("%q can be pressed", text), fmt.Sprintf(`((found) => found && (found.click(), true))(
		[...document.querySelectorAll("main :is(button:enabled:not([aria-disabled=true]), a, label)")].find((each) => each.textContent === %q))`, text))
}
