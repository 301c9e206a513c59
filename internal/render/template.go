package render

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"loadout/internal/catalog/source"
	"loadout/internal/guard/policy"
	"loadout/internal/suggest"
	"loadout/internal/version"
)

// fromSprig lists the sprig functions whose result depends on their arguments alone.
const fromSprig = `toJson toRawJson toPrettyJson quote squote toString upper lower title trim trimPrefix trimSuffix
	trimAll replace contains hasPrefix hasSuffix indent nindent kebabcase snakecase camelcase plural cat default empty
	coalesce ternary all any list dict first last rest initial append prepend concat reverse uniq without has
	compact join splitList sortAlpha hasKey get add add1 sub min max base dir`

// Unmetered lists the functions of text/template itself that cannot make a value grow.
const Unmetered = "and or not eq ne lt le gt ge len slice"

// Renderer renders templates. It is safe for concurrent use.
type Renderer struct {
	funcs    func() template.FuncMap
	surveyed surveyed
}

// New returns a Renderer.
func New() *Renderer {
	return &Renderer{funcs: sync.OnceValue(func() template.FuncMap {
		all := sprig.TxtFuncMap()
		// text/template has all but the first four itself, but there they would be neither metered nor strict.
		funcs := template.FuncMap{
			"markdown":       markdown,
			"guardHooks":     policy.Hooks,
			"installCommand": version.InstallCommand,
			"fail":           func(message string) (string, error) { return "", &Refusal{Message: message} },
			"index":          index,
			"print":          fmt.Sprint,
			"printf":         fmt.Sprintf,
			"println":        fmt.Sprintln,
			"html":           template.HTMLEscaper,
			"js":             template.JSEscaper,
			"urlquery":       template.URLQueryEscaper,
		}
		for name := range strings.FieldsSeq(fromSprig) {
			funcs[name] = all[name]
		}
		return funcs
	})}
}

// Functions lists every function that a template can call.
func (r *Renderer) Functions() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(strings.Fields(Unmetered), maps.Keys(r.funcs()))))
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

// index is text/template's, except that a key which is not there is an error, as it is after a dot.
func index(from any, keys ...any) (any, error) {
	for _, key := range keys {
		container, at := reflect.ValueOf(from), reflect.ValueOf(key)
		switch {
		case container.Kind() == reflect.Map && at.Kind() == reflect.String && container.MapIndex(at).IsValid():
			from = container.MapIndex(at).Interface()
		case container.Kind() == reflect.Slice && at.CanInt() && at.Int() >= 0 && at.Int() < int64(container.Len()):
			from = container.Index(int(at.Int())).Interface()
		default:
			return nil, fmt.Errorf("no entry for key %q", fmt.Sprint(key))
		}
	}
	return from, nil
}

// scope is the templates of one battery, which share one meter. It is for one goroutine. A function is
// bound when a template first names it: binding all of them for each file was 40 times slower.
type scope struct {
	*Renderer
	meter
	root  *template.Template
	bound map[string]bool
}

func (r *Renderer) scope() *scope { return &scope{Renderer: r, bound: map[string]bool{}} }

func (s *scope) execute(name, code string, delimiters []string, data any) ([]byte, error) {
	if delimiters == nil {
		delimiters = []string{"{{", "}}"}
	}
	if len(code) > source.MaxManifest || strings.Count(code, delimiters[0]) > MaxActions {
		return nil, fmt.Errorf("%s:1: a template has at most %d MiB and %d actions\nSplit it, or drop the .tmpl if it needs no rendering",
			name, source.MaxManifest>>20, MaxActions)
	}
	out := &meteredBuffer{meter: &s.meter}
	out.buffer.Grow(len(code))
	s.largest = max(s.largest, len(code))
	t, err := s.parse(name, code, delimiters)
	if err == nil {
		err = t.Execute(out, data)
	}
	if err != nil {
		return nil, explain(name, err, data)
	}
	return out.buffer.Bytes(), nil
}

func (s *scope) parse(name, code string, delimiters []string) (*template.Template, error) {
	if s.root == nil {
		s.root = template.New("").Option("missingkey=error").Funcs(template.FuncMap{tickName: s.tick})
	}
	main, trees := parse.New(name), map[string]*parse.Tree{}
	main.Mode = parse.SkipFuncCheck
	if _, err := main.Parse(code, delimiters[0], delimiters[1], trees); err != nil {
		return nil, err
	}
	if trees[name] == nil {
		trees[name] = main
	}
	for _, key := range slices.Sorted(maps.Keys(trees)) {
		tree := trees[key]
		size, err := s.instrument(tree, tree.Root)
		if err != nil {
			return nil, err
		}
		charge(tree.Root, size+callSteps)
		if _, err := s.root.AddParseTree(key, tree); err != nil {
			return nil, err
		}
	}
	return s.root.Lookup(name), nil
}

func (s *scope) bind(tree *parse.Tree, call *parse.IdentifierNode) error {
	name := call.Ident
	switch function := s.funcs()[name]; {
	case s.bound[name] || slices.Contains(strings.Fields(Unmetered), name):
	case function == nil:
		place, _ := tree.ErrorContext(call)
		return fmt.Errorf("%s: function %q not defined%s\nThe functions are: %s", place, name, suggest.Hint(name, s.Functions()),
			strings.Join(s.Functions(), ", "))
	default:
		s.root.Funcs(template.FuncMap{name: s.metered(name, function)})
	}
	s.bound[name] = true
	return nil
}

// Refusal is a template's call of fail. Its message is written for the user, as when an option's value cannot work.
type Refusal struct{ Place, Message string }

func (r *Refusal) Error() string { return r.Place + ": " + r.Message }

// explain rewrites an error of text/template for a battery's author, and lists the names that there are where one is missing.
func explain(name string, err error, data any) error {
	message := strings.TrimPrefix(err.Error(), "template: ")
	if place, cause, found := strings.Cut(message, ": executing "); found {
		if refusal, is := errors.AsType[*Refusal](err); is {
			return &Refusal{place, refusal.Message}
		}
		_, cause, _ = strings.Cut(cause, " at ")
		if at := strings.Index(cause, errLimit.Error()); at >= 0 {
			cause = cause[at:]
		}
		message = place + ": " + cause
	} else if !strings.HasPrefix(message, name) {
		message = name + ":1: " + message
	}
	if strings.Contains(message, "no entry for key") || strings.Contains(message, "evaluate field") {
		message += "\nThe names here are: " + strings.Join(names("", reflect.ValueOf(data)), ", ")
	}
	return errors.New(message)
}

// names lists the paths to all that v holds.
func names(prefix string, v reflect.Value) (paths []string) {
	switch v.Kind() {
	case reflect.Interface:
		return names(prefix, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			paths = append(paths, names(prefix+"."+field.Name, value)...)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			paths = append(paths, names(prefix+"."+key.String(), v.MapIndex(key))...)
		}
		slices.Sort(paths)
	default:
		paths = []string{prefix}
	}
	return paths
}

// expand renders a short string from a manifest.
func (s *scope) expand(name, code string, data any) (string, error) {
	if !strings.Contains(code, "{{") {
		return code, nil
	}
	out, err := s.execute(name, code, nil, data)
	return string(out), err
}

type meteredBuffer struct {
	*meter
	buffer bytes.Buffer
}

func (b *meteredBuffer) Write(data []byte) (int, error) {
	if err := b.spend(len(data)); err != nil {
		return 0, err
	}
	return b.buffer.Write(data)
}
