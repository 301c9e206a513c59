package merge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/tailscale/hujson"

	"loadout/internal/text"
	"loadout/internal/tree"
)

// ReadJSON parses strict JSON. Offsets count from the start of data, byte order mark included.
func ReadJSON(name string, data []byte) (*tree.Node, error) {
	if err := CheckJSON(name, data); err != nil {
		return nil, err
	}
	data = blankBOM(data)
	value, err := hujson.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", name, err)
	}
	return (&jsonReader{data: data, line: 1}).read(value), nil
}

// jsonReader counts lines as it goes, since it meets values in the order of the file.
type jsonReader struct {
	data         []byte
	offset, line int
}

func (r *jsonReader) read(v hujson.Value) *tree.Node {
	r.line += bytes.Count(r.data[r.offset:v.StartOffset], []byte("\n"))
	r.offset = v.StartOffset
	n := &tree.Node{Line: r.line, Start: v.StartOffset, End: v.EndOffset}
	switch value := v.Value.(type) {
	case hujson.Literal:
		n.Kind = literalKind(value)
		n.Text = decode(string(value))
	case *hujson.Array:
		n.Kind = tree.List
		for _, e := range value.Elements {
			n.Items = append(n.Items, r.read(e))
		}
	case *hujson.Object:
		n.Kind = tree.Map
		for _, m := range value.Members {
			key := r.read(m.Name)
			item := r.read(m.Value)
			item.Key = key
			n.Items = append(n.Items, item)
		}
	}
	return n
}

func literalKind(l hujson.Literal) tree.Kind {
	switch l[0] {
	case '"':
		return tree.String
	case 'n':
		return tree.Null
	case 't', 'f':
		return tree.Bool
	}
	return tree.Number
}

// ReadLenientJSON is ReadJSON for a file with comments or trailing commas. It returns nil if the file has any other fault.
func ReadLenientJSON(data []byte) *tree.Node {
	if json.Valid(data) { // as most such files are, and stripping is slow
		root, _ := ReadJSON("", data)
		return root
	}
	if !json.Valid(text.Clean(StripJSON(data))) { // this also limits the nesting, which hujson does not
		return nil
	}
	// Standardize puts spaces in place of the comments and commas, so all offsets stay the same.
	blanked, err := hujson.Standardize(append(blankBOM(data), '\n'))
	if err != nil {
		return nil
	}
	root, _ := ReadJSON("", blanked) // nil on an error
	return root
}

// blankBOM returns a copy of data with spaces in place of a byte order mark.
func blankBOM(data []byte) []byte {
	rest := bytes.TrimPrefix(data, []byte(text.BOM))
	return append(bytes.Repeat([]byte(" "), len(data)-len(rest)), rest...)
}

// StripJSON takes out comments and trailing commas. A comment that ends its line takes the space before it along,
// and the line too if nothing else is on it. It does not use hujson, whose parser recurses without limit on broken input.
func StripJSON(data []byte) []byte {
	const (
		quoted  = `("(?:[^"\\]|\\.)*"?)` // matched first and put back, so that nothing in a string is touched
		comment = `(?://[^\r\n]*|/\*(?:[^*]|\*+[^*/])*(?:\*+/|\**\z))`
		lineEnd = `[ \t\r]*(?:\n|\z)`

		ownLine   = `(?m:^)(\x{FEFF}?)[ \t]*` + comment + lineEnd
		afterCode = `[ \t]*` + comment + `(` + lineEnd + `)`
	)
	data = regexp.MustCompile(quoted+`|`+ownLine+`|`+afterCode+`|`+comment).ReplaceAll(data, []byte("$1$2$3"))
	return regexp.MustCompile(quoted+`|,(\s*[}\]])`).ReplaceAll(data, []byte("$1$2"))
}
