//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// designs returns the catalog's designs, ending with the one that "minimal" starts with.
func designs(t *testing.T) []string {
	t.Helper()
	c := readCatalog(t)
	var names []string
	for _, b := range c.Batteries {
		if slices.Contains(b.Provides, "design") {
			names = append(names, b.Name)
		}
	}
	others := without(names, c.preset(t, "minimal"))
	if len(others) == 0 {
		t.Fatal("there is no design to swap to")
	}
	return append(others, without(names, others)...)
}

const (
	ownPage = `export default function OwnPage() {
  return (
    <p id="own" className="rounded-card bg-brand p-card font-heading text-title text-brand-foreground">
      Our page
    </p>
  );
}
`
	// The foreground refers to Daylight's palette, which no other design has.
	ownTokens = `
:root {
  --brand: #0b6158;
  --brand-foreground: var(--on-color);
}

:root.dark {
  --brand: #6fd6c9;
}

@theme inline {
  --color-brand: var(--brand);
  --color-brand-foreground: var(--brand-foreground);
}
`
)

// Someone has a page, a colour in Daylight's stylesheet, notes and an icon, and tries every design.
func TestSwapThroughEveryDesign(t *testing.T) {
	t.Parallel()
	a := app{dir: create(t, "--preset=minimal", "--pm=bun"), manager: "bun"}
	const sheet, page = "src/styles/daylight.css", "src/app/(site)/own/page.tsx"
	testrepo.Write(t, a.dir, map[string]string{page: ownPage})
	a.install(t)
	a.script(t, "format")
	edited := editPages(t, a.dir)
	maps.Copy(edited, map[string]string{
		page:               testrepo.Read(t, a.dir, page),
		sheet:              testrepo.Read(t, a.dir, sheet) + ownTokens,
		"DESIGN.md":        testrepo.Read(t, a.dir, "DESIGN.md") + "\nOur brand is teal.\n",
		"src/app/icon.svg": strings.Replace(testrepo.Read(t, a.dir, "src/app/icon.svg"), "Home", "Ours", 1),
	})
	testrepo.Write(t, a.dir, edited)

	faces := map[string]string{}
	for i, design := range designs(t) {
		loadout(t, a.dir, "add", design, "--replace", "--yes")
		for name, want := range edited {
			if got := testrepo.Read(t, a.dir, name); got != want {
				t.Errorf("with %s, the edited %s became:\n%s", design, name, got)
			}
		}
		if i > 0 && testing.Short() {
			continue
		}
		a.check(t)
		t.Run(design, func(t *testing.T) {
			face := showOwnPage(t, a)
			if other := faces[face]; other != "" {
				t.Errorf("headings are in %s, as they were with %s", face, other)
			}
			faces[face] = design
		})
	}

	// Without this, the contrast test could pass because it reads nothing.
	const custom = "src/styles/custom.css"
	testrepo.Write(t, a.dir, map[string]string{
		custom: testrepo.Read(t, a.dir, custom) + ":root.dark { --muted-foreground: var(--border); }\n",
	})
	out, err := a.offline(t, "test", "contrast").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "muted-foreground on background") {
		t.Errorf("the contrast test let faint text through: %v\n%s", err, out)
	}
}

// visitBuilt builds and serves the app until the test ends.
func visitBuilt(t *testing.T, a app) visit {
	t.Helper()
	a.build(t)
	port := freePort(t)
	a.serve(t, port)
	return visit{newBrowser(t), a, fmt.Sprint("http://localhost:", port)}
}

func (v visit) evaluate(expression string) string {
	v.t.Helper()
	result, err := chromedp.Run(v.tab, chromedp.Evaluate[string](expression))
	testrepo.Must(v.t, err)
	return result
}

func (v visit) setDark(dark bool) {
	v.t.Helper()
	v.evaluate(fmt.Sprintf(`localStorage.theme = %t ? "dark" : "light"; String(document.documentElement.classList.toggle("dark", %[1]t))`, dark))
}

// showOwnPage checks that the page has its own colours and a font from the app, and returns the font.
func showOwnPage(t *testing.T, a app) (face string) {
	t.Helper()
	v := visitBuilt(t, a)
	v.goTo("/own")
	v.reach("/own", "Our page")
	const style = `getComputedStyle(document.getElementById("own"))`
	for dark, want := range map[bool]string{false: "rgb(255, 255, 255) on rgb(11, 97, 88)", true: "rgb(13, 18, 32) on rgb(111, 214, 201)"} {
		v.setDark(dark)
		if got := v.evaluate(style + `.color + " on " + ` + style + `.backgroundColor`); got != want {
			t.Errorf("dark is %t, and the page is %s, not %s", dark, got, want)
		}
	}
	face = v.evaluate(style + `.fontFamily.split(",")[0].replaceAll('"', "")`)
	if !eventually(func() bool {
		return strings.Contains(v.evaluate(`[...document.fonts].filter((f) => f.status === "loaded").map((f) => f.family).join()`), face)
	}) {
		t.Errorf("%s never loaded", face)
	}
	return face
}

var pictures = flag.Bool("pictures", false, "write the pictures in docs/images")

// Next.js brings sharp. A palette keeps the picture small.
const joinPictures = `
const sharp = require("sharp");
const [out, ...shots] = process.argv.slice(1);
Promise.all(shots.map((shot) => sharp(shot).resize(400, 230).toBuffer())).then((halves) =>
  sharp({ create: { width: 800, height: 230, channels: 3, background: "white" } })
    .composite(halves.map((input, i) => ({ input, left: 400 * i, top: 0 })))
    .png({ palette: true, dither: 0.6 })
    .toFile(out));`

func TestDesignPictures(t *testing.T) {
	if !*pictures {
		t.Skip("-pictures is not set")
	}
	a := app{dir: create(t, "--preset=minimal", "--pm=bun"), manager: "bun"}
	for _, design := range designs(t) {
		t.Run(design, func(t *testing.T) {
			loadout(t, a.dir, "add", design, "--replace", "--yes")
			v := visitBuilt(t, a)
			v.do("sizing the window", chromedp.EmulateViewport(1200, 690))
			v.goTo("/")
			eventually(func() bool { return v.evaluate(`document.fonts.status`) == "loaded" })
			shots := testrepo.Dir(t, nil)
			for _, mode := range []string{"light", "dark"} {
				v.setDark(mode == "dark")
				v.evaluate(`getComputedStyle(document.body).color; document.getAnimations().map((a) => a.finish()).join()`)
				shot, err := chromedp.Run(v.tab, chromedp.CaptureScreenshot())
				testrepo.Must(t, err)
				testrepo.Write(t, shots, map[string]string{mode + ".png": string(shot)})
			}
			docs, err := filepath.Abs("../../../docs/images")
			testrepo.Must(t, err)
			name := "design-" + design + ".png"
			run(t, a.dir, "node", "-e", joinPictures, filepath.Join(docs, name), filepath.Join(shots, "light.png"), filepath.Join(shots, "dark.png"))
			if size := len(testrepo.Read(t, docs, name)); size > 60_000 {
				t.Errorf("%s has %d bytes", name, size)
			}
		})
	}
}
