package claude

import "strings"

// PatternFlaw returns why a pattern in a paths field matches no file, or nil. Patterns act like those of .gitignore.
func PatternFlaw(pattern string) *Flaw {
	if negated, found := strings.CutPrefix(pattern, "!"); found {
		flaw := PatternFlaw(strings.TrimLeft(negated, "!"))
		if flaw != nil {
			flaw.Better = "!" + flaw.Better
		}
		return flaw
	}
	segments := strings.Split(pattern, "/")
	escaped := false
	for i, segment := range segments {
		if isRouteParameter(segment) {
			segments[i] = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(segment)
			escaped = true
		}
	}
	switch rest, dotted := strings.CutPrefix(pattern, "./"); {
	case pattern == "." || pattern == "./":
		return &Flaw{Why: "names no file", Better: "**/*"}
	case dotted && strings.Contains(strings.TrimSuffix(rest, "/"), "/"):
		return &Flaw{"starts with ./", rest, true}
	case dotted: // without a slash in it, it would match at any depth
		return &Flaw{"starts with ./", "/" + rest, true}
	case segments[0] == ".." || segments[0] == "~":
		return &Flaw{Why: "leads out of the repo, and patterns start at its root", Better: strings.TrimLeft(pattern, "./~")}
	case strings.Contains(pattern, "//") || strings.Contains(pattern, "/./"):
		return &Flaw{"has an empty folder name", strings.NewReplacer("//", "/", "/./", "/").Replace(pattern), true}
	case escaped:
		return &Flaw{"has brackets, which stand for any one of the letters between them", strings.Join(segments, "/"), true}
	}
	return syntaxFlaw(pattern)
}

func syntaxFlaw(pattern string) *Flaw {
	switch {
	case strings.HasPrefix(pattern, "[*") && strings.HasSuffix(pattern, "]"):
		return &Flaw{Why: "is a list without quotes, read as one pattern with its brackets", Better: strings.Trim(pattern, "[]")}
	case strings.Count(pattern, "[") > strings.Count(pattern, "]")+strings.Count(pattern, `\[`):
		return &Flaw{Why: "has a bracket that is never closed", Better: strings.ReplaceAll(pattern, "[", "")}
	case strings.Contains(pattern, `\`) && !strings.ContainsAny(pattern, "/[]()"):
		return &Flaw{Why: "has backslashes between its folders", Better: strings.ReplaceAll(pattern, `\`, "/")}
	case strings.Contains(pattern, "|") && strings.Contains(pattern, "("):
		return &Flaw{
			Why:    "has alternatives in parentheses",
			Better: strings.NewReplacer("@(", "{", "+(", "{", "(", "{", "|", ",", ")", "}").Replace(pattern),
		}
	}
	words := strings.Fields(pattern)
	if len(words) > 1 && strings.Contains(words[0], "*") && strings.Contains(words[1], "*") &&
		!strings.Contains(pattern, "{") {
		return &Flaw{Why: "is several patterns with spaces between them", Better: strings.Join(words, ", ")}
	}
	return nil
}

// isRouteParameter is true for a web framework's [id], [...slug] or [id].tsx, and false for a class such as [a-z] or [Dd]ocs.
func isRouteParameter(segment string) bool {
	end := strings.LastIndexByte(segment, ']')
	if !strings.HasPrefix(segment, "[") || end < 0 || (end+1 < len(segment) && segment[end+1] != '.') {
		return false
	}
	name := strings.Trim(segment[:end], "[].")
	isRange := len(name) > 2 && name[1] == '-'
	return len(name) > 1 && !isRange && ServerID(name) == name
}

// PathGlobs translates a pattern in a paths field into globs over lower-case paths from the repo's root,
// since Claude Code ignores case. A glob that matches a folder stands for all the files in it.
func PathGlobs(pattern string) []string { return Globs(strings.ToLower(pattern)) }

// Globs is PathGlobs with the letter case as it is written.
func Globs(pattern string) []string {
	globs := expandBraces(pattern)
	for i, glob := range globs {
		// Claude Code drops a final /**, so src/** matches at any depth, like every pattern without a slash.
		glob = strings.TrimSuffix(strings.TrimSuffix(glob, "/**"), "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		globs[i] = strings.TrimPrefix(glob, "/")
	}
	return globs
}

// expandBraces turns a/{b,c} into a/b and a/c. Past a limit, it leaves the remaining braces in place.
func expandBraces(pattern string) (expanded []string) {
	const limit = 200
	for queue := []string{pattern}; len(queue) > 0; queue = queue[1:] {
		head, after, closed := strings.Cut(queue[0], "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 || len(queue)+len(expanded) > limit {
			expanded = append(expanded, queue[0])
			continue
		}
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			queue = append(queue, head[:open]+strings.TrimSpace(choice)+after)
		}
	}
	return expanded
}
