package merge

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"loadout/internal/text"
)

// In a client's config, the space between values can hold comments. They are all the user's, so no edit drops or repeats one.

// allowsComments reports whether the program that reads a JSON file takes comments in it.
func allowsComments(name string) bool {
	return name == "opencode.json" || path.Ext(name) == ".jsonc" || slices.Contains([]string{".gemini", ".cursor", ".github/copilot"}, path.Dir(name))
}

// checkLenient is CheckJSON for a file that may have comments and trailing commas.
func checkLenient(name string, data []byte) error {
	if CheckJSON(name, data) == nil || ReadLenientJSON(data) != nil {
		return nil
	}
	// Each comment makes way for its line breaks, so that the fault keeps its line.
	blanked := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)`).ReplaceAllFunc(data, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return bytes.Repeat([]byte("\n"), bytes.Count(found, []byte("\n")))
	})
	if err := CheckJSON(name, StripJSON(blanked)); err != nil {
		return err
	}
	return CheckJSON(name, data)
}

func hasComment(space string) bool { return strings.Contains(space, "/") }

// cutLine splits space at its first line break that is not inside a comment. found is false if there is none.
func cutLine(space string) (sameLine, rest string, found bool) {
	for at := 0; at < len(space); at++ {
		switch {
		case strings.HasPrefix(space[at:], "/*"):
			at += 2 + strings.Index(space[at+2:], "*/") + 1
		case strings.HasPrefix(space[at:], "//") && strings.Contains(space[at:], "\n"):
			at += strings.IndexByte(space[at:], '\n') - 1
		case space[at] == '\n':
			sameLine = strings.TrimSuffix(space[:at], "\r")
			return sameLine, space[len(sameLine):], true
		}
	}
	return space, "", false
}

// spaceBefore returns the space before the item at index i, or before the closing bracket if there is no such item.
func (n *node) spaceBefore(i int) *string {
	if i < len(n.items) {
		return &n.items[i].lead
	}
	return &n.tail
}

// keepComments puts the comments of a removed item ahead of the space that followed it.
func keepComments(removed string, next *string) {
	if *next == "" || !strings.ContainsAny((*next)[:1], "\r\n") { // a comment may run to the end of its line
		*next = removed + *next
	} else {
		*next = trimLastLine(removed) + *next
	}
}

// trimLastLine takes off the line break and indentation that end space.
func trimLastLine(space string) string { return chomp(strings.TrimRight(space, " \t")) }

// comments returns the comments inside a value, without the white space around them.
func (n *node) comments() string {
	all := strings.TrimSpace(n.tail)
	for _, it := range n.items {
		all += it.comments() + strings.TrimSpace(it.lead) + strings.TrimSpace(it.trail)
	}
	return strings.ReplaceAll(all, "\r", "")
}

func (it *item) comments() string {
	if it.commented {
		return it.name + it.value.comments()
	}
	return it.value.comments()
}

// parseLenient parses checked JSON whose last line may be a comment without a line break, which hujson refuses.
func parseLenient(data []byte) (hujson.Value, error) {
	value, err := hujson.Parse(append(slices.Clip(data), '\n'))
	if err == nil {
		value.AfterExtra = value.AfterExtra[:len(value.AfterExtra)-1]
	}
	return value, err
}

// onlyComments reports whether a file holds no value yet.
func onlyComments(name string, data []byte) bool {
	return allowsComments(name) && !bytes.HasPrefix(data, []byte("{")) && bytes.HasSuffix(data, []byte("\n")) &&
		len(bytes.TrimSpace(text.Clean(StripJSON(data)))) == 0
}
