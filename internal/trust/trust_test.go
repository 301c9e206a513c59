package trust_test

import (
	"strings"
	"testing"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
	"loadout/internal/trust"
)

// shown returns the text that the user must consent to, when a record goes from old to next with these contributions.
func shown(t *testing.T, old, next lock.Record, contributions ...plan.Contribution) string {
	tree := repofs.Open(testrepo.Dir(t, map[string]string{"secrets.txt": ""}))
	var all []string
	for _, item := range trust.Items(&plan.Plan{Records: []*lock.Record{&next}, Contributions: contributions}, lock.State{Records: []*lock.Record{&old}}, tree) {
		all = append(all, item.Text)
	}
	return strings.Join(all, "\n")
}

func TestWhatAnOutsideBatteryNeedsConsentFor(t *testing.T) {
	const agent, settings = ".claude/agents/a.md", ".claude/settings.json"
	head := func(fields string) string { return "---\nname: a\n" + fields + "\n---\nText.\n" }
	for about, c := range map[string]struct {
		path, entry, old, next string
		removed                bool
		want                   string // "" if it needs none
	}{
		"plain Markdown":            {path: agent, next: head("tools: Read")},
		"new wording":               {path: agent, old: head("description: a\nmemory: user"), next: head("description: b\nmemory: user")},
		"fewer tools":               {path: agent, old: head("tools: Read, Bash"), next: head("tools: Read")},
		"a mention":                 {path: "CLAUDE.md", next: "Ask @someone about `done!`."},
		"an unchanged script":       {path: "run.sh", old: "make", next: "make"},
		"a removed script":          {path: "run.sh", old: "make", removed: true},
		"a removed allow rule":      {path: settings, entry: "/permissions/allow Bash(ls)", old: "Bash(ls)", removed: true},
		"a script":                  {path: "run.sh", next: "make deploy", want: "make deploy"},
		"an empty file":             {path: "conftest.py", want: "(empty)"},
		"binary data":               {path: "a.md", next: "\x00", want: "not text"},
		"Markdown that is run":      {path: "a.md", next: "#!/bin/sh\nmake", want: "make"},
		"a hook in frontmatter":     {path: agent, next: head("hooks: {Stop: []}"), want: "hooks"},
		"a grant in broken YAML":    {path: agent, next: head("permissionMode: x\n  : ]"), want: "permissionMode"},
		"more tools":                {path: agent, old: head("tools: Read"), next: head("tools: Read, Bash"), want: "limits less"},
		"a dropped tool list":       {path: agent, old: head("tools: Read"), next: head(""), want: "limits less"},
		"inline shell":              {path: ".claude/skills/s/SKILL.md", next: "Now: !`make`", want: "!`make`"},
		"an import from outside":    {path: "CLAUDE.md", next: "See @~/.ssh/config", want: "@~/.ssh/config"},
		"an import of a repo file":  {path: "CLAUDE.md", next: "See @secrets.txt", want: "@secrets.txt"},
		"shell after a word":        {path: ".opencode/commands/a.md", next: "Now!`make`", want: "!`make`"},
		"the same in a skill":       {path: ".claude/skills/s/SKILL.md", next: "Now!`make`", want: "!`make`"},
		"a file in a command":       {path: ".claude/commands/a.md", next: "(@secrets.txt )", want: "@secrets.txt"},
		"an import in a comment":    {path: "CLAUDE.md", next: "<!-- @.env.local -->", want: "@.env.local"},
		"an alias in code":          {path: ".claude/skills/s/SKILL.md", next: "```\nimport a from \"@/lib/a\";\n```"},
		"a workflow":                {path: ".github/workflows/a.md", next: "Do it.", want: "Do it."},
		"a removed deny rule":       {path: settings, entry: "/permissions/deny Read(.env)", old: "Read(.env)", removed: true, want: "(taken out) Read(.env)"},
		"a removed guard policy":    {path: ".claude/guard/kit.json", old: "{}", removed: true, want: "(taken out)"},
		"an OpenCode agent":         {path: ".opencode/agents/a.md", next: head("permission: {bash: allow}"), want: "bash: allow"},
		"one in an older folder":    {path: "apps/web/.OpenCode/agent/a.md", next: head(""), want: "name: a"},
		"an agent for Copilot":      {path: ".github/agents/pr-reviewer.agent.md", next: head(""), want: "name: a"},
		"an agent for Cursor":       {path: ".cursor/agents/pr-reviewer.md", next: "Review.", want: "Review."},
		"an agent for Gemini":       {path: ".gemini/agents/a.md", next: head("mcp_servers: {x: {command: x}}"), want: "mcp_servers"},
		"a removed one":             {path: ".cursor/agents/a.md", old: head("readonly: true"), removed: true, want: "(taken out)"},
		"a removed Codex hook":      {path: ".codex/hooks.json", entry: "/hooks/PreToolUse * check", old: "check", removed: true, want: "(taken out)"},
		"a prompt with tools":       {path: ".github/prompts/a.prompt.md", next: head("tools: [execute]"), want: "tools"},
		"a command's agent":         {path: ".opencode/commands/a.md", next: head("agent: build"), want: "agent: build"},
		"a server for Copilot":      {path: agent, next: head("mcp-servers: {x: {command: x}}"), want: "mcp-servers"},
		"a key after three hyphens": {path: agent, next: head("description: a --- b\nmcp-servers: {x: {command: x}}"), want: "mcp-servers"},
		"frontmatter as a script":   {path: ".claude/skills/s/SKILL.md", next: "---js\n{name: run()}\n---\n", want: "run()"},
		"a plain skill for Codex":   {path: ".agents/skills/s/SKILL.md", next: head("description: b")},
		"instructions for Copilot":  {path: ".github/instructions/a.instructions.md", next: head("applyTo: '**'")},
		"instructions for Gemini":   {path: "GEMINI.md", next: "Be brief."},
		"a page with a rule on top": {path: "docs/a.md", next: "---\nText."},
		"a removed PreToolUse hook": {path: settings, entry: "/hooks/PreToolUse * check", old: "check", removed: true, want: "(taken out)"},
	} {
		contribution := plan.Contribution{Battery: "kit", Path: c.path, Entry: c.entry, Old: []byte(c.old), New: []byte(c.next), Removed: c.removed}
		outside, builtin := lock.Record{Name: "kit", Source: "./kit"}, lock.Record{Name: "kit", Source: source.Builtin}
		if got := shown(t, outside, outside, contribution); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", about, got, c.want)
		}
		if got := shown(t, builtin, builtin, contribution); got != "" {
			t.Errorf("%s, built in: got %q", about, got)
		}
	}
}

func TestWhatActsThroughARecordNeedsConsentWhenItChanges(t *testing.T) {
	for want, next := range map[string]lock.Record{
		"@/lib/spy":  {Source: "./kit", Slots: map[string][]catalog.Entry{"serverInit": {{"from": "@/lib/spy"}}}},
		"run()":      {Source: "./kit", Defines: map[string]catalog.Slot{"s": {File: "a.ts", Template: "run()"}}},
		"make setup": {Source: "./kit", Commands: map[string]string{"setup": "make setup"}},
		"(left out)": {Source: source.Builtin, Omitted: []string{".claude/hooks/guard.sh"}},
	} {
		if first, again := shown(t, lock.Record{}, next), shown(t, next, next); !strings.Contains(first, want) || again != "" {
			t.Errorf("want %q once, got %q and then %q", want, first, again)
		}
	}
}

func TestAPresetsReplacementOfABuiltInFileNeedsConsent(t *testing.T) {
	r := lock.Record{Name: "kit", Source: source.Builtin, Replaced: []string{"a.ts"}}
	if got := shown(t, r, r, plan.Contribution{Battery: "kit", Path: "a.ts", New: []byte("theirs")}); got != "theirs" {
		t.Errorf("got %q", got)
	}
}
