//go:build e2e

package e2e

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// requiredKeys gives a value to each key that `show` calls required for a preset, and to no other.
func requiredKeys(t *testing.T, preset, database string) map[string]string {
	t.Helper()
	var shown struct {
		Keys []struct {
			Name     string
			Required bool
		}
	}
	fromJSON(t, loadout(t, t.TempDir(), "show", preset, "--json"), &shown)
	samples := map[string]string{
		"APP_URL": "https://app.test", "TRUSTED_PROXIES": "1", "DATABASE_URL": database, "JOBS_RUNNER": "worker",
		"EMAIL_FROM": "hello@app.test", "UPSTASH_REDIS_REST_URL": "https://redis.test", "POLAR_ENVIRONMENT": "sandbox",
	}
	keys := map[string]string{}
	for _, key := range shown.Keys {
		if key.Required {
			keys[key.Name] = cmp.Or(samples[key.Name], rand.Text()+rand.Text())
		}
	}
	return keys
}

func assignments(keys map[string]string, except string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if name != except {
			lines = append(lines, name+"="+keys[name])
		}
	}
	return lines
}

// requiredKeysAreExact shows that a built app needs each key that we call required, and no other.
func requiredKeysAreExact(t *testing.T, a app, preset string) {
	// The database accepts connections and never answers. A start does not wait for it.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testrepo.Must(t, err)
	defer func() { testrepo.Must(t, silent.Close()) }()
	keys := requiredKeys(t, preset, fmt.Sprintf("postgres://app:%s@%s/app", rand.Text(), silent.Addr()))

	a = a.with("NODE_EXTRA_CA_CERTS=") // this machine's would count in place of a database's certificate

	// .env.local has a value for most of them, which must not count.
	a.with(assignments(keys, "")...).script(t, "preflight")
	for name := range keys {
		a.with(assignments(keys, name)...).refuses(t, keys, []string{name}, "preflight")
	}
	a.refuses(t, keys, slices.Collect(maps.Keys(keys)), "preflight")
	file := filepath.Join(testrepo.Dir(t, map[string]string{"keys": "\ufeff" + strings.Join(assignments(keys, "APP_URL"), "\r\n")}), "keys")
	a.with("APP_URL=https://app.test").refuses(t, keys, []string{"APP_URL"}, "preflight", file)

	local := filepath.Join(a.dir, ".env.local")
	testrepo.Must(t, os.Rename(local, local+".aside"))
	defer func() { testrepo.Must(t, os.Rename(local+".aside", local)) }()
	a.with(fmt.Sprint("PORT=", freePort(t))).refuses(t, keys, slices.Collect(maps.Keys(keys)), "start", "--hostname", "localhost")

	port := freePort(t)
	defer a.with(assignments(keys, "")...).serve(t, port)()
	v := visit{browser{t: t}, a, fmt.Sprint("http://localhost:", port)}
	if home := v.served("/", http.StatusOK); !strings.Contains(home, `property="og:image" content="https://app.test/social-preview.png"`) {
		t.Error("the home page has no preview image at the running address")
	}
	if a.has("postgres") {
		if got := v.served("/api/health", http.StatusServiceUnavailable); got != `{"status":"unavailable"}` {
			t.Errorf("with a silent database, the health check says %s", got)
		}
	}
}

// refuses runs a script that must fail, name exactly the missing keys, and show no long value of the others.
func (a app) refuses(t *testing.T, keys map[string]string, missing []string, script string, args ...string) {
	t.Helper()
	out, err := a.offline(t, script, args...).CombinedOutput()
	if err == nil {
		t.Errorf("%s passes without %v:\n%s", script, missing, out)
	}
	for name, value := range keys {
		if listed := strings.Contains(string(out), "- "+name+" is not set"); listed != slices.Contains(missing, name) {
			t.Errorf("without %v, %s lists %s: %t\n%s", missing, script, name, listed, out)
		}
		if len(value) > 30 && strings.Contains(string(out), value) {
			t.Errorf("%s prints the value of %s", script, name)
		}
	}
}
