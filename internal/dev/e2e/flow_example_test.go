//go:build e2e

package e2e

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// exampleFlow uses the worked example, and through it the form components that every feature shares.
func exampleFlow(v visit) {
	v.signUp("Ada")
	v.click(`nav a[href="/example"]`)
	v.reach("/example", "No projects here.")
	formKeepsWhatWasTyped(v)

	v.click(`main li a`)
	v.waitUntil("the project's page is open", `document.querySelector("h1").textContent === "Garden"`)
	path := v.evaluate(`location.pathname`)
	v.submit(map[string]string{"description": "Then the fence"})
	v.reach(path, "Saved.")

	stranger := v.other()
	stranger.signUp("Grace")
	stranger.isNotFound(path, "Garden")

	v.confirm("Delete project", nil)
	v.reach("/example", "No projects here.")
	v.isNotFound(path)

	if v.app.has("payments-base") {
		for i := range 3 {
			name := fmt.Sprint("Project ", i)
			v.submit(map[string]string{"name": name})
			v.reach("/example", name)
			v.waitUntil("the form is empty again", `!document.querySelector("form [name=name]").value`)
		}
		v.submit(map[string]string{"name": "One too many"})
		v.reach("/example", "The Free plan includes 3 projects.")
		v.reach("/example", "Upgrade to Pro")
	}
}

// formKeepsWhatWasTyped adds the project Garden at the third try: after a field's error and a failed request.
// That try is held up, to type the next name meanwhile.
func formKeepsWhatWasTyped(v visit) {
	const description = `document.querySelector("form [name=description]").value`
	v.submit(map[string]string{"name": " ", "description": "Dig"})
	v.waitUntil("the name has the focus and is described by its error", `(({ name, ariaInvalid, attributes }) =>
		name === "name" && ariaInvalid === "true" &&
		document.getElementById(attributes["aria-describedby"].value).textContent === "Fill this in.")(document.activeElement)`)
	v.waitUntil("the error shows once", `document.querySelectorAll("form [role=alert]").length === 1`)

	v.whileOffline(func() {
		v.submit(map[string]string{"name": "Garden"})
		v.reach("/example", "Check your connection")
	})
	v.waitUntil("the description is kept", description+` === "Dig"`)

	v.evaluate(`(send => { window.fetch = (...request) =>
		new Promise(go => { window.letGo = go; window.fetch = send }).then(() => send(...request)) })(window.fetch), ""`)
	v.submit(nil)
	v.waitUntil("the request is held", `"letGo" in window`)
	v.do("typing while it is under way", chromedp.SendKeys(chromedp.CSS(`form [name="name"]`), " shed"))
	v.evaluate(`letGo(), ""`)
	v.reach("/example", "Garden")
	v.waitUntil("what was sent is gone", description+` === ""`)
	v.waitUntil("what was typed since is kept", `(({ value, form }) => form && value.includes(" shed"))(document.activeElement)`)
}
