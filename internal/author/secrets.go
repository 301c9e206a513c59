package author

import (
	"regexp"
	"slices"
	"strings"

	"loadout/internal/doctor"
)

// secretName matches the name of a variable, a header or a flag that holds a secret.
const secretName = `(?i:[\w.-]*(?:key|token|secret|pass|pwd|auth|credential|cookie|session|_pat\b|dsn)[\w.-]*)`

// secrets finds what may be a secret in a setting or a command. It suspects more than
// doctor does: after a false alarm the author restores one line, but a missed secret gets published.
type secrets struct {
	name  *regexp.Regexp
	forms []*regexp.Regexp // each has the secret as its first group
	words *regexp.Regexp
}

func newSecrets() secrets {
	const value = `([^\s"'$\\;,&{}\[\]()<*][^\s"'\\;,&{}()]{3,})`
	s := secrets{name: regexp.MustCompile(`^` + secretName + `$`), words: regexp.MustCompile(`[A-Za-z0-9+_]{20,}`)}
	for _, form := range []string{
		`(?i:bearer|basic) +` + value,
		secretName + `\\?["']? *[:=] *\\?["']?(?:(?i:bearer|basic|token) +)?` + value,
		`\s--?` + secretName + ` +` + value,
		`\$\{\w+:-(\w*\d\w{6,}|\w{6,}\d\w*)\}`,
		`\$\{` + secretName + `:-` + value,
		`(?:://|\s-u +|--user[ =])[^\s:/@]+:` + `([^\s"'$@/][^\s"'@/]*)(?:@|\s|:\*|$)`,
		`\bmysql\w*\s.*-p` + value,
	} {
		s.forms = append(s.forms, regexp.MustCompile(form))
	}
	return s
}

// redact returns text with [secret] in place of each secret.
func (s secrets) redact(text string) string {
	text = doctor.Redact(text)
	for _, form := range s.forms {
		for _, match := range slices.Backward(form.FindAllStringSubmatchIndex(text, -1)) {
			start, end := match[2], match[3]
			isWord := slices.Contains([]string{"bearer", "basic", "token", "true", "false"}, strings.ToLower(text[start:end]))
			if !isWord && !isPort(text, start, end) {
				text = text[:start] + "[secret]" + text[end:]
			}
		}
	}
	return s.words.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsAny(word, "0123456789") && word != strings.ToUpper(word) && word != strings.ToLower(word) {
			return "[secret]" // long, and random by the look of it
		}
		return word
	})
}

// isPort tells the 3000 of http://localhost:3000 from a password.
func isPort(text string, start, end int) bool {
	return strings.Trim(text[start:end], "0123456789") == "" && !strings.HasPrefix(text[end:], "@")
}

// in reports whether a decoded JSON value holds a secret.
func (s secrets) in(v any) bool {
	switch v := v.(type) {
	case string:
		return s.redact(v) != v
	case []any:
		return slices.ContainsFunc(v, s.in)
	case map[string]any:
		for key, inner := range v {
			if text, isText := inner.(string); s.in(inner) || (isText && s.in(key+"="+text)) {
				return true
			}
		}
	}
	return false
}
