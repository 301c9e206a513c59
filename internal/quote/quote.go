// Package quote writes words for a command line that a person will paste into a POSIX shell.
package quote

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// Word quotes a word so that a shell reads nothing into it. zsh also gives ^ and a leading = a meaning.
func Word(word string) string {
	if shellquote.Join(word) == word && !strings.ContainsAny(word, "#{}^") && word[0] != '=' {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Path quotes a folder so that neither a shell nor a flag parser reads anything into it.
func Path(folder string) string {
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	return Word(folder)
}
