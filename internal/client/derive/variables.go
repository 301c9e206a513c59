package derive

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// piece is a part of a string in .mcp.json: plain text, or ${variable} with text as its default.
type piece struct{ variable, text string }

func pieces(s string) (all []piece) {
	at := 0
	if strings.Contains(s, "${") {
		for _, m := range regexp.MustCompile(`\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}`).FindAllStringSubmatchIndex(s, -1) {
			p := piece{variable: s[m[2]:m[3]]}
			if m[4] >= 0 {
				p.text = s[m[4]:m[5]]
			}
			all, at = append(all, piece{text: s[at:m[0]]}, p), m[1]
		}
	}
	return slices.DeleteFunc(append(all, piece{text: s[at:]}), func(p piece) bool { return p == piece{} })
}

// variables returns the variables in some strings.
func variables(values ...string) (all []piece) {
	for _, value := range values {
		all = append(all, slices.DeleteFunc(pieces(value), func(p piece) bool { return p.variable == "" })...)
	}
	return all
}

// rewrite writes a string with a client's own spelling of plain text and of variables.
func rewrite(s string, plain func(text string) string, variable func(p piece) string) string {
	var out strings.Builder
	for _, p := range pieces(s) {
		if p.variable == "" {
			out.WriteString(plain(p.text))
		} else {
			out.WriteString(variable(p))
		}
	}
	return out.String()
}

func asItIs(text string) string { return text }

// localValues returns the strings of a server that runs on this machine.
func (s *server) localValues() []string {
	return slices.AppendSeq(slices.Clone(s.command), maps.Values(s.env))
}

// throughShell makes sh expand the server's variables, for a client that cannot. It returns their names.
func (s *server) throughShell() (names []string) {
	for _, p := range variables(s.localValues()...) {
		names = append(names, p.variable)
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace
	word := func(value string) string {
		return `"` + rewrite(value, escape, func(p piece) string {
			if p.text == "" {
				return "${" + p.variable + "}"
			}
			return "${" + p.variable + `:-"` + escape(p.text) + `"}`
		}) + `"`
	}
	script, exports, plain := "set --", "", map[string]string{}
	for _, arg := range s.command {
		script += " " + word(arg)
	}
	for _, name := range s.names() {
		if len(variables(s.env[name])) == 0 {
			plain[name] = s.env[name]
		} else {
			exports += " " + word(name+"="+s.env[name])
		}
	}
	if exports != "" {
		script += "; export" + exports
	}
	s.command, s.env = []string{"sh", "-c", script + `; exec "$@"`}, plain
	slices.Sort(names)
	return slices.Compact(names)
}

func hasDefault(values ...string) bool {
	return slices.ContainsFunc(variables(values...), func(p piece) bool { return p.text != "" })
}

// fixDefaults puts each default in place of its variable, in a remote server's address and headers.
// No client but Claude Code, Copilot and Gemini has defaults, and no shell runs for such a server.
func (j *job) fixDefaults(s *server) {
	fix := func(value string) string {
		return rewrite(value, asItIs, func(p piece) string {
			if p.text == "" {
				return "${" + p.variable + "}"
			}
			j.note("The MCP server %s always gets the default of %s, since %s cannot choose between the two.", s.name, p.variable, j.to.Title)
			return p.text
		})
	}
	s.url, s.headers = fix(s.url), maps.Clone(s.headers)
	for _, name := range slices.Sorted(maps.Keys(s.headers)) {
		s.headers[name] = fix(s.headers[name])
	}
}

// mapValues returns a map with each value rewritten.
func mapValues[T any](m map[string]string, f func(string) T) map[string]T {
	out := make(map[string]T, len(m))
	for key, value := range m {
		out[key] = f(value)
	}
	return out
}

func mapList[T any](list []string, f func(string) T) (out []T) {
	for _, item := range list {
		out = append(out, f(item))
	}
	return out
}
