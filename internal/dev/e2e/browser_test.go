//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"loadout/internal/dev/testrepo"
)

// browser is a tab in a new Chromium that can reach loopback only. The test
// fails, when it ends, if a page threw or asked for another host.
type browser struct {
	t   *testing.T
	tab context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	chromium := program(t, "Chromium (apt install chromium)", "chromium", "chromium-browser", "google-chrome")
	home := t.TempDir()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium),
		chromedp.UserDataDir(filepath.Join(home, "profile")),
		chromedp.NoInheritEnv,
		chromedp.Env("HOME="+home, "PATH="+machine.path),
		chromedp.ProxyServer(newDeadEnd(t).url),
		// The self-hosted app has a public name, and a certificate from the test's own authority.
		chromedp.Flag("proxy-bypass-list", publicHost),
		chromedp.Flag("host-resolver-rules", "MAP "+publicHost+" 127.0.0.1"),
		chromedp.IgnoreCertErrors,
		chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it does not start otherwise
		// Analytics libraries send nothing from a browser that says it is automated.
		chromedp.Flag("enable-automation", false),
		chromedp.Flag("disable-blink-features", "AutomationControlled"),
		chromedp.UserAgent("Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36"),
	)
	allocator, release := chromedp.NewExecAllocator(machine.running, options...)
	t.Cleanup(release)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	b := browser{t, tab}
	b.watch()
	return b
}

func (b browser) watch() {
	var mu sync.Mutex
	var hosts, thrown []string
	testrepo.Must(b.t, chromedp.Listen(b.tab, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if address, err := url.Parse(event.Request.URL); err == nil && address.Host != "" {
				hosts = append(hosts, address.Hostname())
			}
		case *runtime.EventExceptionThrown:
			thrown = append(thrown, toJSON(b.t, event.ExceptionDetails))
		}
	}))
	b.t.Cleanup(func() {
		// An orderly exit, so that nothing still writes to the profile when it is deleted.
		_ = chromedp.Cancel(b.tab)
		mu.Lock()
		defer mu.Unlock()
		if !slices.Contains(hosts, "localhost") && !slices.Contains(hosts, publicHost) {
			b.t.Error("no request to the app was seen")
		}
		if outside := without(hosts, []string{"localhost", "127.0.0.1", publicHost}); len(outside) > 0 {
			b.t.Errorf("pages asked for %v", outside)
		}
		if len(thrown) > 0 {
			b.t.Errorf("pages threw:\n%s", strings.Join(thrown, "\n"))
		}
	})
}

// pagePatience bounds a wait in the browser, where a fault shows only as
// something that never appears.
const pagePatience = 2 * time.Minute

func (b browser) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, pagePatience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%s: %v\n%s", what, err, b.page())
	}
}

func (b browser) open(address string) {
	b.t.Helper()
	b.do("opening "+address, chromedp.Navigate(address))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do("clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// submit fills fields by name. It waits for the button first, which does nothing until React
// has taken over the form, or while the last submission is under way. That one's result can show earlier.
func (b browser) submit(fields map[string]string) {
	b.t.Helper()
	const button = `form button[type="submit"]`
	b.waitUntil("the form is ready", fmt.Sprintf(`document.querySelector(%q)?.matches(":enabled:not([aria-disabled=true])")`, button))
	for name, value := range fields {
		b.do("typing the "+name, chromedp.SendKeys(chromedp.CSS(`form [name="`+name+`"]`), value))
	}
	b.click(button)
}

// page is the current path, then the visible text.
func (b browser) page() string {
	ctx, cancel := context.WithTimeout(b.tab, pagePatience)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string](`location.pathname + "\n" + document.body.innerText`))
	if err != nil {
		return err.Error() // as happens between two documents
	}
	return text
}

// reach waits until the tab shows the text at the path.
func (b browser) reach(path, text string) {
	b.t.Helper()
	if !eventually(func() bool {
		page := b.page()
		return strings.HasPrefix(page, path+"\n") && strings.Contains(page, text)
	}) {
		b.t.Fatalf("never reached %s with %q. The tab shows %s", path, text, b.page())
	}
}

func eventually(holds func() bool) bool {
	ctx, cancel := context.WithTimeout(machine.running, pagePatience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// comeFrom makes the tab's requests look as a proxy would pass them on from that address.
func (b browser) comeFrom(address string) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"X-Forwarded-For": address}})
	testrepo.Must(b.t, err)
}

var clients atomic.Int32

// newClientAddress returns another address of the range that is kept for documentation. Nothing connects to it.
func newClientAddress() string { return fmt.Sprint("192.0.2.", clients.Add(1)%250+1) }

// whileOffline cuts the tab off from the network for the given steps.
func (b browser) whileOffline(steps func()) {
	b.t.Helper()
	// The library has only the newer commands that replace this one, which an older Chromium lacks.
	emulate := cdp.Command[map[string]any, cdp.Empty]{Method: "Network.emulateNetworkConditions"}
	setOffline := func(offline bool) {
		_, err := chromedp.Call(b.tab, emulate, map[string]any{"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
		testrepo.Must(b.t, err)
	}
	setOffline(true)
	steps()
	setOffline(false)
}

// waitUntil waits for a JavaScript condition to hold in the page.
func (b browser) waitUntil(what, condition string) {
	b.t.Helper()
	if !eventually(func() bool {
		holds, err := chromedp.Run(b.tab, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		return err == nil && holds
	}) {
		b.t.Fatalf("waited in vain until %s. The tab shows %s", what, b.page())
	}
}

// hasOneFrame checks that a page, such as a 404 inside a layout, has one logo and one <main>.
func (b browser) hasOneFrame() {
	b.t.Helper()
	counts, err := chromedp.Run(b.tab, chromedp.Evaluate[[]int](`['header a[href="/"]', "main"].map((s) => document.querySelectorAll(s).length)`))
	testrepo.Must(b.t, err)
	if !slices.Equal(counts, []int{1, 1}) {
		b.t.Errorf("the page has %d logos and %d <main>: %s", counts[0], counts[1], b.page())
	}
}
