package ui

import (
	"strconv"
	"strings"
	"unicode"

	"loadout/internal/trust"
)

// visible escapes control and direction characters, which could hide part of the text in a terminal.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Consent prints what needs the user's consent, by battery.
func (u *UI) Consent(items []trust.Item) {
	var from string
	for _, item := range items {
		if heading := "Needs your trust: " + item.Battery + ", from " + item.Source; heading != from {
			from = heading
			u.Out.heading(visible(heading))
		}
		name := u.Out.paint(yellow, visible(place(item.Path, item.Entry)))
		u.Out.Line("  %s\n      %s", name, strings.ReplaceAll(visible(strings.TrimRight(item.Text, "\n")), "\n", "\n      "))
	}
}
