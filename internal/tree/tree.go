// Package tree is a JSON or YAML value that knows where it was written. Hooks
// and MCP servers come in both formats, and are checked once, in this form.
package tree

import (
	"iter"
	"slices"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Absent is the kind of a nil node.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"missing", "null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// Node is one value. Its methods take a nil node for a value that is absent.
type Node struct {
	Kind  Kind
	Text  string  // a scalar, decoded
	Items []*Node // a list's elements or a map's values, repeated keys included
	Key   *Node   // set on a map's values
	Line  int

	Start, End int    // byte offsets, in JSON only
	Comment    string // what follows an unquoted value on its line, in YAML only
}

// Type returns the node's kind.
func (n *Node) Type() Kind {
	if n == nil {
		return Absent
	}
	return n.Kind
}

// Is reports whether the node has one of the kinds.
func (n *Node) Is(kinds ...Kind) bool { return slices.Contains(kinds, n.Type()) }

// Given reports whether the node is there and not null.
func (n *Node) Given() bool { return !n.Is(Absent, Null) }

// Scalar returns the text of a string, a number or a boolean, else "".
func (n *Node) Scalar() string {
	if !n.Given() {
		return ""
	}
	return n.Text
}

// Get returns the value of a key. Of a repeated key the last one counts.
func (n *Node) Get(key string) *Node {
	if n.Is(Map) {
		for _, item := range slices.Backward(n.Items) {
			if item.Key.Text == key {
				return item
			}
		}
	}
	return nil
}

// Elements returns a list's items, and none for any other node.
func (n *Node) Elements() []*Node {
	if n.Is(List) {
		return n.Items
	}
	return nil
}

// Strings returns the strings in a list, or the one string.
func (n *Node) Strings() (all []string) {
	for _, item := range append([]*Node{n}, n.Elements()...) {
		if item.Is(String) {
			all = append(all, item.Text)
		}
	}
	return all
}

// Members yields a map's keys and values in order, but for those that a later key replaces.
func (n *Node) Members() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if !n.Is(Map) {
			return
		}
		last := make(map[string]*Node, len(n.Items))
		for _, item := range n.Items {
			last[item.Key.Text] = item
		}
		for _, item := range n.Items {
			if last[item.Key.Text] == item && !yield(item.Key.Text, item) {
				return
			}
		}
	}
}

// Walk calls visit for the node and all that is below it.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items {
		item.Walk(visit)
	}
}

// Equal reports whether two nodes hold the same values in the same order.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && Equal(a.Key, b.Key) && slices.EqualFunc(a.Items, b.Items, Equal)
}
