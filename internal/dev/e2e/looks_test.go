//go:build e2e

package e2e

import (
	"fmt"
	"os"

	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// looksRight shows the page on a phone and on a laptop, in dark and in light, and checks that
// nothing sticks out sideways. If LOADOUT_SCREENSHOTS names a folder, it saves each there.
func (v visit) looksRight(name string) {
	v.t.Helper()
	for _, width := range []int64{390, 1280} {
		v.do("sizing the window", chromedp.EmulateViewport(width, 900))
		for _, mode := range []string{"dark", "light"} {
			v.setDark(mode == "dark")
			if extra := v.evaluate(`String(document.documentElement.scrollWidth - document.documentElement.clientWidth)`); extra != "0" {
				v.t.Errorf("%s is %s px too wide for %d px, in %s", name, extra, width, mode)
			}
			v.saveScreenshot(fmt.Sprintf("%s-%d-%s.png", name, width, mode))
		}
	}
}

func (v visit) saveScreenshot(file string) {
	folder := os.Getenv("LOADOUT_SCREENSHOTS")
	if folder == "" {
		return
	}
	v.evaluate(`getComputedStyle(document.body).color; document.getAnimations().filter((a) => a instanceof CSSTransition).map((a) => a.finish()).join()`)
	shot, err := chromedp.Run(v.tab, chromedp.FullScreenshot(100))
	testrepo.Must(v.t, err)
	testrepo.Write(v.t, folder, map[string]string{file: string(shot)})
}

// choose presses the first button, link or label in <main> with this text, once it is enabled.
func (v visit) choose(text string) {
	v.t.Helper()
	v.waitUntil(fmt.Sprintf("%q can be pressed", text), fmt.Sprintf(`((found) => found && (found.click(), true))(
		[...document.querySelectorAll("main :is(button:enabled:not([aria-disabled=true]), a, label)")].find((each) => each.textContent === %q))`, text))
}
