package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loadout/internal/text"
)

type jsonDocument struct {
	name   string
	data   []byte // as opened, without the BOM
	bom    string
	root   *item // its value is nil while the file is blank
	layout layout
	index  map[string]*jsonEntry
	// made, padded and wrapped are the fields of a Shape, for all batteries together.
	made    map[string]bool
	padded  map[string]string
	wrapped map[string]bool
}

func openJSON(name string, data []byte, shapes []Shape) (Document, error) {
	style := text.StyleOf(data)
	d := &jsonDocument{name: name, data: data[len(style.BOM):], bom: style.BOM, layout: layout{eol: style.EOL, unit: "  ", shortLists: allowsComments(name)},
		index: map[string]*jsonEntry{}, made: map[string]bool{}, padded: map[string]string{}, wrapped: map[string]bool{}}
	for _, shape := range shapes {
		for _, container := range shape.Made {
			d.made[container] = true
		}
		for _, container := range shape.Wrapped {
			d.wrapped[container] = true
		}
		maps.Copy(d.padded, shape.Padded)
	}
	if len(bytes.TrimSpace(d.data)) == 0 || onlyComments(name, d.data) {
		d.root = &item{lead: string(d.data)}
		return d, nil
	}
	var err error
	if d.root, err = parseJSON(name, d.data); err != nil {
		return nil, err
	}
	if items := d.root.value.items; len(items) > 0 {
		d.layout.unit = cmp.Or(d.layout.at(items[0].lead).indent, d.layout.unit)
	}
	walk(d.root.value, nil, d.addToIndex)
	return d, nil
}

func (d *jsonDocument) addToIndex(id string, e *jsonEntry, _ bool) { d.index[id] = e }

func (d *jsonDocument) Value(id string) (string, bool) {
	if e := d.index[id]; e != nil {
		if allowsComments(d.name) { // a comment inside an entry is an edit to it
			return e.item.value.canonical() + e.item.comments(), true
		}
		return e.item.value.canonical(), true
	}
	return "", false
}

func (d *jsonDocument) Put(entry Entry, follows func(string) bool) error {
	e := entry.json
	if old := d.index[entry.ID]; old != nil {
		old.item.value = d.layout.at(old.item.lead).copyOf(e.item.value)
		return nil
	}
	kind := e.parent.kind
	parent, l, err := d.container(e.path, kind)
	if err != nil {
		return err
	}
	switch container := pointer(e.path); {
	case container == contextFiles:
		i := slices.IndexFunc(parent.items, func(it *item) bool { return follows(container + " " + it.key) })
		if i < 0 {
			i = len(parent.items)
		}
		d.index[entry.ID] = &jsonEntry{path: e.path, parent: parent, item: l.insert(parent, i, e.item.key, e.item.value)}
		return nil
	case e.group == nil:
		d.index[entry.ID] = &jsonEntry{path: e.path, parent: parent, item: d.insert(parent, l, e.path, e.item.key, e.item.value)}
		return nil
	}
	// Each hook gets a group of its own, so that the user's groups stay as they are.
	group := l.copyOf(e.group.value)
	group.member("hooks").items = []*item{e.item}
	walkHooks(d.insert(parent, l, e.path, group.canonical(), group), e.path, d.addToIndex)
	return nil
}

// contextFiles is Gemini's list of instruction files. It saves memories in the first, so new ones go after the user's.
const contextFiles = "/context/fileName"

// hasShorthand reports whether a client takes one string there in place of a list of one, or of {"*": string}.
func hasShorthand(container string) bool {
	return container == contextFiles || container == "/permission" || container == "/permission/skill"
}

// container returns the object or list at path, making what is missing on the way.
func (d *jsonDocument) container(path []string, kind byte) (*node, layout, error) {
	if d.root.value == nil {
		d.root.value = &node{kind: '{'}
		d.root.trail = d.layout.eol
		d.made[""] = true
	} else if len(d.root.value.items) == 0 {
		d.noteEmpty(nil, d.root.value)
	}
	n, l := d.root.value, d.layout
	for depth, key := range path {
		want, here := byte('{'), path[:depth+1]
		if depth == len(path)-1 {
			want = kind
		}
		child := n.member(key)
		switch {
		case child == nil:
			child = d.insert(n, l, path[:depth], key, &node{kind: want}).value
			d.made[pointer(here)] = true
		case child.kind == 0 && child.literal[0] == '"' && hasShorthand(pointer(here)):
			only := &item{key: decode(child.literal), value: new(*child)}
			if want == '{' {
				only.key, only.name = "*", `"*": `
			}
			*child, d.wrapped[pointer(here)] = node{kind: want, items: []*item{only}}, true
		case child.kind != want:
			form := "an object: {…}"
			if want == '[' {
				form = "a list: […]"
			}
			return nil, l, fmt.Errorf("%s:%d: %s must be %s\nChange it and run the command again",
				d.name, text.LineAt(d.data, child.offset), strings.Join(here, "."), form)
		case len(child.items) == 0:
			d.noteEmpty(here, child)
		}
		n, l = child, l.inside(n)
	}
	return n, l, nil
}

// noteEmpty records a container that the user keeps although it is empty.
func (d *jsonDocument) noteEmpty(path []string, n *node) {
	delete(d.made, pointer(path))
	if !hasComment(n.tail) {
		d.padded[pointer(path)] = strings.ReplaceAll(n.tail, "\r\n", "\n")
	}
}

func itemOf(parent, child *node) *item {
	return parent.items[slices.IndexFunc(parent.items, func(it *item) bool { return it.value == child })]
}

// insert puts an item after the last one that sorts before it. A sorted object stays
// sorted, and in any other object the result does not depend on the order of the insertions.
func (d *jsonDocument) insert(n *node, l layout, path []string, key string, value *node) *item {
	i := len(n.items)
	for i > 0 && compareKeys(len(path) == 0, n.items[i-1].key, key) > 0 {
		i--
	}
	return l.insert(n, i, key, value)
}

// compareKeys sorts by name, except for the top-level keys that have a customary order.
func compareKeys(top bool, a, b string) int {
	if !top {
		return strings.Compare(a, b)
	}
	return cmp.Or(customaryRank(a)-customaryRank(b), strings.Compare(a, b))
}

func customaryRank(key string) int {
	order := [...]string{"$schema", "name", "version", "private", "type", "packageManager", "engines",
		"scripts", "dependencies", "devDependencies", "env", "permissions", "hooks", "mcpServers"}
	if i := slices.Index(order[:], key); i >= 0 {
		return i
	}
	return len(order)
}

func (d *jsonDocument) Remove(id string) {
	e := d.index[id]
	if e == nil {
		return
	}
	delete(d.index, id)
	e.parent.remove(e.item)
	chain := []*node{d.root.value}
	for _, key := range e.path {
		chain = append(chain, chain[len(chain)-1].member(key))
	}
	if e.group != nil && len(e.parent.items) == 0 {
		chain[len(e.path)].remove(e.group)
	}
	for depth, n := range slices.Backward(chain) {
		switch container := pointer(e.path[:depth]); {
		case d.wrapped[container] && len(n.items) == 1 && n.items[0].value.kind == 0 && n.comments() == "" && (n.kind == '[' || n.items[0].key == "*"):
			*n = *n.items[0].value
			delete(d.wrapped, container)
			return
		case len(n.items) > 0 || hasComment(n.tail):
			return
		case !d.made[container] || (depth == 0 && hasComment(d.root.trail)) || (depth > 0 && itemOf(chain[depth-1], n).commented):
			n.tail = strings.ReplaceAll(d.padded[container], "\n", d.layout.eol)
			return
		case depth == 0:
			d.root.value, d.root.trail = nil, ""
		default:
			chain[depth-1].remove(itemOf(chain[depth-1], n))
		}
	}
}

func (d *jsonDocument) Shape(entries []Entry) Shape {
	made, padded, wrapped := map[string]bool{}, map[string]string{}, map[string]bool{}
	var previous []string
	for i, e := range entries {
		if i > 0 && slices.Equal(previous, e.json.path) {
			continue
		}
		previous = e.json.path
		for depth := range len(e.json.path) + 1 {
			switch container := pointer(e.json.path[:depth]); {
			case d.made[container]:
				made[container] = true
			case d.wrapped[container]:
				wrapped[container] = true
			case d.padded[container] != "":
				padded[container] = d.padded[container]
			}
		}
	}
	return Shape{slices.Sorted(maps.Keys(made)), padded, slices.Sorted(maps.Keys(wrapped))}
}

func (d *jsonDocument) Bytes() []byte {
	out := bytes.NewBufferString(d.bom + d.root.lead)
	if d.root.value != nil {
		d.root.value.write(out)
	}
	out.WriteString(d.root.trail)
	return out.Bytes()
}
