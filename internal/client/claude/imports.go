package claude

import (
	"slices"
	"strings"
)

// Import is an @path in an instruction file.
type Import struct {
	Path string
	Line int
}

// WithoutComments removes HTML comments, as Claude Code does. It keeps their line breaks, so that lines keep their numbers.
func WithoutComments(body string) string {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(body, "<!--")
		comment, after, closes := strings.Cut(rest, "-->")
		if !opens || !closes {
			return out.String() + body
		}
		out.WriteString(before + strings.Repeat("\n", strings.Count(comment, "\n")))
		body = after
	}
}

// Imports returns the imports in a document. An @ in code or in a comment is not an import.
func Imports(d Document) []Import {
	if !strings.Contains(d.Body, "@") {
		return nil
	}
	var imports []Import
	var code codeBlocks
	for i, line := range strings.Split(WithoutComments(d.Body), "\n") {
		if code.isCode(line) {
			continue
		}
		for _, path := range importsIn(line) {
			imports = append(imports, Import{path, d.BodyLine + i})
		}
	}
	return imports
}

// IsPlainImport reports whether an import is a word of its own. Copilot and Gemini follow no other, such as one between asterisks.
func IsPlainImport(text, path string) bool { return slices.Contains(strings.Fields(text), "@"+path) }

// codeBlocks tracks Markdown's fenced and indented code from line to line.
type codeBlocks struct {
	fence               string
	inList, inParagraph bool
}

// isCode takes the next line, and reports whether it is blank or part of a code block.
func (c *codeBlocks) isCode(line string) bool {
	content := strings.TrimLeft(line, " \t>")
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	switch {
	case c.fence != "":
		if strings.HasPrefix(content, c.fence) && strings.Trim(content, c.fence[:1]+" ") == "" {
			c.fence = ""
		}
	case content == "":
		c.inParagraph = false
	case indented && !c.inList && !c.inParagraph:
	case strings.HasPrefix(content, "~~~"), strings.HasPrefix(content, "```") && !strings.Contains(strings.TrimLeft(content, "`"), "`"):
		c.fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
	default:
		marker, _, _ := strings.Cut(strings.TrimLeft(content, "0123456789"), " ")
		c.inList = Names("- * + . )").Has(marker) || (c.inList && (c.inParagraph || content != line))
		c.inParagraph = content[0] != '#'
		return false
	}
	return true
}

func importsIn(line string) []string {
	var paths []string
	line = strings.ReplaceAll(line, "\u00a0", " ") // Claude Code takes a no-break space for a space here
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '`':
			ticks := line[i : len(line)-len(strings.TrimLeft(line[i:], "`"))]
			i += len(ticks) - 1
			if length := strings.Index(line[i+1:], ticks); length >= 0 {
				i += length + len(ticks)
			}
		case line[i] == '@' && (i == 0 || strings.IndexByte(" \t*[`|>", line[i-1]) >= 0):
			end := i + 1
			for end < len(line) && (strings.IndexByte(" \t`]|#", line[end]) < 0 || line[end-1] == '\\') {
				end++
			}
			if path := strings.TrimRight(line[i+1:end], `.,:;!?)*"'`); path != "" {
				paths = append(paths, strings.ReplaceAll(path, `\ `, " "))
			}
			i = end - 1
		}
	}
	return paths
}
