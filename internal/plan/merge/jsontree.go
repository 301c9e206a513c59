package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"loadout/internal/text"
)

// node is a JSON value with every byte of its layout. Objects and lists share
// one form, so that each edit is written once.
type node struct {
	kind    byte   // '{', '[', or 0 for a literal
	literal string // as written
	items   []*item
	tail    string // the white space before the closing bracket
	offset  int
	// endsInComma is set if the last item has a comma after it.
	endsInComma bool
}

// item is a member of an object or an element of a list.
type item struct {
	lead  string // the white space before it
	name  string // a member's name as written, with its colon and their white space
	key   string // the name decoded; for an element, what it is sorted by
	value *node
	trail string // the white space before its comma
	// commented is set if a comment stands between its name and its value.
	commented bool
}

// CheckJSON returns the line and cause of the first fault in data. It is as
// strict as Claude Code and npm are, which discard a file with a comment.
func CheckJSON(name string, data []byte) error {
	data = bytes.TrimPrefix(data, []byte(text.BOM))
	if json.Valid(data) {
		return nil
	}
	if text.IsBinary(data) {
		return errNotUTF8(name)
	}
	if line := text.ConflictLine(data); line > 0 {
		return errOpenConflict(name, line)
	}
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any)))
	at := max(0, int(syntax.Offset)-1)
	cause := syntax.Error()
	before := bytes.TrimSpace(data[:at])
	switch {
	case strings.Contains(cause, "character '/'"):
		cause = "a comment, which JSON does not allow"
	case bytes.HasSuffix(before, []byte(",")) && (data[at] == '}' || data[at] == ']'):
		cause = "a trailing comma, which JSON does not allow"
		at = bytes.LastIndexByte(data[:at], ',')
	}
	return fmt.Errorf("%s:%d: not valid JSON: %s\nFix that line and run the command again", name, text.LineAt(data, at), cause)
}

// parseJSON returns the root as an item, whose lead and trail surround it.
func parseJSON(name string, data []byte) (*item, error) {
	check := CheckJSON
	if allowsComments(name) {
		check = checkLenient
	}
	if err := check(name, data); err != nil {
		return nil, err
	}
	value, err := parseLenient(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	root := element(value)
	if root.value.kind != '{' {
		return nil, fmt.Errorf("%s:1: expected a JSON object\nPut its content between { and }", name)
	}
	return root, nil
}

func element(v hujson.Value) *item {
	n := &node{offset: v.StartOffset}
	it := &item{lead: string(v.BeforeExtra), value: n, trail: string(v.AfterExtra)}
	switch value := v.Value.(type) {
	case hujson.Literal:
		n.literal = string(value)
		it.key = decode(string(value))
	case *hujson.Array:
		n.kind = '['
		n.tail = string(value.AfterExtra)
		for _, e := range value.Elements {
			child := element(e)
			if child.value.kind != 0 {
				child.key = child.value.canonical()
			}
			n.items, n.endsInComma = append(n.items, child), e.AfterExtra != nil
		}
	case *hujson.Object:
		n.kind = '{'
		n.tail = string(value.AfterExtra)
		for _, m := range value.Members {
			child := element(m.Value)
			name, _ := m.Name.Value.(hujson.Literal)
			child.name = string(name) + string(m.Name.AfterExtra) + ":" + child.lead
			child.commented = hasComment(child.name[len(name):])
			child.lead = string(m.Name.BeforeExtra)
			child.key = decode(string(name))
			n.items, n.endsInComma = append(n.items, child), m.Value.AfterExtra != nil
		}
	}
	return it
}

// decode returns a string literal's text, and any other literal as it is.
func decode(literal string) string {
	if literal[0] == '"' && !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1]
	}
	return hujson.Literal(literal).String()
}

func quote(s string) string { return string(hujson.String(s)) }

func (n *node) closer() byte {
	if n.kind == '{' {
		return '}'
	}
	return ']'
}

func (n *node) write(out *bytes.Buffer) {
	if n.kind == 0 {
		out.WriteString(n.literal)
		return
	}
	out.WriteByte(n.kind)
	for i, it := range n.items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(it.lead)
		out.WriteString(it.name)
		it.value.write(out)
		out.WriteString(it.trail)
	}
	if n.endsInComma && len(n.items) > 0 {
		out.WriteByte(',')
	}
	out.WriteString(n.tail)
	out.WriteByte(n.closer())
}

// canonical is the same for values that differ only in layout, escapes or key order.
func (n *node) canonical() string {
	if n.kind == 0 {
		if strings.Contains(n.literal, `\`) {
			return quote(decode(n.literal))
		}
		return n.literal
	}
	parts := make([]string, len(n.items))
	for i, it := range n.items {
		parts[i] = it.value.canonical()
		if n.kind == '{' {
			parts[i] = quote(it.key) + ":" + parts[i]
		}
	}
	if n.kind == '{' {
		slices.Sort(parts)
	}
	return string(n.kind) + strings.Join(parts, ",") + string(n.closer())
}

// member returns the value of a key. Of a repeated key the last one counts.
func (n *node) member(key string) *node {
	for _, it := range slices.Backward(n.items) {
		if n.kind == '{' && it.key == key {
			return it.value
		}
	}
	return nil
}
