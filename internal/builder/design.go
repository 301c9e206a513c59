package builder

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"strings"

	"loadout/internal/catalog/source"
)

// Limits on what is taken from a design's stylesheets, which may come from anywhere.
const (
	maxTokens         = 400
	maxTokenBytes     = 1500
	maxReferenceDepth = 16 // of var() within var(), which also stops a circular reference
)

// What a token's value may hold.
const (
	plainCharacters = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 #%.,+-*/()"'`
	plainFunctions  = `calc|clamp|min|max|minmax|rgba?|hsla?|hwb|lab|lch|oklab|oklch|color|color-mix|light-dark|` +
		`(?:repeating-)?(?:linear|radial)-gradient|conic-gradient|circle|ellipse|inset|polygon|path`
)

// design holds a design's custom properties in each mode, with every var() filled in.
// The page sets them on a sample. No selector or rule of the stylesheet reaches it.
type design struct {
	Light map[string]string `json:"light"`
	Dark  map[string]string `json:"dark"`
}

func readDesign(files []source.File) *design {
	light, dark := map[string]string{}, map[string]string{}
	comment, tokenName := regexp.MustCompile(`(?s)/\*.*?(\*/|$)`), regexp.MustCompile(`^--[A-Za-z0-9-]{1,62}$`)
	put := func(tokens map[string]string, name, value string) {
		if len(tokens) < maxTokens && len(value) <= maxTokenBytes && tokenName.MatchString(name) {
			tokens[name] = value
		}
	}
	for _, f := range files {
		if !strings.HasPrefix(f.Path, "app/") || path.Ext(f.Path) != ".css" || len(f.Data) > source.MaxManifest {
			continue
		}
		declarations(comment.ReplaceAllString(string(f.Data), " "), func(selector, name, value string) {
			switch selector {
			case ":root", "@theme", "@theme static":
				put(light, name, value)
			case ":root.dark", ".dark":
				put(dark, name, value)
			case "@utility bg-hero":
				put(light, "--hero-"+name, value)
			}
		})
	}
	darkOverLight := maps.Clone(light)
	maps.Copy(darkOverLight, dark)
	return &design{resolved(light), resolved(darkOverLight)}
}

// declarations visits the declarations of each top-level block. A brace in a string
// misleads it, but that can only lose tokens, since each value is checked later.
func declarations(css string, visit func(selector, name, value string)) {
	selector, depth := "", 0
	for end := strings.IndexAny(css, "{};"); end >= 0; end = strings.IndexAny(css, "{};") {
		words := strings.Join(strings.Fields(css[:end]), " ")
		mark := css[end]
		css = css[end+1:]
		if mark == '{' {
			depth++
			if depth == 1 {
				selector = words
			}
			continue
		}
		if name, value, found := strings.Cut(words, ":"); found && depth == 1 {
			visit(selector, strings.TrimSpace(name), strings.TrimSpace(value))
		}
		if mark == '}' {
			depth = max(0, depth-1)
		}
	}
}

// resolved fills in each var(), and leaves out a token that is circular, too long or not plain.
func resolved(tokens map[string]string) map[string]string {
	// A fallback may hold brackets two deep. A var() among them is filled in one round earlier.
	reference := regexp.MustCompile(`var\( *([\w-]+) *(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)`)
	fill := func(call string) string {
		parts := reference.FindStringSubmatch(call)
		return cmp.Or(tokens[parts[1]], strings.TrimSpace(parts[2]), call)
	}
	// Plain values hold only words, numbers and the functions that load nothing. A var() that is left over is not plain.
	plain := regexp.MustCompile(`^(?:[^A-Za-z(-]|(?:` + plainFunctions + `)?\(|[A-Za-z-]+(?:[^A-Za-z(-]|$))+$`)
	done := map[string]string{}
	for name, value := range tokens {
		for round := 0; round < maxReferenceDepth && len(value) <= maxTokenBytes; round++ {
			value = reference.ReplaceAllStringFunc(value, fill)
		}
		if len(value) <= maxTokenBytes && strings.Trim(value, plainCharacters) == "" && plain.MatchString(value) {
			done[name] = value
		}
	}
	return done
}
