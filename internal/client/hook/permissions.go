package hook

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/guard"
	"loadout/internal/guard/policy"
	"loadout/internal/text"
)

// permission is a deny or ask rule in the repo's settings for Claude Code, which the other clients ignore.
type permission struct {
	claude.Permission
	verdict guard.Verdict
}

// permissions has the deny rules first.
type permissions []permission

func readPermissions(root string) (rules permissions) {
	for _, file := range []string{claude.SettingsFile, claude.LocalSettingsFile} {
		var settings struct{ Permissions struct{ Ask, Deny []string } }
		data, _ := os.ReadFile(filepath.Join(root, file))
		_ = json.Unmarshal(text.Clean(data), &settings) // Claude Code, too, takes no rule from a broken file
		add := func(list []string, decision guard.Decision, effect string) {
			for _, rule := range list {
				if parsed, ok := claude.ParsePermission(rule); ok {
					rules = append(rules, permission{parsed, guard.Verdict{
						Decision: decision, Rule: "settings-permission", Reason: file + effect + rule,
					}})
				}
			}
		}
		add(settings.Permissions.Deny, guard.Deny, " denies ")
		add(settings.Permissions.Ask, guard.Ask, " asks before ")
	}
	slices.SortStableFunc(rules, func(a, b permission) int { return int(b.verdict.Decision - a.verdict.Decision) })
	return rules
}

func (rules permissions) first(matches func(permission) bool) guard.Verdict {
	if i := slices.IndexFunc(rules, matches); i >= 0 {
		return rules[i].verdict
	}
	return guard.Verdict{}
}

// forTool applies the rules that name a whole tool, or one of its arguments.
func (rules permissions) forTool(call guard.Call) guard.Verdict {
	return rules.first(func(rule permission) bool {
		if !claude.Covers(claude.Canonical(rule.Tool), call.Tool) && !policy.Word(rule.Tool, call.Tool) {
			return false
		}
		field, pattern, _ := strings.Cut(rule.Spec, ":")
		switch {
		case !rule.Scoped || rule.Spec == "*":
			return true
		case call.Tool == "WebFetch": // Gemini's addresses are in its prompt
			return slices.ContainsFunc(strings.Fields(firstText(call.Input, "url prompt")), func(word string) bool {
				address, err := url.Parse(word)
				return err == nil && address.Host != "" && policy.Word(pattern, strings.ToLower(address.Hostname()))
			})
		case call.Kind == guard.Delegate:
			return matchesText(rule.Spec, firstText(call.Input, agentFields+" skill name"))
		}
		value, given := call.Input[field]
		return call.Kind == guard.MCP && given && matchesText(pattern, fmt.Sprint(value))
	})
}

// forSubject returns the guard's way to apply the rules that name a command or a path.
func (rules permissions) forSubject(g *guard.Guard) guard.Permissions {
	return func(kind guard.Kind, subject string) guard.Verdict {
		return rules.first(func(rule permission) bool {
			switch {
			case !rule.Scoped:
				return false
			case kind == guard.Run:
				return rule.Tool == "Bash" && matchesText(rule.Spec, subject)
			}
			isForKind := (kind == guard.Read && rule.Tool == "Read") || (kind == guard.Write && rule.Tool == "Edit")
			return isForKind && policy.Paths(pathPatterns(g, rule.Spec), subject)
		})
	}
}

// matchesText matches a command as Claude Code does: * is any text, \* is a star, and a last word of * may be absent.
func matchesText(pattern, subject string) bool {
	if head, _, _ := strings.Cut(pattern, "*"); !strings.HasPrefix(subject, strings.TrimRight(head, ` :\`)) {
		return false
	}
	if prefix, found := strings.CutSuffix(pattern, ":*"); found {
		pattern = prefix + " *"
	}
	const star, bar = "\x01", "\x02" // policy.Word gives both characters a meaning
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, `\*`, star), "|", bar)
	subject = strings.ReplaceAll(strings.ReplaceAll(subject, "*", star), "|", bar)
	return policy.Word(pattern+"|"+strings.TrimSuffix(pattern, " *"), subject)
}

// pathPatterns writes a rule's path as the policy would. One that names a folder covers all in it.
func pathPatterns(g *guard.Guard, spec string) []string {
	spec = strings.TrimSuffix(spec, "/")
	switch {
	case strings.HasPrefix(spec, "//"):
		spec = g.Short(spec[1:])
	case strings.HasPrefix(spec, "./"):
		spec = spec[1:]
	case !strings.Contains(spec, "/"):
		spec = "**/" + spec
	}
	return []string{spec, spec + "/**"}
}
