package guard

import "strings"

// PatchEdits returns what a patch does to each file, in the format of the apply_patch tool that GPT models use in every client.
func PatchEdits(patch string) (edits []Edit) {
	var bodies [][]string
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		name = strings.TrimSpace(name)
		last := len(edits) - 1
		switch {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			edits = append(edits, Edit{Path: name, Whole: header == "*** Add File", Delete: header == "*** Delete File"})
			bodies = append(bodies, nil)
		case last < 0:
		case header == "*** Move to":
			edits[last].MoveTo = name
		case !strings.HasPrefix(line, "*** "):
			bodies[last] = append(bodies[last], line)
		}
	}
	for i, body := range bodies {
		added := hunkSide(body, "+")
		edits[i].Added = added
		edits[i].Apply = func(old string) (string, bool) {
			if edits[i].Whole {
				return added, true
			}
			return applyHunks(old, body)
		}
	}
	return edits
}

// hunkSide returns the text of the lines that start with one of the marks. An empty line counts as unchanged.
func hunkSide(lines []string, marks string) string {
	var side strings.Builder
	for _, line := range lines {
		if line == "" {
			line = " "
		}
		if strings.Contains(marks, line[:1]) {
			side.WriteString(line[1:] + "\n")
		}
	}
	return side.String()
}

// applyHunks returns a file's new text. It is known only if each hunk fits in exactly one place, since the clients differ in how they choose.
func applyHunks(old string, body []string) (next string, known bool) {
	next = "\n" + strings.TrimSuffix(strings.ReplaceAll(old, "\r\n", "\n"), "\n") + "\n"
	var hunk []string
	for _, line := range append(body, "@@") {
		if !strings.HasPrefix(line, "@@") {
			hunk = append(hunk, line)
			continue
		}
		if hunk == nil {
			continue
		}
		before := "\n" + hunkSide(hunk, " -")
		if strings.Count(next, before) != 1 {
			return "", false
		}
		next, hunk = strings.Replace(next, before, "\n"+hunkSide(hunk, " +"), 1), nil
	}
	return next[1:], true
}
