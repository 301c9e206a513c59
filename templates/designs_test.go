package templates_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"loadout/internal/project"
	"loadout/internal/project/projecttest"
	"loadout/internal/testrepo"
)

// publicNames returns the tokens and utilities of a stylesheet, without its palette,
// which is what changes in the dark, and without the classes that base.css makes of roles.
func publicNames(css string) []string {
	declared := func(head string) (names []string) {
		for _, block := range regexp.MustCompile(`(?ms)^(?:`+head+`) \{$.*?^\}`).FindAllString(css, -1) {
			names = append(names, regexp.MustCompile(`(?m)^  --[\w-]+`).FindAllString(block, -1)...)
		}
		return names
	}
	palette := declared(`:root\.dark`)
	names := slices.DeleteFunc(declared(`:root|@theme`), func(name string) bool { return slices.Contains(palette, name) })
	return append(names, regexp.MustCompile(`(?m)^@utility \S+`).FindAllString(css, -1)...)
}

// A page keeps working across a swap only if every design defines the same names.
func TestDesignsDefineTheSameNames(t *testing.T) {
	designs, err := projecttest.Env(t, ".").Catalog.Providers("design")
	testrepo.Must(t, err)
	definedBy := map[string][]string{}
	for _, design := range designs {
		dir := projecttest.Create(t, "minimal", project.Recipe{With: []string{design.Name}, Manager: "bun"})
		checkReferences(t, dir, "bun", "")
		for _, name := range publicNames(testrepo.Read(t, dir, "src/styles/"+design.Name+".css")) {
			name = strings.TrimSpace(name)
			definedBy[name] = append(definedBy[name], design.Name)
		}
	}
	for _, name := range []string{"--primary", "--text-title", "@utility bg-hero"} {
		if definedBy[name] == nil {
			t.Errorf("%s was not found in any design", name)
		}
	}
	for name, by := range definedBy {
		if len(by) != len(designs) {
			t.Errorf("%s is defined by %v, and not once by each design", name, by)
		}
	}
}
