// Package ui prints. Results go to Out; progress and errors go to Err.
package ui

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/term"
)

// UI is a command's two streams.
type UI struct {
	Out, Err Stream
	results  *resultWriter
}

// resultWriter remembers a failed write instead of returning it, so that printing never stops a change halfway.
type resultWriter struct {
	io.Writer
	err error
}

func (r *resultWriter) Write(data []byte) (int, error) {
	// A closed pipe is no error: the reader, such as head, has all that it wants.
	if _, err := r.Writer.Write(data); !errors.Is(err, syscall.EPIPE) {
		r.err = cmp.Or(r.err, err)
	}
	return len(data), nil
}

// OutputError returns an error if some of the results could not be printed.
func (u *UI) OutputError() error {
	if u.results.err == nil {
		return nil
	}
	return fmt.Errorf("the command ran, but its output is incomplete: %w", u.results.err)
}

// Stream is a writer that knows whether it is a terminal.
type Stream struct {
	io.Writer
	Terminal bool
	Colour   bool
	width    int
}

// New wraps the streams. Colour is for terminals only, and NO_COLOR turns it off.
func New(out, errOut io.Writer) *UI {
	u := &UI{newStream(out), newStream(errOut), &resultWriter{Writer: out}}
	u.Out.Writer = u.results
	return u
}

func newStream(w io.Writer) Stream {
	s := Stream{Writer: w, width: 100}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		s.Terminal = true
		s.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			s.width = min(width, s.width)
		}
	}
	return s
}

type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (s Stream) paint(st style, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

// Line prints one line.
func (s Stream) Line(format string, args ...any) { _, _ = fmt.Fprintf(s, format+"\n", args...) }

func (s Stream) heading(text string) { s.Line("\n%s", s.paint(bold, text)) }

// wrapped breaks text into lines that fit after indent columns.
func (s Stream) wrapped(text string, indent int) string {
	var out strings.Builder
	column := indent
	for word := range strings.FieldsSeq(visible(text)) {
		switch length := utf8.RuneCountInString(word); {
		case column == indent:
		case column+1+length > max(s.width, indent+20):
			out.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += utf8.RuneCountInString(word)
	}
	return out.String()
}

// minColumnWidth is the least width at which a column of text is readable.
const minColumnWidth = 30

// table prints names in one column and their descriptions in another. In a narrow terminal, each description goes below its name.
func (s Stream) table(rows [][2]string) {
	width := 0
	for _, row := range rows {
		width = max(width, utf8.RuneCountInString(row[0]))
	}
	var out strings.Builder
	for _, row := range rows {
		if s.width < width+4+minColumnWidth && row[1] != "" {
			out.WriteString("  " + s.paint(cyan, row[0]) + "\n    " + s.wrapped(row[1], 4) + "\n")
			continue
		}
		padding := strings.Repeat(" ", width+2-utf8.RuneCountInString(row[0]))
		out.WriteString(strings.TrimRight("  "+s.paint(cyan, row[0])+padding+s.wrapped(row[1], width+4), " ") + "\n")
	}
	_, _ = io.WriteString(s, out.String())
}

// bullets prints a list under a heading, if there is anything in it.
func (s Stream) bullets(heading string, lines []string) {
	if len(lines) > 0 {
		s.heading(heading)
	}
	for _, line := range lines {
		s.Line("  - %s", strings.ReplaceAll(visible(line), "\n", "\n    "))
	}
}

// JSON prints a result for programs.
func (u *UI) JSON(v any) error {
	encoder := json.NewEncoder(u.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// Progress says what is happening.
func (u *UI) Progress(message string) { u.Err.Line("%s", u.Err.paint(dim, message)) }

// Error prints a failure. Its first line is the cause, and the rest is the way out.
func (u *UI) Error(err error) {
	u.Err.Line("%s %s", u.Err.paint(red, "error:"), strings.ReplaceAll(visible(err.Error()), "\n", "\n  "))
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
