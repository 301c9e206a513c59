package merge

import (
	"fmt"
	"slices"
	"strings"
)

// jsonEntry is where an entry sits in a JSON document.
type jsonEntry struct {
	path   []string // the keys that lead to its object or list
	parent *node
	item   *item
	group  *item // for a hook: the element, with a matcher, that holds it
}

func pointer(path []string) string {
	var out strings.Builder
	for _, key := range path {
		out.WriteString("/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1"))
	}
	return out.String()
}

// walk visits every value that can be an entry. leaf is false for an object or a list
// whose parts are visited as well.
func walk(n *node, path []string, visit func(id string, e *jsonEntry, leaf bool)) {
	prefix := pointer(path)
	last := map[string]*item{}
	for _, it := range n.items {
		last[it.key] = it
	}
	for _, it := range n.items {
		switch {
		case n.kind == '[' && len(path) == 2 && path[0] == "hooks" && it.value.member("hooks") != nil:
			walkHooks(it, path, visit)
		case n.kind == '[':
			visit(prefix+" "+it.key, &jsonEntry{path: path, parent: n, item: it}, true)
		case last[it.key] == it:
			// A server, an agent or a status line is one entry, since a mix of two versions' settings would not work.
			leaf := it.value.kind == 0 || prefix == "/mcpServers" || prefix == "/mcp" || prefix == "/agent" || (prefix == "" && it.key == "statusLine")
			visit(prefix+pointer([]string{it.key}), &jsonEntry{path: path, parent: n, item: it}, leaf)
			if !leaf {
				walk(it.value, append(slices.Clip(path), it.key), visit)
			}
		}
	}
}

// walkHooks identifies a hook by its event, its matcher and what it runs.
func walkHooks(group *item, path []string, visit func(string, *jsonEntry, bool)) {
	hooks := group.value.member("hooks")
	if hooks == nil || hooks.kind != '[' {
		return
	}
	matcher := "*"
	if m := group.value.member("matcher"); m != nil && m.kind == 0 && m.literal != `""` {
		matcher = decode(m.literal)
	}
	for _, hook := range hooks.items {
		id := pointer(path) + " " + matcher
		for _, key := range []string{"command", "args", "url", "prompt", "server", "tool"} {
			if value := hook.value.member(key); value != nil {
				id += " " + value.canonical()
			}
		}
		visit(id, &jsonEntry{path: path, parent: hooks, item: hook, group: group}, true)
	}
}

func jsonEntries(name string, fragment []byte) ([]Entry, error) {
	root, err := parseJSON(name, fragment)
	if err != nil {
		return nil, err
	}
	if hooks := root.value.member("hooks"); hooks != nil && name != ".cursor/hooks.json" { // Cursor's hooks are in no groups
		for _, event := range hooks.items {
			for _, group := range event.value.items {
				if list := group.value.member("hooks"); list == nil || list.kind != '[' {
					return nil, fmt.Errorf(`%s: each element of hooks.%s needs a "hooks" list`, name, event.key)
				}
			}
		}
	}
	var entries []Entry
	walk(root.value, nil, func(id string, e *jsonEntry, leaf bool) {
		if leaf {
			entries = append(entries, Entry{ID: id, Value: e.item.value.canonical(), json: e})
		}
	})
	return entries, nil
}

// IsObject reports whether an entry's value is a JSON object.
func IsObject(value string) bool { return strings.HasPrefix(value, "{") }

// OnlyLostKeys reports whether value is the shipped hook with some keys missing.
// Claude Code drops keys that it does not know when it saves, and that is not the user's edit.
func OnlyLostKeys(value string, shipped Entry) bool {
	base := shipped.json
	root, err := parseJSON("", []byte(value))
	if err != nil || base == nil || base.group == nil {
		return false
	}
	return !slices.ContainsFunc(root.value.items, func(it *item) bool {
		was := base.item.value.member(it.key)
		return was == nil || was.canonical() != it.value.canonical()
	})
}

// Keys returns the keys that lead to a JSON entry, or to the list that holds it.
func (e Entry) Keys() []string {
	switch {
	case e.json == nil:
		return nil
	case e.json.parent.kind == '[':
		return e.json.path
	}
	return append(slices.Clip(e.json.path), e.json.item.key)
}
