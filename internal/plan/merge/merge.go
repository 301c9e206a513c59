// Package merge edits the files that batteries share with each other and with
// the user, one entry at a time, leaving every other byte as it is.
package merge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"loadout/internal/text"
)

// Entry is the smallest part of a shared file that a battery can own: a JSON
// key, a permission, a hook, an environment variable or a fenced block.
type Entry struct {
	ID string
	// Value is equal for entries that differ only in layout.
	Value string

	json *jsonEntry
	toml *tomlEntry
}

// Document is a shared file that is being edited.
type Document interface {
	// Value returns the value of the entry that has this id.
	Value(id string) (value string, found bool)
	// Put replaces the entry, or inserts it. The place depends only on what
	// the file holds, never on the order of the calls; where order matters it is
	// ahead of the first entry for which follows is true.
	Put(e Entry, follows func(id string) bool) error
	// Remove takes an entry out, and with it everything that Put added around it.
	Remove(id string)
	// Shape returns what Remove will need to know about these entries later.
	Shape(entries []Entry) Shape
	Bytes() []byte
}

// Shape records how the JSON objects and lists around a battery's entries looked
// before any battery was added, so that a removal can restore the file's bytes.
type Shape struct {
	// Made lists those that did not exist: they are removed with their last entry.
	Made []string `json:"made,omitempty"`
	// Padded maps those that were empty to the white space that they held.
	Padded map[string]string `json:"padded,omitempty"`
	// Wrapped lists those that were a single string, and become one again.
	Wrapped []string `json:"wrapped,omitempty"`
}

// IsText reports whether the file's entries are blocks of text, which can be
// merged line by line.
func IsText(name string) bool { return !isJSON(name) && !isTOML(name) && !isEnv(name) }

func isJSON(name string) bool { return path.Ext(name) == ".json" || path.Ext(name) == ".jsonc" }
func isTOML(name string) bool { return name == ".codex/config.toml" } // other TOML files get fenced blocks
func isEnv(name string) bool  { return path.Base(name) == ".env.example" }

// Open parses a shared file. shapes come from the batteries that are in it.
func Open(name string, data []byte, shapes []Shape) (Document, error) {
	switch {
	case text.IsBinary(data):
		return nil, errNotUTF8(name)
	case !isJSON(name) && hasCREndings(name, data):
		return nil, errCREndings(name)
	case isJSON(name):
		return openJSON(name, data, shapes)
	case isTOML(name):
		return openTOML(name, data, shapes)
	case isEnv(name):
		return openParagraphs(name, data, env{})
	}
	return openParagraphs(name, data, fencesFor(name))
}

// hasCREndings reports whether lines end in a lone CR, which git and most tools do not take for a line break.
// Outside an env file one CR among LFs can be meant, as in the pattern that ignores macOS's icon files.
func hasCREndings(name string, data []byte) bool {
	lines := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	return (isEnv(name) || len(lines) == 1) &&
		slices.ContainsFunc(lines, func(line []byte) bool { return bytes.Contains(bytes.TrimSpace(line), []byte("\r")) })
}

func errNotUTF8(name string) error {
	return fmt.Errorf("%s:1: the file is not UTF-8 text\nSave it as UTF-8 and run the command again", name)
}

func errOpenConflict(name string, line int) error {
	return fmt.Errorf("%s:%d: a git conflict is still open here\nSettle it and run the command again", name, line)
}

func errCREndings(name string) error {
	return fmt.Errorf("%s: lines end in a lone CR, so they would be read as one line\nSave it with LF or CRLF line endings and run the command again", name)
}

// SameJSON reports whether a and b are both JSON, and differ at most in layout, escapes and key order.
func SameJSON(a, b []byte) bool {
	canonical := func(data []byte) string {
		if data = text.Clean(data); !json.Valid(data) {
			return ""
		}
		value, _ := hujson.Parse(data) // it accepts all valid JSON
		return element(value).value.canonical()
	}
	first := canonical(a)
	return first != "" && first == canonical(b)
}

// Entries splits a battery's fragment of a shared file into its entries.
func Entries(name, battery string, fragment []byte) ([]Entry, error) {
	body := trimBlankLines(string(fragment))
	switch {
	case body == "":
		return nil, nil
	case isJSON(name):
		return jsonEntries(name, fragment)
	case hasCREndings(name, fragment):
		return nil, errCREndings(name)
	case isTOML(name):
		return tomlEntries(name, fragment)
	case isEnv(name):
		return envEntries(name, body)
	}
	spans, err := fencesFor(name).scan(splitLines(body))
	if err != nil || len(spans) > 0 {
		return nil, fmt.Errorf("%s: a fragment cannot hold loadout:begin or loadout:end lines; Loadout adds them", name)
	}
	return []Entry{{ID: battery, Value: body + "\n"}}, nil
}

func trimBlankLines(s string) string {
	s = strings.TrimRight(s, " \t\n")
	indent := len(s) - len(strings.TrimLeft(s, " \t\n"))
	return s[strings.LastIndexByte(s[:indent], '\n')+1:]
}
