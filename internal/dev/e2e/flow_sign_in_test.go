//go:build e2e

package e2e

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// startOver signs out without a page, and opens the sign-in page on the way to Settings.
func (v visit) startOver() {
	v.t.Helper()
	v.open("about:blank")
	_, err := chromedp.Call(v.tab, network.ClearBrowserCookies, cdp.Empty{})
	testrepo.Must(v.t, err)
	v.comeFrom(newClientAddress())
	v.goTo("/sign-in?next=%2Fsettings")
}

func (v visit) removeWay(name string, fields map[string]string) {
	v.t.Helper()
	v.confirm("Remove: "+name, fields)
	v.waitUntil(name+" is gone", fmt.Sprintf(`!document.querySelector('ul[aria-label="Ways to sign in"]').innerText.includes(%q)`, name))
	v.dialogCloses()
}

// beAtProvider fills in the stand-in's page, which is a plain form.
func (v visit) beAtProvider(provider, address string) {
	v.t.Helper()
	v.reach("/sign-in/stand-in", "Stand-in for "+provider)
	v.submit(map[string]string{"name": "Ada", "code": address})
}

func socialFlow(v visit) {
	address := newEmailAddress("Ada")
	v.startOver()
	v.look("sign-in")
	v.press("Continue with Google")
	v.reach("/sign-in/stand-in", "Stand-in for Google")
	v.look("stand-in")
	v.click(`[name="verified"]`)
	v.beAtProvider("Google", address)
	v.reach("/sign-in", "has not verified your email")
	v.press("Continue with Google")
	v.beAtProvider("Google", address)
	v.reach("/settings", "Add a password")

	v.confirm("Connect GitHub", nil)
	v.beAtProvider("GitHub", newEmailAddress("Work"))
	v.reach("/settings", "GitHub\n")
	v.look("settings-social")
	v.removeWay("Google", nil)
	v.confirm("Add a password", map[string]string{"newPassword": password})
	v.dialogCloses()
	v.confirm("Change: Password", map[string]string{"password": password, "newPassword": password + "2"})
	v.reach("/settings", "Your password is changed")

	v.startOver()
	v.press("Continue with Google")
	v.beAtProvider("Google", address)
	v.reach("/sign-in", "was removed from this account")
	v.look("sign-in-refused")
	v.submit(map[string]string{"email": address, "password": password + "2"})
	v.reach("/settings", "Ways to sign in")
	v.removeWay("Password", map[string]string{"password": password + "2"})
	v.confirm("Delete account", nil)
	v.reach("/sign-in", "Your account has been deleted")
}

// askForLink starts at the sign-in page, and returns the address's newest link.
func (v visit) askForLink(address string, count int) string {
	v.t.Helper()
	v.press("Email me a link")
	v.reach("/sign-in/link", "Send the link")
	v.submit(map[string]string{"email": address})
	v.reach("/sign-in/link", "Open the link")
	return v.mailedLinks(address, "/sign-in/link/open", count)[count-1]
}

func magicLinkFlow(v visit) {
	address := newEmailAddress("Ada")
	v.startOver()
	link := v.askForLink(address, 1)
	v.look("link-sent")

	// It runs the page's script, and presses the button too.
	scanner := v.other()
	scanner.open(link)
	scanner.submit(nil)
	scanner.look("link-elsewhere")

	v.press("Open the link")
	v.reach("/settings", "Emailed link")
	scanner.submit(map[string]string{"email": address})
	scanner.reach("/sign-in/link/open", "already used")

	v.startOver()
	link = v.askForLink(address, 2)
	v.startOver()
	v.open(link)
	v.submit(map[string]string{"email": address})
	v.reach("/settings", "Your only way in")
}

// appCode is what an authenticator app shows, that many steps of 30 seconds from now.
func (v visit) appCode(key string, steps int64) map[string]string {
	v.t.Helper()
	secret, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(key)
	testrepo.Must(v.t, err)
	mac := hmac.New(sha1.New, secret)
	testrepo.Must(v.t, binary.Write(mac, binary.BigEndian, time.Now().Unix()/30+steps))
	sum := mac.Sum(nil)
	number := binary.BigEndian.Uint32(sum[sum[19]&15:]) & 0x7fffffff
	return map[string]string{"code": fmt.Sprintf("%06d", number%1_000_000)}
}

// turnOnTwoFactor starts in Settings, and returns the app's key and the backup codes.
func (v visit) turnOnTwoFactor() (key string, backupCodes []string) {
	v.t.Helper()
	v.confirm("Turn on", map[string]string{"password": password})
	v.reach("/settings", "Or enter this key")
	v.look("two-factor-scan")
	key = v.evaluate(`document.querySelector("form code").textContent`)
	v.do("typing the code", chromedp.SendKeys(chromedp.CSS(`[name="code"]`), v.appCode(key, 0)["code"]))
	v.press("Turn on")
	backupCodes = strings.Fields(v.shownOnce())
	v.reach("/settings", "Backup codes left: 10")
	v.look("two-factor-on")
	return key, backupCodes
}

func (v visit) enterBackupCode(code string) {
	v.t.Helper()
	v.reach("/sign-in/two-factor", "Enter your code")
	v.do("waiting for the form", chromedp.WaitEnabled(chromedp.CSS(`form button[type="submit"]`)))
	v.press("Use a backup code")
	v.reach("/sign-in/two-factor", "Each works once")
	v.submit(map[string]string{"code": code})
	v.reach("/settings", "Ways to sign in")
}

func twoFactorFlow(v visit) {
	address := v.signUp("Ada")
	v.goTo("/settings")
	key, backupCodes := v.turnOnTwoFactor()

	v.startOver()
	v.submit(map[string]string{"email": address, "password": password})
	v.reach("/sign-in/two-factor", "Enter your code")
	v.look("two-factor-code")
	v.submit(v.appCode(key, 1)) // the current one has been used
	v.reach("/settings", "Backup codes left: 10")

	if v.app.has("social-sign-in") {
		v.startOver()
		v.press("Continue with GitHub")
		v.beAtProvider("GitHub", address)
		v.enterBackupCode(backupCodes[0])
	}
	if v.app.has("magic-link") {
		v.startOver()
		v.open(v.askForLink(address, 1))
		v.enterBackupCode(backupCodes[1])
	}
	v.confirm("Turn off", map[string]string{"password": password})
	v.reach("/settings", "Turn on")
}

func passkeysFlow(v visit) {
	address := v.signUp("Ada")
	_, err := chromedp.Call(v.tab, webauthn.Enable, webauthn.EnableParams{})
	testrepo.Must(v.t, err)
	device, err := chromedp.Call(v.tab, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{
		Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: "ctap2", Transport: "internal",
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
		},
	})
	testrepo.Must(v.t, err)

	const name = "Passkey: Chrome on Linux"
	v.goTo("/settings")
	v.confirm("Add a passkey", map[string]string{"password": "not the password"})
	v.reach("/settings", "not your current password")
	v.look("passkey-dialog")
	v.goTo("/settings")
	v.confirm("Add a passkey", map[string]string{"password": password})
	v.reach("/settings", name)
	v.dialogCloses()
	var backupCodes []string
	if v.app.has("two-factor") {
		_, backupCodes = v.turnOnTwoFactor()
	}

	v.startOver()
	v.press("Continue with a passkey")
	v.reach("/settings", name)
	v.look("settings-passkey")

	if backupCodes != nil {
		unverified := true
		_, err = chromedp.Call(v.tab, webauthn.SetResponseOverrideBits, webauthn.SetResponseOverrideBitsParams{AuthenticatorID: device.AuthenticatorID, IsBadUV: &unverified})
		testrepo.Must(v.t, err)
		v.startOver()
		v.press("Continue with a passkey")
		v.enterBackupCode(backupCodes[0])
	}

	if v.app.has("resend") {
		v.startOver()
		v.goTo("/forgot-password")
		v.submit(map[string]string{"email": address})
		v.open(v.mailedLinks(address, "/reset-password", 1)[0])
		v.reach("/reset-password", "removes your other ways to sign in: Passkey.")
		v.look("reset-removes")
		v.submit(map[string]string{"newPassword": password})
		v.reach("/sign-in", "Your password is changed")
	} else {
		v.removeWay(name, map[string]string{"password": password})
	}
	v.startOver()
	v.press("Continue with a passkey")
	v.reach("/sign-in", "belongs to no account here")
}
