// Package render turns a battery and a project's facts into files and slot
// wiring. It has no clock, randomness or environment, and is the only importer
// of sprig.
package render

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// allowed lists the sprig functions whose result depends on their arguments alone.
const allowed = `toJson toRawJson toPrettyJson quote squote toString upper lower title trim trimPrefix trimSuffix
	trimAll replace contains hasPrefix hasSuffix indent nindent kebabcase snakecase camelcase plural cat default empty
	coalesce ternary all any fail list dict first last rest initial append prepend concat reverse uniq without has
	compact join splitList sortAlpha hasKey get add add1 sub min max base dir`

// Renderer renders templates. It is safe for concurrent use.
type Renderer struct {
	funcs func() template.FuncMap
}

// New returns a Renderer.
func New() *Renderer {
	return &Renderer{funcs: sync.OnceValue(func() template.FuncMap {
		all, funcs := sprig.TxtFuncMap(), template.FuncMap{"markdown": markdown}
		for name := range strings.FieldsSeq(allowed) {
			funcs[name] = all[name]
		}
		return funcs
	})}
}

// markdown keeps s from being read as Markdown, HTML or a CLAUDE.md import.
func markdown(s string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune("\\`*_{}[]<>#|&~@!$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// scope is the templates of one battery. Functions are bound to it once, and
// only if something needs rendering.
type scope struct {
	root func() *template.Template
}

func (r *Renderer) scope() scope {
	return scope{sync.OnceValue(func() *template.Template {
		return template.New("").Option("missingkey=error").Funcs(r.funcs())
	})}
}

func (s scope) execute(name, source string, delimiters []string, data any) ([]byte, error) {
	t := s.root().New(name)
	if delimiters != nil {
		t.Delims(delimiters[0], delimiters[1])
	}
	var out bytes.Buffer
	t, err := t.Parse(source)
	if err == nil && t.Tree != nil {
		err = t.Execute(&out, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s", strings.TrimPrefix(err.Error(), "template: "))
	}
	return out.Bytes(), nil
}

// expand renders a short string from a manifest.
func (s scope) expand(name, source string, data any) (string, error) {
	if !strings.Contains(source, "{{") {
		return source, nil
	}
	out, err := s.execute(name, source, nil, data)
	return string(out), err
}
