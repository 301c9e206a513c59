// Package text separates what a file says from how an editor or a checkout
// saved it: its byte order mark and its line endings.
package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\xef\xbb\xbf"

// Style is how a text file is saved.
type Style struct {
	BOM string // the mark, or empty
	EOL string
}

// StyleOf takes the first line's ending for the file's.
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
	if IsBinary(clean) {
		return clean
	}
	return append([]byte(s.BOM), bytes.ReplaceAll(clean, []byte("\n"), []byte(s.EOL))...)
}

// IsBinary reports whether data holds a NUL byte, as git decides it.
func IsBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// Clean drops the mark and turns CRLF into LF. Binary data stays as it is.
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
	n := 0
	for line := range bytes.Lines(data) {
		n++
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) {
			return n
		}
	}
	return 0
}
