package trust

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"loadout/internal/client/claude"
	"loadout/internal/plan"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// markdownChange returns the parts of a Markdown file that run or grant something, if they are new
// or changed. It adds the frontmatter if that now allows more than it did.
func markdownChange(c plan.Contribution, after *repofs.Tree) string {
	is := activeParts(c.Path, c.New, after)
	was := activeParts(c.Path, c.Old, after)
	if next := claude.ReadDocument(c.New); limitsLess(claude.ReadDocument(c.Old), next) {
		return "(it limits less than before)\n" + strings.TrimSpace(next.Head) + "\n" + is
	}
	if is == was {
		return ""
	}
	return is
}

// limitsLess reports whether frontmatter has lost its hooks, or gives more tools.
func limitsLess(old, next claude.Document) bool {
	gains := func(from, to claude.Document, key string) bool {
		had := claude.NameList(from.Fields.Get(key))
		return slices.ContainsFunc(claude.NameList(to.Fields.Get(key)), func(e claude.Entry) bool {
			return !slices.ContainsFunc(had, func(other claude.Entry) bool { return other.Text == e.Text })
		})
	}
	lost := func(key string) bool { return old.Fields.Get(key).Given() && !next.Fields.Get(key).Given() }
	return lost("hooks") || lost("tools") || (old.Fields.Get("tools").Given() && gains(old, next, "tools")) ||
		gains(next, old, "disallowedTools")
}

// grants lists the frontmatter keys with which Markdown runs something or widens what may be done.
const grants = "hooks allowed-tools allowedTools permissionMode mcpServers mcp-servers memory initialPrompt shell"

// activeParts returns the parts of a Markdown file that run or grant something: the
// frontmatter if it has hooks or grants, inline shell, and imports of anything but the repo's Markdown.
func activeParts(name string, data []byte, after *repofs.Tree) string {
	if strings.HasPrefix(string(data), "#!") {
		return string(data) // it is written as an executable
	}
	var parts []string
	d := claude.ReadDocument(data)
	if head := headForOtherClients(name, string(text.Clean(data)), d); head != "" {
		parts = append(parts, head)
	} else if hasGrants(d) {
		parts = append(parts, strings.TrimSpace(headWithoutDescription(d)))
	}
	parts = append(parts, inlineShell(string(data), isOpenCodeCommand(name))...)
	for _, imported := range importsInAnyClient(name, d) {
		// OpenCode looks for it from the repo's root.
		if mayBePrivate(after, path.Dir(name), imported.Path) || (isOpenCodeCommand(name) && mayBePrivate(after, ".", imported.Path)) {
			parts = append(parts, "@"+imported.Path)
		}
	}
	return strings.Join(parts, "\n")
}

// mayBePrivate reports whether an import names anything but the repo's Markdown. What is not there, such as @someone or @types/node, is only a word.
func mayBePrivate(files *repofs.Tree, dir, imported string) bool {
	written := strings.TrimRight(imported, ".,;:!?)")
	target := path.Join(dir, written)
	outside := strings.HasPrefix(written, "~") || path.IsAbs(written) || !fs.ValidPath(target)
	return outside || (path.Ext(target) != ".md" && (strings.HasPrefix(path.Base(target), ".") || files.Has(target)))
}

// inlineShell returns the commands that Claude Code runs as it loads a skill.
// It takes !`…` for one only after white space, so `done!` is a word. OpenCode takes it anywhere.
func inlineShell(body string, anywhere bool) (commands []string) {
	for i := 0; i < len(body); i++ {
		closer := "`"
		switch rest := body[i:]; {
		case strings.HasPrefix(rest, "```!"):
			closer = "```"
		case !strings.HasPrefix(rest, "!`") || (endsInWord(body[max(0, i-20):i]) && (!anywhere || !strings.Contains(rest[2:], "`"))):
			continue
		}
		start := i + len(closer) + 1
		command, _, _ := strings.Cut(body[start:], closer)
		commands = append(commands, body[i:start]+command+closer)
		i = start - 1
	}
	return commands
}

// endsInWord reports whether s ends in the middle of a word. It is false where the body starts, and after a placeholder such as $1, which may end in a space.
func endsInWord(s string) bool {
	word := s[strings.LastIndexFunc(s, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf })+1:]
	return word != "" && word[0] < utf8.RuneSelf && !strings.Contains(word, "$") && !strings.HasSuffix(word, claude.Fence)
}

func hasGrants(d claude.Document) bool {
	hasKey := func(key string) bool { return d.Fields.Get(key) != nil }
	return slices.ContainsFunc(strings.Fields(grants), hasKey) || hasKey("<<") || (d.Fault != nil && mentionsGrant(d.Head))
}

// mentionsGrant is for frontmatter that a client may parse though we cannot. There a key's name is enough, or an escape that could spell one.
func mentionsGrant(head string) bool {
	return slices.ContainsFunc(strings.Fields(grants+` \`), func(key string) bool { return strings.Contains(head, key) })
}

// headWithoutDescription returns frontmatter without its one-line description, so that new wording asks for no new consent.
func headWithoutDescription(d claude.Document) string {
	lines := strings.Split(d.Head, "\n")
	if description := d.Fields.Get("description"); description != nil && d.Fault == nil {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "description: "+description.Text })
	}
	return strings.Join(lines, "\n")
}
