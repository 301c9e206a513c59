package templatetest

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog/resolve"
	"loadout/internal/dev/testrepo"
	"loadout/internal/project/projecttest"
)

// A rule's tag, as in "**DB-7** (lint, test)", says what enforces it, and a rule with no tag is left
// to review. Each battery is tried with only what it requires, so a check must come with its rule.
func TestEachRuleIsEnforcedAsItsTagSays(t *testing.T) {
	examples := checkExamples(t)
	rule := regexp.MustCompile(`\*\*([A-Z][A-Z0-9]+-\d+)\*\* (?:\(((?:types|runtime|lint|test)[a-z, ]*)\))?`)
	tagged := 0
	for _, name := range projecttest.Env(t, ".").Catalog.Names() {
		t.Run(name, func(t *testing.T) {
			dir := projecttest.Create(t, "", resolve.Recipe{With: []string{name}, Manager: "bun"})
			rules, means := readEnforcement(t, dir)
			for _, match := range rule.FindAllStringSubmatch(rules, -1) {
				id, tags := match[1], strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' || r == ' ' })
				tagged += len(tags)
				named := regexp.MustCompile(`\b` + id + `\b`)
				for _, tag := range tags {
					if !named.MatchString(means[tag]) {
						t.Errorf("%s is tagged %s, but nothing of that kind names it", id, tag)
					}
				}
				isLinted := strings.Contains(means["lint"], `"`+id+": ")
				if isLinted && !slices.Contains(tags, "lint") {
					t.Errorf("lint reports %s, whose rule has no (lint) tag", id)
				}
				if strings.Contains(means["rules.ts"], id+": ") && !strings.Contains(examples, "test "+id) {
					t.Errorf("%s has no bad example in e2e/testdata/checks", id)
				}
				// The examples' app has neon, whose check differs from supabase's only in its id.
				if isLinted && id != "SUPA-5" && !regexp.MustCompile(`<- (\S+, )*`+id+`\b`).MatchString(examples) {
					t.Errorf("%s has no bad example in e2e/testdata/checks", id)
				}
			}
			for _, match := range regexp.MustCompile(`"([A-Z][A-Z0-9]+-\d+): `).FindAllStringSubmatch(means["lint"], -1) {
				if !strings.Contains(rules, "**"+match[1]+"**") && strings.Contains(rules, "**SEC-1**") {
					t.Errorf("lint reports %s, which no rule has", match[1])
				}
			}
		})
	}
	if tagged == 0 {
		t.Error("no rule has a tag")
	}
}

func checkExamples(t *testing.T) (text string) {
	names, err := filepath.Glob("../e2e/testdata/checks/*.txtar")
	testrepo.Must(t, err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		testrepo.Must(t, err)
		text += string(data)
	}
	return text
}

// readEnforcement returns a project's rules, and by tag the text of the files that can enforce one.
func readEnforcement(t *testing.T, dir string) (rules string, means map[string]string) {
	docs, paths := prose(t, dir)
	means = map[string]string{}
	for _, name := range paths {
		switch isCheck := strings.HasPrefix(name, "scripts/checks/"); {
		case strings.HasPrefix(name, ".claude/rules/"):
			rules += docs[name]
		case path.Ext(name) == ".grit":
			if !strings.Contains(testrepo.Read(t, dir, "src/generated/lint-plugins.json"), name) {
				t.Errorf("lint does not run %s", name)
			}
			fallthrough
		case name == "src/generated/lint-imports.json":
			means["lint"] += testrepo.Read(t, dir, name)
		case isCheck || strings.HasSuffix(name, ".test.ts"):
			text := testrepo.Read(t, dir, name)
			means["test"] += text
			if strings.HasSuffix(name, ".rules.ts") {
				means["rules.ts"] += text
			}
			// The type check fails if a line that is marked so compiles.
			means["types"] += strings.Join(regexp.MustCompile(`@ts-expect-error .*|.*\n\s*expectTypeOf`).FindAllString(text, -1), "\n")
		case strings.HasPrefix(name, "src/lib/") && path.Ext(name) == ".ts":
			means["runtime"] += strings.Join(regexp.MustCompile(`new Error\(\s*".*`).FindAllString(testrepo.Read(t, dir, name), -1), "\n")
		}
	}
	return rules, means
}
