package doctor

import (
	"iter"
	"path"

	"loadout/internal/client/claude"
)

// markdown is a Markdown file that Claude Code reads.
type markdown struct {
	*source
	claude.Document
	// broken means that a finding already says why the frontmatter is not read, so its fields are not checked.
	broken bool
}

// readMarkdown returns nil for a file that is absent, or that is reported as unreadable.
func (c *checker) readMarkdown(name string, limit int64) *markdown {
	if p, known := c.markdown[name]; known { // several clients read the same skills and agents
		return &p
	}
	s := c.read(name, limit)
	if s == nil {
		return nil
	}
	p := &markdown{source: s, Document: claude.ReadDocument(s.data)}
	c.checkSecrets(name, p.Head, 2, false)
	c.checkSecrets(name, p.Body, p.BodyLine, true)
	c.markdown[name] = *p
	return p
}

// markdownBelow yields the Markdown files below dir, with nil for one that is unreadable.
// effect says what follows if a file has the wrong extension.
func (c *checker) markdownBelow(dir string, limit int64, effect string) iter.Seq[*markdown] {
	return func(yield func(*markdown) bool) {
		for _, name := range c.filesBelow(dir) {
			if path.Ext(name) != ".md" {
				c.checkExtension(name, effect)
			} else if !yield(c.readMarkdown(name, limit)) {
				return
			}
		}
	}
}
