//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loadout/internal/dev/testrepo"
)

// builderPage is a tab on a builder of its own. Each step waits until the page has its answer.
type builderPage struct {
	browser
	origin, dir, downloads string
	stop                   func()
}

func openBuilder(t *testing.T, sources map[string]string) builderPage {
	port := fmt.Sprint(freePort(t))
	p := builderPage{browser: newBrowser(t), origin: "http://localhost:" + port, dir: testrepo.Dir(t, sources), downloads: t.TempDir()}
	cmd := loadoutCommand(t, p.dir, "builder", "--no-open", "--port", port)
	if sources != nil {
		cmd.Args = append(cmd.Args, ".")
	}
	p.stop = daemon(t, cmd, syscall.SIGINT, func() bool { return strings.Contains(fmt.Sprint(cmd.Stdout), "The builder is at") })
	p.do("allowing downloads", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, cdpbrowser.SetDownloadBehavior,
			cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: p.downloads})
		return err
	}))
	p.load("")
	return p
}

func (p builderPage) settle() {
	p.t.Helper()
	p.do("waiting for the preview", chromedp.WaitReady(chromedp.CSS(`body[aria-busy="false"]`)))
}

func (p builderPage) load(query string) {
	p.t.Helper()
	p.open(p.origin + "/" + query)
	p.settle()
}

func (p builderPage) press(selector string) {
	p.t.Helper()
	p.click(selector)
	p.settle()
}

func (p builderPage) keys(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.do("pressing a key", chromedp.KeyEvent(key))
		p.settle()
	}
}

func (p builderPage) value(script string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.tab, chromedp.Evaluate[string]("String("+script+")"))
	testrepo.Must(p.t, err)
	return text
}

func (p builderPage) text(selector string) string {
	p.t.Helper()
	return p.value("document.querySelector('" + selector + "')?.textContent")
}

func (p builderPage) shows(selector, want string) {
	p.t.Helper()
	if !eventually(func() bool { return strings.Contains(p.text(selector), want) }) {
		p.t.Fatalf("%s shows %q, want %q", selector, p.text(selector), want)
	}
}

func (p builderPage) holds(condition string) {
	p.t.Helper()
	if p.value(condition) != "true" {
		p.t.Fatalf("not so: %s\n%s", condition, p.page())
	}
}

// download clicks for the zip, and compares it with what the shown command creates.
func (p builderPage) download(selector, folder string) {
	p.t.Helper()
	p.press(selector)
	var data []byte
	if !eventually(func() bool { data, _ = os.ReadFile(filepath.Join(p.downloads, folder+".zip")); return len(data) > 0 }) {
		p.t.Fatalf("%s.zip never came", folder)
	}
	cmd := command(p.t, p.dir, "sh", "-c", p.text("#command"))
	cmd.Env = environ("HOME="+machine.home, "XDG_CACHE_HOME=", "PATH="+onPath(p.t)[0]+":"+machine.path)
	output(p.t, cmd)
	testrepo.SameAsZip(p.t, data, filepath.Join(p.dir, folder))
}

func TestBuilderFromPresetToZip(t *testing.T) {
	t.Parallel()
	p := openBuilder(t, nil)
	p.holds(`getComputedStyle(document.body).backgroundImage !== "none"`)
	p.press(`[data-preset="minimal"]`)
	p.shows("#command", "--preset minimal --pm")
	p.press(`[data-battery="midnight"] input`)
	p.shows("#command", "--with midnight")
	p.holds(`new Set([...document.querySelectorAll(".sample-primary")].map((button) => getComputedStyle(button).backgroundColor)).size === document.querySelectorAll(".sample").length`)
	p.shows(`[data-battery="stripe"] .hint`, "Brings")
	p.press(`[data-battery="stripe"] input`)
	p.press(`[data-battery="posthog"] input`)
	p.press(`[data-option="posthog.region"] [value="eu"]`)

	p.press(`[data-battery="postgres"] input`)
	p.shows(`[data-battery="postgres"] .note`, "stripe cannot do without postgres")
	p.holds(`document.querySelector('[data-battery="postgres"] input').checked`)
	p.press(".resolve")
	p.shows("#command", "--with midnight,posthog ")
	p.value("history.back()")
	p.shows("#command", "stripe")

	p.do("typing a name", chromedp.SendKeys(chromedp.CSS("#name"), "Bob's <b>Shop"))
	p.press("#install")
	for _, path := range []string{"src", "src/styles", "src/styles/midnight.css"} {
		p.press(`[data-path="` + path + `"]`)
	}
	shownCommand := p.text("#command")
	p.do("reloading", chromedp.Reload())
	p.shows("#command", shownCommand)
	p.download("#zip", "bobs-b-shop")
	if p.text("#file-text") != testrepo.Read(t, p.dir, "bobs-b-shop/src/styles/midnight.css") {
		t.Errorf("the page shows:\n%s", p.text("#file-text"))
	}
	for tab, want := range map[string]string{"agents": "guarded, reads only", "servers": "mcp.posthog.com", "keys": "To turn on Stripe", "context": "CLAUDE.md"} {
		p.press("#tab-" + tab)
		p.shows("#panel", want)
	}

	p.load("?with=strpe")
	p.shows(".note", "did you mean stripe?")
	p.stop()
	for _, link := range []string{"#zip", "#preset-file"} {
		p.value(`document.querySelector("#afterwards").textContent = ""`)
		p.press(link)
		p.shows("#afterwards", "The builder has stopped")
	}
	p.press(`[data-preset="minimal"]`)
	p.shows(".note", "The builder has stopped")
}

func TestBuilderTakesEachChoiceOnce(t *testing.T) {
	t.Parallel()
	p := openBuilder(t, nil)

	// The second half of a double click, on whatever has moved under the pointer.
	p.press(`[data-battery="postgres"] input`)
	p.press(".resolve")
	chosen := p.text("#command")
	p.do("clicking again", chromedp.ScrollIntoView(chromedp.CSS(`[data-battery="vercel"] input`)))
	var x, y float64
	_, err := fmt.Sscan(p.value(`((box) => (box.x + 5) + " " + (box.y + 5))(document.querySelector('[data-battery="vercel"] input').getBoundingClientRect())`), &x, &y)
	testrepo.Must(t, err)
	p.do("clicking again", chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	p.settle()
	if got := p.text("#command"); got != chosen {
		t.Errorf("a double click chose %s", got)
	}
	p.do("clicking once", chromedp.MouseClickXY(x, y))
	p.shows("#command", "vercel")

	p.press(`[data-preset="go-service"]`)
	p.do("focusing", chromedp.Focus(chromedp.CSS(`[data-option="go.module"] input`)))
	p.keys("x")
	p.holds(`document.querySelector(".note p").textContent.startsWith("The option go.module is not a module path.")`)
	p.keys(".", "i", "o", "/", "y")
	p.shows("#command", "go.module=x.io/y")
	p.value("history.back()")
	p.waitUntil("undoing the path", `!document.querySelector("#command").textContent.includes("go.module")`)
	p.shows("#command", "--preset go-service")

	p.press(`[data-preset="ai-app"]`)
	p.holds(`document.querySelector('[data-found="paper"]').hidden`)
	p.do("filtering", chromedp.SendKeys(chromedp.CSS("#filter"), "Paper"))
	p.holds(`document.querySelector("#no-match").textContent === ""`)
	p.press(`[data-found="paper"] input`)
	p.shows("#command", "--with paper")

	p.press("#tab-keys")
	required := p.value(`[...document.querySelectorAll("#panel ul:first-of-type .item-title code")].map((name) => name.textContent)`)
	sameSet(t, "required keys", strings.Split(required, ","), slices.Collect(maps.Keys(requiredKeys(t, "ai-app", ""))))
}

func TestBuilderPicture(t *testing.T) {
	if !*pictures {
		t.Skip("-pictures is not set")
	}
	p := openBuilder(t, nil)
	p.do("sizing the window", chromedp.EmulateViewport(1440, 1100))
	p.load("?name=Field+Notes&pm=pnpm#agents")
	p.waitUntil("loading the fonts", `document.fonts.status === "loaded"`)
	shot, err := chromedp.Run(p.tab, chromedp.CaptureScreenshot())
	testrepo.Must(t, err)
	testrepo.Write(t, p.dir, map[string]string{"shot.png": string(shot)})
	picture, err := filepath.Abs("../../../docs/images/builder.png")
	testrepo.Must(t, err)
	// Next.js installs sharp, whose palette makes the file a third of the size.
	const compress = `require("sharp")(process.argv[1]).png({ palette: true, dither: 0.6 }).toFile(process.argv[2])`
	dir := create(t, "--preset=minimal", "--pm=bun")
	run(t, dir, "bun", "install")
	run(t, dir, "node", "-e", compress, filepath.Join(p.dir, "shot.png"), picture)
}

func TestBuilderByKeyboardOnAPhoneWithAnOutsideBattery(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x>"
	p := openBuilder(t, map[string]string{
		"kit/battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: " + markup + ", category: " + markup + "}",
		"kit/layer/kit.sh": "#!/bin/sh\n# " + markup + " \u202e " + strings.Repeat("wide", 100) + "\n",
	})
	p.do("narrowing", chromedp.EmulateViewport(390, 844))
	const postgres = `[data-battery="postgres"] input`
	p.do("focusing", chromedp.Focus(chromedp.CSS(postgres)))
	p.keys(" ", kb.Tab, kb.Enter)
	p.holds(`document.activeElement.matches('` + postgres + `:not(:checked)')`)

	p.do("focusing", chromedp.Focus(chromedp.CSS(`[data-battery="kit"] input`)))
	p.keys(" ")
	p.do("focusing", chromedp.Focus(chromedp.CSS("#jump")))
	p.keys(kb.Enter, kb.Tab, kb.End, kb.Enter)
	p.holds(`document.activeElement.id === "tree"`)
	p.shows("#file-title", p.text("#tree > :last-child"))

	p.press("#install")
	p.press("#zip")
	p.shows("#panel", markup+` \u{202e}`)
	p.shows(`[data-battery="kit"]`, markup)
	p.holds(`document.images.length === 1 && document.documentElement.scrollWidth <= 390`)
	p.download("#trusted-zip", "my-app")
}
