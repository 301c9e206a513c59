// Package yamlfile is the only importer of yaml.v3.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"loadout/internal/text"
)

// Strict decodes data into v and refuses fields that v does not have.
func Strict[T any](data []byte, v *T) error {
	data = text.Clean(data)
	if err := checkSize(data); err != nil {
		return err
	}
	err := decodeWithQuestionMarks(data, v)
	// A no-break space comes with text pasted from a web page. It looks like a space, but YAML reads it as a letter.
	// It is fine in a sentence, so it is reported only in a file that does not decode, and before an item of a list.
	at := bytes.Index(data, []byte("\u00a0"))
	if at >= 0 && err == nil {
		at = -1
		if item := regexp.MustCompile(`(?m)^ *(- +|[\w.-]+: +\[([^"'\n]*,)? *)\x{A0}`).FindIndex(data); item != nil {
			at = item[0]
		}
	}
	if at >= 0 {
		return errors.Join(fmt.Errorf("line %d: a no-break space, which YAML reads as a letter; type an ordinary space", text.LineAt(data, at)), err)
	}
	return err
}

func decodeWithQuestionMarks[T any](data []byte, v *T) error {
	if err := decodeStrictly(data, v); err == nil || !bytes.Contains(data, []byte("?")) {
		return err
	}
	// yaml.v3 ends an unquoted value inside { } or [ ] at a question mark, which
	// YAML allows there and prompts end with. So it parses a stand-in instead.
	data = bytes.ReplaceAll(data, []byte("?"), []byte(questionMark))
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return reword(err)
	}
	walk(&document, func(n *yaml.Node) { n.Value = strings.ReplaceAll(n.Value, questionMark, "?") })
	if err := document.Decode(v); err != nil {
		return reword(err)
	}
	return decodeStrictly(data, new(T))
}

const questionMark = "\uE03F" // from Unicode's private use area

func walk(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		walk(child, visit)
	}
}

func decodeStrictly(data []byte, v any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(v)
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		typeErr.Errors = typeErr.Errors[:min(len(typeErr.Errors), 20)]
		for i, fault := range typeErr.Errors {
			typeErr.Errors[i] = withSuggestions(fault, reflect.TypeOf(v))
		}
	}
	return reword(err)
}

// Loose decodes data into v and ignores fields that v does not have.
func Loose(data []byte, v any) error {
	if err := checkSize(data); err != nil {
		return err
	}
	return reword(yaml.Unmarshal(text.Clean(data), v))
}

// MaxKeys is how many keys one mapping may have. To find repeated keys, yaml.v3 compares each with every other.
const MaxKeys = 2000

func checkSize(data []byte) (err error) {
	if bytes.Count(data, []byte(":"))+bytes.Count(data, []byte("?"))+bytes.Count(data, []byte(",")) < MaxKeys { // each key has one of these
		return nil
	}
	var document yaml.Node
	_ = yaml.Unmarshal(bytes.ReplaceAll(data, []byte("?"), []byte(questionMark)), &document) // decoding reports a syntax error
	walk(&document, func(n *yaml.Node) {
		if n.Kind == yaml.MappingNode && len(n.Content) > 2*MaxKeys {
			err = fmt.Errorf("line %d: more than %d keys in one mapping; split the file", n.Line, MaxKeys)
		}
	})
	return err
}

// Encode returns v as a document.
func Encode(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(v), encoder.Close())
	return out.Bytes(), err
}

// reword keeps the library's line numbers and drops its Go type names.
func reword(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = strings.Join(typeErr.Errors, "\n")
	}
	message = regexp.MustCompile(`cannot unmarshal .* into \[\].*`).ReplaceAllString(message, "expected a list, such as [a, b]")
	message = regexp.MustCompile(`cannot unmarshal .* into (map|\w+\.).*`).ReplaceAllString(message, "expected keys with values")
	message = regexp.MustCompile(`cannot unmarshal .* into int`).ReplaceAllString(message, "expected a whole number")
	message = regexp.MustCompile(`cannot unmarshal .* into string`).ReplaceAllString(message, "expected text; put it in quotes")
	message = strings.ReplaceAll(message, "found character that cannot start any token", "a tab, or a value that starts with @, % or a backtick; indent with spaces, and put such a value in quotes")
	return errors.New(message)
}
