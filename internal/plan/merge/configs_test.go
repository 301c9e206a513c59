package merge_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

const (
	codex    = ".codex/config.toml"
	opencode = "opencode.jsonc"
	gemini   = ".gemini/settings.json"

	tomlKey     = "notes = \"\"\"\n[not.a.table]\n# nor a comment\"\"\"\n"
	tomlFeature = "[features]\nours = false\n"
	tomlServer  = "[mcp_servers.\"a.b\"]\nurl = \"u\"\ntools.x.approval_mode = \"approve\"\n"
)

func TestAClientsConfigKeepsItsLayoutAndComments(t *testing.T) {
	const server, key = "[mcp_servers.s]\nurl = \"u\"\n", "k = 1\n"
	for _, c := range []struct{ about, name, before, fragment, want string }{
		{"a new file", codex, "", key + server, "k = 1\n\n" + server},
		{"a key above the first table and its comment", codex, "#:schema x\n# About t\n[t]\na = 1\n", key, "#:schema x\nk = 1\n# About t\n[t]\na = 1\n"},
		{"a key after the last one", codex, "a = [\n 1, # one\n] # all\n\n[t]\nk = 2\n", key, "a = [\n 1, # one\n] # all\nk = 1\n\n[t]\nk = 2\n"},
		{"CRLF, a BOM and no final newline", codex, text.BOM + "a = 1\r\n# end", server, text.BOM + "a = 1\r\n# end\r\n\r\n[mcp_servers.s]\r\nurl = \"u\""},
		{"inline servers", codex, "mcp_servers = { m = { url = 'x' } } # mine\n", server, "mcp_servers = { m = { url = 'x' }, s = { url = \"u\" } } # mine\n"},
		{"dotted servers", codex, "mcp_servers.m.url = 'x'\n", server, "mcp_servers.m.url = 'x'\n\n" + server},
		{"a server of the same name", codex, "[mcp_servers]\n's'.command = 'x'\n", server, "[mcp_servers]\n's'.command = 'x'\n"},
		{"comments stay on their lines", opencode, "{\n  \"a\": 1, // a\n  // z\n  \"z\": 2 // last\n} // end", `{"m": 0, "zz": 0}`,
			"{\n  \"a\": 1, // a\n  \"m\": 0,\n  // z\n  \"z\": 2, // last\n  \"zz\": 0\n} // end"},
		{"a trailing comma", opencode, "{\n  \"a\": 1,\n}", `{"m": 0}`, "{\n  \"a\": 1,\n  \"m\": 0,\n}"},
		{"only a comment", opencode, "// later\n", `{"m": 0}`, "// later\n{\n  \"m\": 0\n}\n"},
		{"one permission for all", opencode, `{"permission": "ask"}`, `{"permission": {"s_x": "deny"}}`, `{"permission": {"*": "ask", "s_x": "deny"}}`},
		{"one instruction file", gemini, `{"context": {"fileName": "Z.md"}}`, `{"context": {"fileName": ["A.md"]}}`, `{"context": {"fileName": ["Z.md", "A.md"]}}`},
	} {
		t.Run(c.about, func(t *testing.T) { addsAndRestores(t, c.name, c.before, c.fragment, c.want) })
	}
}

func TestRemovingAnEntryKeepsTheCommentsThatWereWrittenAroundIt(t *testing.T) {
	for _, c := range []struct{ name, before, id, want string }{
		{codex, "# why\n[mcp_servers.s] # ours\n# the address\nurl = 'u' # slow\n[t]\n", "/mcp_servers/s", "# why\n# ours\n# the address\n# slow\n[t]\n"},
		{opencode, "{\n  \"a\": 1,\n  // why\n  \"m\": 0, // ours\n  \"z\": 2\n}", "/m", "{\n  \"a\": 1,\n  // why\n   // ours\n  \"z\": 2\n}"},
	} {
		doc, err := merge.Open(c.name, []byte(c.before), nil)
		testrepo.Must(t, err)
		if doc.Remove(c.id); string(doc.Bytes()) != c.want {
			t.Errorf("got %q, want %q", doc.Bytes(), c.want)
		}
	}
}

func TestACommentInsideAnEntryIsAnEdit(t *testing.T) {
	for _, c := range []struct{ name, plain, commented, id string }{
		{codex, "k = [\n1]\n", "k = [ # one\n1]\n", "/k"},
		{opencode, `{"mcp": {"s": {"a": 1}}}`, `{"mcp": {"s": {"a": /* one */ 1}}}`, "/mcp/s"},
	} {
		value := func(data string) string {
			doc, err := merge.Open(c.name, []byte(data), nil)
			testrepo.Must(t, err)
			value, _ := doc.Value(c.id)
			return value
		}
		if value(c.plain) == value(c.commented) {
			t.Errorf("%q has the value of %q", c.commented, c.plain)
		}
	}
}

func TestABrokenConfigIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{codex, "a = 1\r\nb = \r\n", ":2: not valid TOML"},
		{codex, "a = 1\n<<<<<<< HEAD\n", ":2: a git conflict"},
		{opencode, "{\n/* why\nnot */ // so\n\"a\": 1\n\"b\": 2}", ":5: not valid JSON"},
	} {
		if _, err := merge.Open(c.name, []byte(c.data), nil); err == nil || !strings.HasPrefix(err.Error(), c.name+c.want) {
			t.Errorf("%q: got %v, want %s", c.data, err, c.want)
		}
	}
}

func TestTOMLIsReadWithItsLines(t *testing.T) {
	root, err := merge.ReadTOML(codex, []byte("a.b = [1, 'x']\n[[r]]\n[[r]]\n[r.t]\nk = { on = true }\n"))
	testrepo.Must(t, err)
	if on := root.Get("r").Elements()[1].Get("t").Get("k").Get("on"); on.Text != "true" || on.Line != 5 || root.Get("a").Get("b").Elements()[1].Text != "x" {
		t.Errorf("got %+v", on)
	}
}

func randomTOML(r *rand.Rand) string {
	var out strings.Builder
	some := func(lines ...string) {
		for _, i := range r.Perm(len(lines)) {
			if r.IntN(2) == 0 {
				out.WriteString([]string{"", "", "\n", "# c\n", " \n\n", "\t"}[r.IntN(6)] + lines[i] + []string{"\n", " # d\n"}[r.IntN(2)])
			}
		}
	}
	servers, features := r.IntN(5), r.IntN(5)
	some(`model = "x"`, "text = '''\n[x]\n# y'''", "list = [\n [1], # e\n]", "# alone", []string{"features = { a = true }", "features.a = true", "", "", ""}[features],
		[]string{"mcp_servers = {}", "mcp_servers = { m = { url = 'x' }, n.url = 'y' }", "mcp_servers . m.url = 'x'", "", ""}[servers])
	some("[t]\nnotes = 1", "[[r]]", "# alone", []string{"", "", "", "[features]", "[features]\na = true\n[features.b]"}[features],
		[]string{"", "", "", "[ mcp_servers.m ]\nurl = 'x'", "[mcp_servers]\nm = { url = 'x' }"}[servers])
	return out.String()[:max(0, out.Len()-r.IntN(2))]
}

// checkTOML adds a key and a server, and checks that they are all that changes.
func checkTOML(t *testing.T, before string) {
	t.Helper()
	after, undo := add(t, codex, before, tomlKey+tomlFeature+tomlServer)
	was, _ := merge.DecodeTOML(codex, []byte(before))
	is, err := merge.DecodeTOML(codex, []byte(after))
	testrepo.Must(t, err)
	servers, _ := is["mcp_servers"].(map[string]any)
	if is["notes"] != "[not.a.table]\n# nor a comment" || fmt.Sprint(servers["a.b"]) != "map[tools:map[x:map[approval_mode:approve]] url:u]" {
		t.Fatalf("%q lacks the entries: %q", before, after)
	}
	features, _ := is["features"].(map[string]any)
	if on, isSet := features["ours"].(bool); on || !isSet {
		t.Fatalf("%q lacks the feature: %q", before, after)
	}
	delete(servers, "a.b")
	delete(features, "ours")
	for key, value := range was {
		if !reflect.DeepEqual(is[key], value) && fmt.Sprint(is[key]) != fmt.Sprint(value) { // nan equals nothing
			t.Fatalf("%s changed in %q: %q", key, before, after)
		}
	}
	if !isSubsequence(before, after) || undo() != before {
		t.Fatalf("not restored:\n%q\n%q\n%q", before, after, undo())
	}
}

func TestAnyLayoutOfTOMLOnlyGainsBytesAndGetsThemBack(t *testing.T) {
	for seed := range uint64(1000) {
		before := randomTOML(rand.New(rand.NewPCG(seed, 1)))
		if seed%3 == 0 {
			before = text.BOM + strings.ReplaceAll(before, "\n", "\r\n")
		}
		checkTOML(t, before)
		keyFirst, _ := add(t, codex, before, tomlKey)
		keyFirst, _ = add(t, codex, keyFirst, tomlServer)
		serverFirst, _ := add(t, codex, before, tomlServer)
		if serverFirst, _ = add(t, codex, serverFirst, tomlKey); keyFirst != serverFirst {
			t.Fatalf("seed %d: the order shows in %q:\n%q\n%q", seed, before, keyFirst, serverFirst)
		}
	}
}

// editServers adds, changes and removes servers in a random order. With reopens, the file is parsed after every step.
func editServers(t *testing.T, before string, seed uint64, servers int, reopens bool) string {
	r := rand.New(rand.NewPCG(seed, 4))
	doc, err := merge.Open(codex, []byte(before), nil)
	testrepo.Must(t, err)
	for step := range 3 * servers {
		n := step % servers
		if seed%2 == 1 {
			n = r.IntN(servers)
		}
		entries, err := merge.Entries(codex, "", fmt.Appendf(nil, "[mcp_servers.s%04d]\nurl = 'u'\nargs = [%d]\n", n, step))
		testrepo.Must(t, err)
		if e := entries[0]; step >= 2*servers || (seed%2 == 1 && r.IntN(3) == 0) {
			doc.Remove(e.ID)
		} else {
			testrepo.Must(t, doc.Put(e, func(id string) bool { return strings.HasPrefix(id, "/mcp_servers/s") && id > e.ID }))
		}
		if reopens {
			doc, err = merge.Open(codex, doc.Bytes(), nil)
			testrepo.Must(t, err)
		}
	}
	return string(doc.Bytes())
}

func TestManyEditsToTOMLGiveWhatOneAtATimeDoes(t *testing.T) {
	for seed := range uint64(400) {
		before := randomTOML(rand.New(rand.NewPCG(seed, 1))) + "\n"
		if got, want := editServers(t, before, seed, 5, false), editServers(t, before, seed, 5, true); got != want || (seed%2 == 0 && got != before) {
			t.Fatalf("seed %d, from %q:\n got %q\nwant %q", seed, before, got, want)
		}
	}
}

func TestTheWorkOnTOMLGrowsWithItsServers(t *testing.T) {
	for _, before := range []string{"model = 'a'\n", "mcp_servers = {}\n"} {
		work := func(servers int) float64 {
			return testing.AllocsPerRun(1, func() { editServers(t, before, 2, servers, false) })
		}
		if few, many := work(20), work(200); many > 12*few {
			t.Errorf("%q: %.0f allocations for 20 servers, and %.0f for 200", before, few, many)
		}
	}
}

func FuzzTOMLGetsItsBytesBack(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(randomTOML(rand.New(rand.NewPCG(seed, 2))))
	}
	f.Add("\r")
	f.Add("a = 1\r")
	f.Fuzz(func(t *testing.T, before string) {
		values, _ := merge.DecodeTOML(codex, []byte(before))
		fits := func(key string) bool {
			_, isTable := values[key].(map[string]any)
			return isTable || values[key] == nil
		}
		if _, err := merge.Open(codex, []byte(before), nil); err == nil && values["notes"] == nil && !strings.Contains(before, "a.b") &&
			!strings.Contains(before, "ours") && fits("mcp_servers") && fits("features") {
			checkTOML(t, before)
			_, err := merge.ReadTOML(codex, []byte(before))
			testrepo.Must(t, err)
		}
	})
}

func TestAnyCommentsInJSONStayAsTheyAre(t *testing.T) {
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 3))
		before := randomJSON(r, " // a\n", "\n  // b \"}\n  ", "/* c */", " /* d\n // e */ ")
		if seed%3 == 0 {
			before = strings.ReplaceAll(before, "\n", "\r\n")
		}
		if seed%4 == 0 {
			before = strings.ReplaceAll(before, `"A"]`, `"A",]`)
		}
		after, undo := add(t, gemini, before, first)
		if merge.ReadLenientJSON([]byte(after)) == nil || !isSubsequence(before, after) || undo() != before {
			t.Fatalf("seed %d: not restored:\n%q\n%q\n%q", seed, before, after, undo())
		}
	}
}
