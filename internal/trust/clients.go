package trust

import (
	"regexp"
	"strings"
	"unicode"

	"loadout/internal/client"
	"loadout/internal/client/claude"
)

// isForOtherClient reports whether a client other than Claude Code reads a file.
// Clients also read their files in a subfolder, and most disks ignore letter case.
func isForOtherClient(name string) bool {
	paths := []string{".github/chatmodes", ".github/prompts"} // VS Code's
	for _, c := range client.All() {
		paths = append(paths, c.Paths...)
	}
	return hasPart(name, paths...)
}

// isOtherClientsAgent reports whether a file is an agent in another client's own format. It needs consent
// even without a grant: it takes the place of a restricted agent of the same name, and has every tool.
func isOtherClientsAgent(name string) bool {
	paths := []string{".github/chatmodes", ".opencode/agent", ".opencode/mode", ".opencode/modes"} // older names that still load
	for _, c := range client.All() {
		paths = append(paths, c.AgentDir)
	}
	return hasPart(name, paths...)
}

// isOpenCodeCommand reports whether OpenCode can run a file as a command, which each skill is too.
func isOpenCodeCommand(name string) bool {
	return hasPart(name, claude.SkillFile, claude.CommandDir, ".opencode/command", ".opencode/commands")
}

// importsInAnyClient adds to Claude Code's imports those that Gemini follows in instructions, and OpenCode in a command.
// They follow one in a comment or a block of code too.
func importsInAnyClient(name string, d claude.Document) []claude.Import {
	imports, body := claude.Imports(d), " "+d.Head+"\n"+d.Body
	if !isOpenCodeCommand(name) && !hasPart(name, claude.InstructionsFile, claude.FallbackFile, "GEMINI.md") {
		return imports
	}
	known := map[string]bool{}
	for _, imported := range imports {
		known[imported.Path] = true
	}
	for _, match := range regexp.MustCompile("[^\\w`]@([^\\s`,@]+)").FindAllStringSubmatch(body, -1) {
		// With a quote in it, as in from "@/lib", it names no file.
		if target := strings.TrimRight(match[1], ".;:!?)*"); target != "" && !known[target] && !strings.ContainsAny(target, `"'`) {
			imports, known[target] = append(imports, claude.Import{Path: target}), true
		}
	}
	return imports
}

func hasPart(name string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(strings.ToLower("/"+name+"/"), strings.ToLower("/"+part+"/")) {
			return true
		}
	}
	return false
}

// describing lists the frontmatter keys that only say what a file is and when it loads. In another client's
// folder any other key needs consent, since each release of a client can add one that grants something.
const describing claude.Names = "name description license compatibility metadata argument-hint applyTo globs paths alwaysApply " +
	"disable-model-invocation user-invocable"

// headForOtherClients returns a file's frontmatter if it may run or grant something in a client other than Claude Code.
// Those end it at a line of hyphens, where Claude Code ends it at any three, and OpenCode's parser evaluates one that opens with ---js.
func headForOtherClients(name, content string, d claude.Document) string {
	rest, opened := strings.CutPrefix(content, claude.Fence)
	head, _, _ := strings.Cut(rest, "\n"+claude.Fence)
	language, _, _ := strings.Cut(head, "\n")
	readAlike := d.Fault == nil && strings.TrimSpace(head) == strings.TrimSpace(d.Head)
	mayGrant := strings.ContainsFunc(language, unicode.IsLetter) || (!readAlike && mentionsGrant(head))
	if isForOtherClient(name) {
		mayGrant = mayGrant || !readAlike
		for key := range d.Fields.Members() {
			mayGrant = mayGrant || !describing.Has(key)
		}
	}
	if !opened || !mayGrant {
		return ""
	}
	return strings.TrimSpace(head)
}
