package merge

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"loadout/internal/text"
	"loadout/internal/tree"
)

// DecodeTOML parses a TOML file into maps, lists and plain values.
func DecodeTOML(name string, data []byte) (values map[string]any, err error) {
	data = text.Clean(data)
	if err = toml.Unmarshal(data, &values); err == nil {
		return values, nil
	}
	if line := text.ConflictLine(data); line > 0 {
		return nil, errOpenConflict(name, line)
	}
	line := 1
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = syntax.Position()
	}
	return nil, fmt.Errorf("%s:%d: not valid TOML: %s\nFix that line and run the command again", name, line, strings.TrimPrefix(err.Error(), "toml: "))
}

// ReadTOML parses a TOML file into a tree whose nodes know their lines. A date is a string.
func ReadTOML(name string, data []byte) (*tree.Node, error) {
	if _, err := DecodeTOML(name, data); err != nil {
		return nil, err
	}
	r := tomlReader{data: text.Clean(data), line: 1}
	var parser unstable.Parser
	parser.Reset(r.data)
	root := &tree.Node{Kind: tree.Map, Line: 1}
	for table := root; parser.NextExpression(); {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			r.fill(r.find(table, e), e.Value())
		case unstable.ArrayTable:
			list := r.find(root, e)
			table = &tree.Node{Kind: tree.Map, Line: r.line}
			list.Kind, list.Items = tree.List, append(list.Items, table)
		default:
			table = r.find(root, e)
		}
	}
	return root, nil
}

// tomlReader counts lines as it goes, since it meets keys in the order of the file.
type tomlReader struct {
	data         []byte
	offset, line int
}

// find returns the node that an expression's key names, and makes the tables that are missing on the way.
func (r *tomlReader) find(n *tree.Node, e *unstable.Node) *tree.Node {
	for keys := e.Key(); keys.Next(); {
		key, at := string(keys.Node().Data), int(keys.Node().Raw.Offset)
		r.line, r.offset = r.line+bytes.Count(r.data[r.offset:at], []byte("\n")), at
		if n.Is(tree.List) {
			n = n.Items[len(n.Items)-1]
		}
		child := n.Get(key)
		if child == nil {
			child = &tree.Node{Kind: tree.Map, Line: r.line, Key: &tree.Node{Kind: tree.String, Text: key, Line: r.line}}
			n.Items = append(n.Items, child)
		}
		n = child
	}
	return n
}

func (r *tomlReader) fill(n *tree.Node, value *unstable.Node) {
	switch value.Kind {
	case unstable.InlineTable:
		for members := value.Children(); members.Next(); {
			r.fill(r.find(n, members.Node()), members.Node().Value())
		}
	case unstable.Array:
		n.Kind = tree.List
		for elements := value.Children(); elements.Next(); {
			element := &tree.Node{Kind: tree.Map, Line: r.line}
			r.fill(element, elements.Node())
			n.Items = append(n.Items, element)
		}
	case unstable.Bool:
		n.Kind, n.Text = tree.Bool, string(value.Data)
	case unstable.Integer, unstable.Float:
		n.Kind, n.Text = tree.Number, string(value.Data)
	default:
		n.Kind, n.Text = tree.String, string(value.Data)
	}
}

// Each member of these two tables is an entry. Any other top-level key is one entry as a whole.
const (
	serverTable  = "mcp_servers"
	featureTable = "features"
)

// statement is a table's header, or a key with its value. It takes text[start:end], without a comment after it.
type statement struct {
	keys       []string // from the root
	id         string   // of its entry
	start, end int
	isHeader   bool
	inTable    bool // it is a header, or comes after one
	inBraces   bool // it is an entry in an inline table
	comments   string
}

// entryKeys returns the keys of the entry that the statement is part of.
func (s statement) entryKeys() []string {
	if s.isInSplitTable() && len(s.keys) > 1 {
		return s.keys[:2]
	}
	return s.keys[:1]
}

func (s statement) isInSplitTable() bool {
	return s.keys[0] == serverTable || s.keys[0] == featureTable
}

// isSplitTable reports whether the statement makes one of the two tables themselves.
func (s statement) isSplitTable() bool { return s.isInSplitTable() && len(s.keys) == 1 }

// statements lists what valid TOML holds, in order.
func statements(source string) (all []statement) {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(source))
	var table []string
	for parser.NextExpression() {
		e := parser.Expression()
		switch e.Kind {
		case unstable.KeyValue:
			s := statementOf(table, e)
			all = append(all, s)
			if !s.isSplitTable() || e.Value().Kind != unstable.InlineTable {
				continue
			}
			for members := e.Value().Children(); members.Next(); {
				if members.Node().Kind == unstable.KeyValue {
					member := statementOf(s.keys, members.Node())
					member.inBraces, member.inTable = true, false
					all = append(all, member)
				}
			}
		case unstable.Table, unstable.ArrayTable:
			s := statementOf(nil, e)
			s.start = strings.LastIndexByte(source[:s.start], '\n') + 1
			s.end = len(source) - len(strings.TrimLeft(strings.TrimLeft(source[s.end:], " \t"), "]"))
			s.isHeader, s.inTable, table = true, true, s.keys
			all = append(all, s)
		default: // a comment
		}
	}
	return all
}

func statementOf(table []string, e *unstable.Node) statement {
	s := statement{keys: slices.Clone(table), inTable: table != nil}
	for keys := e.Key(); keys.Next(); {
		raw := keys.Node().Raw
		if len(s.keys) == len(table) {
			s.start = int(raw.Offset)
		}
		s.keys, s.end = append(s.keys, string(keys.Node().Data)), int(raw.Offset+raw.Length)
	}
	if e.Kind == unstable.KeyValue {
		s.end, s.comments = int(e.Raw.Offset+e.Raw.Length), commentsIn(e)
	}
	s.id = pointer(s.entryKeys())
	return s
}

func commentsIn(n *unstable.Node) (comments string) {
	if n.Kind == unstable.Comment {
		comments = strings.TrimSpace(string(n.Data))
	}
	for children := n.Children(); children.Next(); {
		comments += commentsIn(children.Node())
	}
	return comments
}
