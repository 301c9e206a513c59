//go:build e2e

package e2e

import (
	"image/png"
	"net/http"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// siteFlow asks for what a monitor, a crawler and a careful visitor do. The app was built for another address.
func siteFlow(v visit) {
	for path, want := range map[string]string{
		"/api/health":  `{"status":"ok"}`,
		"/robots.txt":  "Sitemap: " + v.origin + "/sitemap.xml",
		"/sitemap.xml": "<loc>" + v.origin + "/</loc>",
	} {
		if got := v.served(path, http.StatusOK); !strings.Contains(got, want) {
			v.t.Errorf("%s lacks %s:\n%s", path, want, got)
		}
	}
	size, err := png.DecodeConfig(strings.NewReader(v.served("/social-preview.png", http.StatusOK)))
	if err != nil || size.Width != 1200 || size.Height != 630 {
		v.t.Errorf("the preview image is %+v: %v", size, err)
	}
	v.goTo("/")
	for path, title := range map[string]string{"/terms": "Terms of service", "/privacy": "Privacy policy"} {
		v.click(`footer a[href="` + path + `"]`)
		v.reach(path, title)
		v.reach(path, "Draft: replace this page")
	}
}

// themeFlow works the header's menu by keyboard.
func themeFlow(v visit) {
	const button = `[aria-label="Change theme"]`
	v.goTo("/")
	v.waitUntil("the menu works", isLive(button))
	v.click(button)
	for _, step := range []struct{ key, focused string }{{"", "Light"}, {kb.ArrowUp, "System"}, {kb.ArrowUp, "Dark"}} {
		v.do("pressing a key", chromedp.KeyEvent(step.key))
		v.waitUntil(step.focused+" has the focus", `document.activeElement.textContent === "`+step.focused+`"`)
	}
	v.do("choosing it", chromedp.KeyEvent(kb.Enter))
	v.waitUntil("the page is dark, and the menu has closed",
		`document.querySelector("html.dark") && !document.querySelector(":popover-open") && document.activeElement.matches('`+button+`')`)
}
