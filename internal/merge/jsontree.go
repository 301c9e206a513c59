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
}

// item is a member of an object or an element of a list.
type item struct {
	lead  string // the white space before it
	name  string // a member's name as written, with its colon and their white space
	key   string // the name decoded; for an element, what it is sorted by
	value *node
	trail string // the white space before its comma
}

// CheckJSON returns the line and cause of the first fault in data. It is as
// strict as Claude Code and npm are, which discard a file with a comment.
func CheckJSON(name string, data []byte) error {
	data = bytes.TrimPrefix(data, []byte(text.BOM))
	if json.Valid(data) {
		return nil
	}
	if line := text.ConflictLine(data); line > 0 {
		return fmt.Errorf("%s:%d: a git conflict is still open here\nSettle it and run the command again", name, line)
	}
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any)))
	at := max(0, int(syntax.Offset)-1)
	cause := syntax.Error()
	before := bytes.TrimSpace(data[:at])
	switch {
	case strings.Contains(cause, "character '/'"):
		cause = "a comment, which JSON does not allow"
	case bytes.HasSuffix(before, []byte(",")) && (data[at] == '}' || data[at] == ']'):
		cause, at = "a trailing comma, which JSON does not allow", bytes.LastIndexByte(data[:at], ',')
	}
	return fmt.Errorf("%s:%d: not valid JSON: %s\nFix that line and run the command again", name, text.LineAt(data, at), cause)
}

// parseJSON returns the root as an item, whose lead and trail surround it.
func parseJSON(name string, data []byte) (*item, error) {
	if err := CheckJSON(name, data); err != nil {
		return nil, err
	}
	value, err := hujson.Parse(data)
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
		n.literal, it.key = string(value), decode(string(value))
	case *hujson.Array:
		n.kind, n.tail = '[', string(value.AfterExtra)
		for _, e := range value.Elements {
			child := element(e)
			if child.value.kind != 0 {
				child.key = child.value.canonical()
			}
			n.items = append(n.items, child)
		}
	case *hujson.Object:
		n.kind, n.tail = '{', string(value.AfterExtra)
		for _, m := range value.Members {
			child := element(m.Value)
			name, _ := m.Name.Value.(hujson.Literal)
			child.name = string(name) + string(m.Name.AfterExtra) + ":" + child.lead
			child.lead, child.key = string(m.Name.BeforeExtra), decode(string(name))
			n.items = append(n.items, child)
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

// closer relies on ASCII, where each closing bracket is two after its opening one.
func (n *node) closer() byte { return n.kind + 2 }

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
		if parts[i] = it.value.canonical(); n.kind == '{' {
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

// layout is how a document sets out a value on a line that starts with indent.
type layout struct {
	eol, unit, indent string
	inline            bool
}

// at returns the layout of an item that has this lead.
func (l layout) at(lead string) layout {
	i := strings.LastIndexByte(lead, '\n')
	if l.inline = i < 0; !l.inline {
		l.indent = lead[i+1:]
	}
	return l
}

// inside returns the layout of n's items. It is the same for all of them, so
// that it does not depend on which was inserted first.
func (l layout) inside(n *node) layout { return l.at(l.separator(n)) }

// copyOf returns n set out in this layout.
func (l layout) copyOf(n *node) *node {
	out := &node{kind: n.kind, literal: n.literal}
	for _, it := range n.items {
		l.insert(out, len(out.items), it.key, it.value)
	}
	return out
}

// insert puts a copy of value into n at index i, laid out like its neighbours.
func (l layout) insert(n *node, i int, key string, value *node) *item {
	it := &item{key: key, lead: l.separator(n), value: l.inside(n).copyOf(value)}
	if n.kind == '{' {
		it.name = quote(key) + ": "
	}
	switch {
	case len(n.items) == 0 && l.inline:
		it.lead = ""
	case len(n.items) == 0:
		// White space that the new lines do not hold anyway stays where it is.
		if closing := l.eol + l.indent; strings.Contains(it.lead+closing, n.tail) {
			n.tail = closing
		}
	case i == 0:
		it.lead, n.items[0].lead = n.items[0].lead, it.lead
	}
	n.items = slices.Insert(n.items, i, it)
	return it
}

// separator returns the white space that n has, or would have, after a comma.
func (l layout) separator(n *node) string {
	if len(n.items) > 0 {
		sample := n.items[min(1, len(n.items)-1)].lead
		if l = l.at(sample); !l.inline {
			return l.eol + l.indent
		}
		if len(n.items) > 1 {
			return sample
		}
	}
	if l.inline {
		return " "
	}
	return l.eol + l.indent + l.unit
}

// remove undoes insert.
func (n *node) remove(it *item) {
	i := slices.Index(n.items, it)
	if i == 0 && len(n.items) > 1 {
		n.items[1].lead = it.lead
	}
	n.items = slices.Delete(n.items, i, i+1)
}
