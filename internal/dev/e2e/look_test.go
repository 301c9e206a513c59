//go:build e2e

package e2e

import (
	"fmt"
	"os"

	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// look checks that the page fits a phone and a desktop, in light and in dark.
// Where LOADOUT_SHOTS names a folder, it saves a picture of each there.
func (v visit) look(name string) {
	v.t.Helper()
	for _, width := range []int64{390, 1280} {
		v.do("sizing the window", chromedp.EmulateViewport(width, 900))
		for _, mode := range []string{"dark", "light"} {
			v.setDark(mode == "dark")
			if v.evaluate(`String(document.documentElement.scrollWidth > innerWidth)`) != "false" {
				v.t.Errorf("%s scrolls sideways at %d px in %s", name, width, mode)
			}
			if folder := os.Getenv("LOADOUT_SHOTS"); folder != "" {
				v.evaluate(`getComputedStyle(document.body).color; document.getAnimations().map((a) => a.cancel()).join()`)
				shot, err := chromedp.Run(v.tab, chromedp.FullScreenshot(100))
				testrepo.Must(v.t, err)
				testrepo.Write(v.t, folder, map[string]string{fmt.Sprintf("%s-%d-%s.png", name, width, mode): string(shot)})
			}
		}
	}
}
