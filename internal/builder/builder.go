// Package builder is the local web page: a front end on the use cases, as the
// command line is. It is the only importer of net/http.
package builder

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"sync"
	"time"

	"loadout/internal/host"
	"loadout/internal/project"
	"loadout/internal/render"
)

//go:embed page
var page embed.FS

// Builder answers the page's requests from memory.
type Builder struct {
	*choices
	env     project.Env
	manager host.Manager // unless the URL names one
	menu    menu

	mutex     sync.Mutex
	lastQuery string
	last      *draft
}

// New reads the catalog and the sources: folders, git URLs and presets' files. Nothing else is read later.
func New(env project.Env, sources []string) (*Builder, error) {
	available, err := readChoices(env, sources)
	if err != nil {
		return nil, err
	}
	menu, err := available.menu(env.Catalog)
	return &Builder{choices: available, env: env, manager: host.DefaultManager(), menu: menu}, err
}

// answer is the reply to a request for a preview. Only one of its fields is set.
type answer struct {
	Preview  *preview  `json:"preview,omitempty"`
	Conflict *conflict `json:"conflict,omitempty"`
	Error    string    `json:"error,omitempty"`
}

// route serves a request that Handler has let through.
func (b *Builder) route(w http.ResponseWriter, r *http.Request) {
	var serve func(http.ResponseWriter, *http.Request, url.Values) error
	switch r.URL.Path {
	case "/api/menu":
		writeJSON(w, http.StatusOK, b.menu)
		return
	case "/api/preview":
		serve = b.servePreview
	case "/api/file":
		serve = b.serveFile
	case "/api/zip":
		serve = b.serveZip
	case "/api/preset":
		serve = b.servePreset
	default:
		servePage(w, r)
		return
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err == nil {
		err = serve(w, r, query)
	}
	if refusal, is := errors.AsType[*render.Refusal](err); is {
		err = errors.New(refusal.Message) // without the template's file and line, which only a battery's author needs
	}
	if err != nil {
		writeJSON(w, http.StatusBadRequest, answer{Error: err.Error()})
	}
}

// take returns a parameter that is not part of the selection, and removes it from the query.
func take(query url.Values, key string) string {
	defer query.Del(key)
	return query.Get(key)
}

func (b *Builder) servePreview(w http.ResponseWriter, r *http.Request, query url.Values) error {
	on := take(query, "on")
	off := take(query, "off")
	open := take(query, "file")
	var a answer
	s, err := b.parse(query)
	if err == nil && on+off != "" {
		s, a.Conflict, err = b.flip(s, on+off, on != "")
	}
	if err == nil && a.Conflict == nil {
		a.Preview, err = b.preview(r.Context(), s, open)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, a)
	}
	return err
}

func (b *Builder) draftFor(r *http.Request, query url.Values) (selection, *draft, error) {
	s, err := b.parse(query)
	if err != nil {
		return s, nil, err
	}
	d, err := b.draftOf(r.Context(), s)
	return s, d, err
}

func (b *Builder) serveFile(w http.ResponseWriter, r *http.Request, query url.Values) error {
	name := take(query, "file")
	_, d, err := b.draftFor(r, query)
	if err != nil {
		return err
	}
	c := contentOf(d, name)
	if c == nil {
		return fmt.Errorf("the project has no file %q", name)
	}
	writeJSON(w, http.StatusOK, c)
	return nil
}

func (b *Builder) serveZip(w http.ResponseWriter, r *http.Request, query url.Values) error {
	trusted := take(query, "trust") == "yes"
	s, d, err := b.draftFor(r, query)
	if err != nil {
		return err
	}
	if len(d.Review.Consent) > 0 && !trusted {
		return errors.New("parts of this project come from outside Loadout and can run, grant or send something\nRead them in the page's Trust tab first")
	}
	attach(w, "application/zip", s.folder()+".zip")
	_ = writeZip(w, s.folder(), d.files, time.Now()) // it fails only if the browser has gone
	return nil
}

func (b *Builder) servePreset(w http.ResponseWriter, r *http.Request, query url.Values) error {
	s, _, err := b.draftFor(r, query) // a selection that does not render makes no preset
	if err != nil {
		return err
	}
	data, err := s.presetFile()
	if err == nil {
		attach(w, "application/yaml", s.presetName()+".yaml")
		_, _ = w.Write(data) // it fails only if the browser has gone
	}
	return err
}

// attach starts a download. The name is a package name, which needs no escaping.
func attach(w http.ResponseWriter, kind, name string) {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // it fails only if the browser has gone
}

// servePage has its own table of types, because the system's is read from disk and can be wrong about scripts.
func servePage(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	kinds := map[string]string{
		".html":  "text/html; charset=utf-8",
		".js":    "text/javascript; charset=utf-8",
		".css":   "text/css; charset=utf-8",
		".txt":   "text/plain; charset=utf-8",
		".svg":   "image/svg+xml",
		".woff2": "font/woff2",
	}
	kind := kinds[path.Ext(name)]
	data, err := page.ReadFile("page" + name)
	if err != nil || kind == "" {
		http.Error(w, "The builder has no such page. It is at /", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data) // it fails only if the browser has gone
}
