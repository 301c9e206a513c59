//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/chromedp"
)

const openDialog = `[role="alertdialog"]`

// shownOnce waits for the key or link that a form has just made.
func (v visit) shownOnce() string {
	v.t.Helper()
	const secret = `[role="status"] code`
	v.click(secret)
	return v.evaluate(fmt.Sprintf(`document.querySelector(%q).textContent`, secret))
}

// confirm opens a dialog by its button's text, fills its fields and submits it.
func (v visit) confirm(button string, fields map[string]string) {
	v.t.Helper()
	// Pressed until it opens, since a press before React has taken over does nothing.
	press := fmt.Sprintf(`document.querySelector(%q) ? "open" :
		String([...document.querySelectorAll("main button")].find((b) => [b.textContent, b.ariaLabel].includes(%q))?.click())`, openDialog, button)
	if !eventually(func() bool { return v.evaluate(press) == "open" }) {
		v.t.Fatalf("%q opened no dialog. The tab shows %s", button, v.page())
	}
	for name, value := range fields {
		v.do("typing the "+name, chromedp.SendKeys(chromedp.CSS(openDialog+` [name="`+name+`"]`), value))
	}
	// Not by its position, which changes while the dialog moves into place.
	v.evaluate(fmt.Sprintf(`String(document.querySelector(%q).click())`, openDialog+` button[type="submit"]`))
}

func (v visit) dialogCloses() {
	v.t.Helper()
	if !eventually(func() bool {
		return v.evaluate(fmt.Sprintf(`String(document.querySelector(%q))`, openDialog)) == "null"
	}) {
		v.t.Fatalf("the dialog stayed open. The tab shows %s", v.page())
	}
}

// answers requests a path with the tab's cookies, and returns all that was sent, shown or not.
func (v visit) answers(path string, want int) string {
	v.t.Helper()
	status, body, _ := strings.Cut(v.evaluate(fmt.Sprintf(`{
		const request = new XMLHttpRequest();
		request.open("GET", %q, false);
		request.send();
		request.status + " " + request.responseText;
	}`, path)), " ")
	if status != fmt.Sprint(want) {
		v.t.Errorf("%s answered %s, want %d", path, status, want)
	}
	return body
}

// isNotFound checks that a path is a 404 for this person, with none of the secrets in its source.
func (v visit) isNotFound(path string, secrets ...string) {
	v.t.Helper()
	body := v.answers(path, http.StatusNotFound)
	for _, secret := range secrets {
		if strings.Contains(body, secret) {
			v.t.Errorf("the 404 at %s holds %q", path, secret)
		}
	}
}
