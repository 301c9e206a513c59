package merge

import (
	"slices"
	"strings"
)

// layout is how a document sets out a value on a line that starts with indent.
type layout struct {
	eol, unit, indent string
	inline            bool
	// shortLists puts a new list of plain values on one line, as Biome and Prettier want it.
	shortLists bool
}

// at returns the layout of an item that has this lead.
func (l layout) at(lead string) layout {
	i := strings.LastIndexByte(lead, '\n')
	l.inline = i < 0
	if !l.inline {
		l.indent = lead[i+1 : len(lead)-len(strings.TrimLeft(lead[i+1:], " \t"))]
	}
	return l
}

// inside returns the layout of n's items. It is the same for all of them, so
// that it does not depend on which was inserted first.
func (l layout) inside(n *node) layout { return l.at(l.separator(n)) }

// copyOf returns n set out in this layout.
func (l layout) copyOf(n *node) *node {
	out := &node{kind: n.kind, literal: n.literal}
	const longestShortList = 56
	l.shortLists = l.shortLists && (n.kind != '[' || len(n.canonical()) <= longestShortList)
	for _, it := range n.items {
		l.insert(out, len(out.items), it.key, it.value)
	}
	return out
}

// insert puts a copy of value into n at index i, laid out like its neighbours.
func (l layout) insert(n *node, i int, key string, value *node) *item {
	l.inline = l.inline || (l.shortLists && n.kind == '[' && len(n.items) == 0 && n.tail == "" && value.kind == 0)
	it := &item{key: key, lead: l.separator(n), value: l.inside(n).copyOf(value)}
	if n.kind == '{' {
		it.name = quote(key) + ": "
	}
	switch next := n.spaceBefore(i); {
	case hasComment(*next):
		// A comment at the end of a line stays on that line.
		if sameLine, rest, found := cutLine(*next); found && hasComment(sameLine) {
			if !strings.Contains(it.lead, "\n") {
				it.lead = l.eol + l.indent + l.unit
			}
			it.lead, *next = sameLine+it.lead, rest
		}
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
		if len(n.items) > 1 && !hasComment(sample) {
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
	n.items = slices.Delete(n.items, i, i+1)
	switch next := n.spaceBefore(i); {
	case hasComment(it.lead + it.trail):
		keepComments(it.lead+it.trail, next)
	case i == 0 && len(n.items) > 0 && !hasComment(*next):
		*next = it.lead
	}
}
