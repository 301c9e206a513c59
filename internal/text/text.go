// Package text separates what a file says from how an editor or a checkout saved it:
// its byte order mark and its line endings. It also has the few ways of writing text that packages share.
package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\xef\xbb\xbf"

// Style is how a text file is saved.
type Style struct {
	BOM string // the mark, or empty
	EOL string
}

// StyleOf returns a file's style. The ending of its first line stands for all.
func StyleOf(data []byte) Style {
	style := Style{EOL: "\n"}
	if bytes.HasPrefix(data, []byte(BOM)) {
		style.BOM = BOM
	}
	if i := bytes.IndexByte(data, '\n'); i > 0 && data[i-1] == '\r' {
		style.EOL = "\r\n"
	}
	return style
}

// Apply saves clean text in this style.
func (s Style) Apply(clean []byte) []byte {
	if s == (Style{EOL: "\n"}) || IsBinary(clean) {
		return clean
	}
	return append([]byte(s.BOM), bytes.ReplaceAll(clean, []byte("\n"), []byte(s.EOL))...)
}

// IsBinary reports whether data holds a NUL byte, as git decides it.
func IsBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// Clean drops the byte order mark and turns CRLF into LF. Binary data stays as it is.
func Clean(data []byte) []byte {
	if IsBinary(data) {
		return data
	}
	data = bytes.TrimPrefix(data, []byte(BOM))
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// Hash identifies content, whatever its style.
func Hash(data []byte) string { return ExactHash(Clean(data)) }

// ExactHash identifies bytes.
func ExactHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// FirstLine returns s up to its first line break. Of an error, that is the cause without the way out.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// LineAt returns the line, counted from 1, that holds the byte at offset.
func LineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:max(0, min(offset, len(data)))], []byte("\n"))
}

// ConflictLine returns the line of the first git conflict marker, or 0.
func ConflictLine(data []byte) int {
	marker := []byte("\n<<<<<<< ")
	if bytes.HasPrefix(data, marker[1:]) {
		return 1
	} else if at := bytes.Index(data, marker); at >= 0 {
		return LineAt(data, at+1)
	}
	return 0
}

// JSON encodes a value for people to read: indented, with <, > and & as they are, and with a final newline.
func JSON(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// List joins items as a sentence does: "a, b and c". With more than limit items, the last one counts the rest.
func List(items []string, conjunction string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit-1:limit-1], fmt.Sprintf("%d more", len(items)-limit+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}
