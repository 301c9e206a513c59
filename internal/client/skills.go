package client

import (
	"strings"
	"unicode/utf8"

	"loadout/internal/client/claude"
	"loadout/internal/tree"
	"loadout/internal/yamlfile"
)

// MaxSkillDescription is the most characters that Copilot takes in a skill's description.
const MaxSkillDescription = 1024

const maxSkillName = 64

// SkillFault returns why a client skips a skill's frontmatter, which Claude Code is more lenient with, or "".
// A copy with plain frontmatter has none of these faults.
func SkillFault(to string, d claude.Document) string {
	isOtherThan := func(key string, kind tree.Kind) bool { return d.Fields.Get(key).Given() && !d.Fields.Get(key).Is(kind) }
	switch {
	case to == Cursor: // it has not been run
	case d.Fields == nil:
		return "it has no frontmatter that parses"
	case to != Copilot && (d.Fields.Get("name").Scalar() == "" || d.Fields.Get("description").Scalar() == ""):
		return "it lacks a name or a description"
	case (to == Copilot || to == OpenCode) && (isOtherThan("name", tree.String) || isOtherThan("description", tree.String)):
		return "its name or its description is not text"
	case to == Codex && isOtherThan("metadata", tree.Map):
		return "its metadata is not a map"
	case to != Copilot:
	case !isStrictYAML(d):
		return "its frontmatter has a value that needs quotes"
	case isOtherThan("argument-hint", tree.String):
		return "its argument-hint needs quotes"
	case isOtherThan("disable-model-invocation", tree.Bool) || isOtherThan("user-invocable", tree.Bool):
		return "a switch in its frontmatter is neither true nor false"
	case utf8.RuneCountInString(d.Fields.Get("description").Scalar()) > MaxSkillDescription:
		return "its description has more than 1,024 characters"
	}
	return ""
}

// isStrictYAML reports whether frontmatter parses as it stands, without the quotes that Claude Code adds.
func isStrictYAML(d claude.Document) bool {
	_, fault := yamlfile.Tree(d.Head)
	return fault == nil
}

// SkillNameFault returns why a client skips a skill of that name, or "".
func SkillNameFault(to, name string) string {
	const marks = "-_.: "
	switch {
	case (to == Codex || to == Copilot) && utf8.RuneCountInString(name) > maxSkillName:
		return "its name has more than 64 characters"
	case to == Copilot && (strings.IndexAny(name, marks) == 0 || strings.Trim(strings.ToLower(name), marks+"abcdefghijklmnopqrstuvwxyz0123456789") != ""):
		return "its name must be made of a to z, digits and hyphens"
	}
	return ""
}
