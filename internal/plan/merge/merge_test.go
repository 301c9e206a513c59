package merge_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

const settings = ".claude/settings.json"

func never(string) bool { return false }

// add puts a fragment's new entries in, and returns the result with the function that takes them out.
func add(t testing.TB, name, before, fragment string) (after string, undo func() string) {
	t.Helper()
	entries, err := merge.Entries(name, "kit", []byte(fragment))
	testrepo.Must(t, err)
	doc, err := merge.Open(name, []byte(before), nil)
	testrepo.Must(t, err)
	var added []string
	for _, e := range entries {
		if _, found := doc.Value(e.ID); !found {
			testrepo.Must(t, doc.Put(e, never))
			added = append(added, e.ID)
		}
	}
	after, shape := string(doc.Bytes()), doc.Shape(entries)
	return after, func() string {
		doc, err := merge.Open(name, []byte(after), []merge.Shape{shape})
		testrepo.Must(t, err)
		for _, id := range added {
			doc.Remove(id)
		}
		return string(doc.Bytes())
	}
}

func TestEntriesGoInLikeTheirNeighboursAndComeOutWithoutATrace(t *testing.T) {
	const deny = `{"permissions": {"deny": ["M"]}}`
	const hook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a && b"}]}]}}`
	for _, c := range []struct{ about, name, before, fragment, want string }{
		{"a new file", settings, "", deny, "{\n  \"permissions\": {\n    \"deny\": [\n      \"M\"\n    ]\n  }\n}\n"},
		{"two bytes", settings, "{}", `{"a": 1}`, "{\n  \"a\": 1\n}"},
		{"tabs, CRLF and a BOM", settings, text.BOM + "{\r\n\t\"z\": 1\r\n}", deny,
			text.BOM + "{\r\n\t\"permissions\": {\r\n\t\t\"deny\": [\r\n\t\t\t\"M\"\r\n\t\t]\r\n\t},\r\n\t\"z\": 1\r\n}"},
		{"an inline list", settings, `{"permissions": {"deny": [ "A", "Z" ]}}`, deny, `{"permissions": {"deny": [ "A", "M", "Z" ]}}`},
		{"ahead of an inline list", settings, `{"permissions": {"deny": ["Z"]}}`, deny, `{"permissions": {"deny": ["M", "Z"]}}`},
		{"a padded empty list", settings, "{\n \"permissions\": {\n  \"deny\": [ ]\n }\n}", deny, "{\n \"permissions\": {\n  \"deny\": [\n   \"M\"\n  ]\n }\n}"},
		{"the same rule, escaped", settings, `{"permissions": {"deny": ["\u004d"]}}`, deny, `{"permissions": {"deny": ["\u004d"]}}`},
		{"a repeated key, where the last counts", settings, `{"permissions": {"deny": ["M"]}, "permissions": {"deny": ["A"]}}`, deny,
			`{"permissions": {"deny": ["M"]}, "permissions": {"deny": ["A", "M"]}}`},
		{"a hook beside the user's", settings, `{"hooks": {"Stop": [{"hooks": [{"command": "a"}]}]}}`, hook,
			`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a && b"}]}, {"hooks": [{"command": "a"}]}]}}`},
		{"the same hook in the user's group", settings, `{"hooks": {"Stop": [{"matcher": "", "hooks": [{"command": "x"}, {"command": "a \u0026\u0026 b"}]}]}}`, hook,
			`{"hooks": {"Stop": [{"matcher": "", "hooks": [{"command": "x"}, {"command": "a \u0026\u0026 b"}]}]}}`},
		{"a server of the same name", ".mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`, `{"mcpServers": {"s": {"url": "y"}}}`, `{"mcpServers": {"s": {"command": "x"}}}`},
		{"sorted dependencies", "package.json", `{"dependencies": {"a": "1", "z": "1"}}`, `{"dependencies": {"@s/p": "2", "m": "2"}}`,
			`{"dependencies": {"@s/p": "2", "a": "1", "m": "2", "z": "1"}}`},
		{"Markdown", "CLAUDE.md", "# Mine\n", "\nText\n\n", "# Mine\n\n<!-- loadout:begin kit -->\nText\n<!-- loadout:end kit -->\n"},
		{"no final newline", ".gitignore", "a\r\nb", "c\n", "a\r\nb\r\n\r\n# loadout:begin kit\r\nc\r\n# loadout:end kit"},
		{"variables", ".env.example", "export A=1 # é\n# B=\n", "A=\n# Why\nB=\n", "export A=1 # é\n# B=\n\n# Why\nB=\n"},
	} {
		t.Run(c.about, func(t *testing.T) { addsAndRestores(t, c.name, c.before, c.fragment, c.want) })
	}
}

func addsAndRestores(t *testing.T, name, before, fragment, want string) {
	t.Helper()
	after, undo := add(t, name, before, fragment)
	if after != want {
		t.Errorf("added:\n got %q\nwant %q", after, want)
	}
	if got := undo(); got != before {
		t.Errorf("removed:\n got %q\nwant %q", got, before)
	}
}

func TestAFileThatDoesNotParseIsNamedWithItsLineAndCause(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{settings, "{\n  // why\n}", ":2: not valid JSON: a comment"},
		{settings, text.BOM + "{\r\n\"a\": [1,\r\n]}", ":2: not valid JSON: a trailing comma"},
		{settings, "{\n\"a\": 1\n\"b\": 2}", ":3: not valid JSON"},
		{settings, "{\n\"a\": 1,", ":2: not valid JSON: unexpected end"},
		{settings, "{\n<<<<<<< HEAD\n", ":2: a git conflict"},
		{settings, "[]", ":1: expected a JSON object"},
		{".gitignore", "\xff\xfea\x00", ":1: the file is not UTF-8"},
		{"CLAUDE.md", "a\n<!-- loadout:begin x -->\n", ":2: this block has no end"},
		{"CLAUDE.md", "<!-- loadout:end x -->\n", ":1: this block has no beginning"},
		{".gitignore", strings.Repeat("# loadout:begin x\n# loadout:end x\n", 2), ":3: a second block"},
	} {
		if _, err := merge.Open(c.name, []byte(c.data), nil); err == nil || !strings.HasPrefix(err.Error(), c.name+c.want) {
			t.Errorf("%q: got %v, want %s", c.data, err, c.want)
		}
	}
}

func TestAValueOfTheWrongTypeIsNotOverwritten(t *testing.T) {
	entries, _ := merge.Entries(settings, "kit", []byte(`{"permissions": {"deny": ["M"]}}`))
	doc, _ := merge.Open(settings, []byte("{\"permissions\": {\n\"deny\": null}}"), nil)
	if err := doc.Put(entries[0], never); err == nil || !strings.Contains(err.Error(), ":2: permissions.deny must be a list") {
		t.Fatalf("got %v", err)
	}
}

// randomJSON writes settings with white space wherever JSON allows it, and with any comments that are given.
func randomJSON(r *rand.Rand, comments ...string) string {
	spaces := append([]string{"", "", " ", "\n", "\n  ", "\n\n\t", "\n    "}, comments...)
	space := func() string { return spaces[r.IntN(len(spaces))] }
	group := func(open, end string, items ...string) string {
		var kept []string
		for _, i := range r.Perm(len(items)) {
			if r.IntN(3) > 0 {
				kept = append(kept, space()+items[i]+space())
			}
		}
		return open + strings.Join(kept, ",") + space() + end
	}
	key := func(name, value string) string { return `"` + name + `"` + space() + ":" + space() + value }
	rules := func() string { return group("[", "]", `"A"`, `"M"`, `"Z \u00e9"`) }
	hooks := group("[", "]", `{"hooks": []}`, `{"matcher": "Bash", "hooks": [{"command": "mine"}]}`, `7`)
	return space() + group("{", "}", key("model", `"x"`), key("env", group("{", "}", key("K", "1"))),
		key("permissions", group("{", "}", key("allow", rules()), key("deny", rules()))),
		key("hooks", group("{", "}", key("Stop", hooks), key("PreToolUse", hooks)))) + space()
}

const (
	first  = `{"env": {"A": "1"}, "permissions": {"deny": ["B", "M"], "ask": ["Q"]}, "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "a"}, {"command": "b"}]}]}}`
	second = `{"permissions": {"deny": ["0", "N"], "allow": ["Y"]}, "hooks": {"PreToolUse": [{"hooks": [{"command": "c"}]}], "Setup": [{"hooks": [{"command": "d"}]}]}}`
)

func isSubsequence(short, long string) bool {
	for i := range len(long) {
		if short != "" && long[i] == short[0] {
			short = short[1:]
		}
	}
	return short == ""
}

func TestAnyLayoutOfJSONOnlyGainsBytesAndGetsThemBack(t *testing.T) {
	for seed := range uint64(2000) {
		before := randomJSON(rand.New(rand.NewPCG(seed, 1)))
		if seed%3 == 0 {
			before = strings.ReplaceAll(before, "\n", "\r\n")
		}
		after, undo := add(t, settings, before, first)
		switch {
		case !json.Valid([]byte(after)):
			t.Fatalf("seed %d: not JSON: %q", seed, after)
		case !isSubsequence(before, after):
			t.Fatalf("seed %d: lost bytes:\n%q\n%q", seed, before, after)
		case undo() != before:
			t.Fatalf("seed %d: not restored:\n%q\n%q", seed, before, undo())
		}
		both, _ := add(t, settings, after, second)
		other, _ := add(t, settings, before, second)
		if other, _ = add(t, settings, other, first); both != other {
			t.Fatalf("seed %d: the order shows in %q:\n%q\n%q", seed, before, both, other)
		}
	}
}

func FuzzTextFilesGetTheirBytesBack(f *testing.F) {
	for _, seed := range []string{"", "\n", "a", "a\n\n\n", text.BOM, "a\r\nb\nc", "# A\nA=1\n\n", "\r\n", "a\r", " \n "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		for _, name := range []string{"CLAUDE.md", ".gitignore", ".env.example"} {
			if _, err := merge.Open(name, []byte(before), nil); err != nil {
				continue
			}
			if _, undo := add(t, name, before, "# Why\nNEW=1\nNEWER=2\n"); undo() != before {
				t.Errorf("%s: %q came back as %q", name, before, undo())
			}
		}
	})
}

func BenchmarkAddToSettings(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		rules := make([]string, n)
		for i := range rules {
			rules[i] = fmt.Sprintf("Bash(tool-%d *)", i)
		}
		before, _ := json.MarshalIndent(map[string]any{"permissions": map[string]any{"deny": rules}}, "", "  ")
		b.Run(fmt.Sprint(n, "-rules"), func(b *testing.B) {
			for b.Loop() {
				add(b, settings, string(before), first)
			}
		})
	}
}

func TestAnExportedVariableIsFoundWhateverSpaceFollowsTheWord(t *testing.T) {
	for _, line := range []string{"export KEY=1\n", "export\tKEY=1\n", "export\u00a0KEY =1\n"} {
		doc, err := merge.Open(".env.example", []byte(line), nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, found := doc.Value("KEY"); !found {
			t.Errorf("KEY is not found in %q", line)
		}
	}
}
