package project

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/lock"
	"loadout/internal/render"
)

// Wire is what the user pastes into their own code to use one slot.
type Wire struct {
	Slot  string `json:"slot"`
	File  string `json:"file"`
	New   bool   `json:"new"` // the file does not exist yet
	Lines string `json:"lines"`

	module string // how an import of the slot's file ends
}

// wiresOf lists the slots that the user's own code has to import, each once.
func wiresOf(records []*lock.Record) []Wire {
	wires := map[string]Wire{}
	for _, r := range records {
		for name, slot := range r.Defines {
			if slot.Wire != nil {
				module := path.Base(path.Dir(slot.File)) + "/" + stem(path.Base(slot.File))
				wires[name] = Wire{Slot: name, File: slot.Wire.File, Lines: slot.Wire.Lines, module: module}
			}
		}
	}
	return slices.SortedFunc(maps.Values(wires), func(a, b Wire) int { return strings.Compare(a.File+a.Slot, b.File+b.Slot) })
}

// appendWire has only the first of several wires create their file.
func appendWire(wires []Wire, w Wire) []Wire {
	w.New = w.New && !slices.ContainsFunc(wires, func(earlier Wire) bool { return earlier.File == w.File })
	return append(wires, w)
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func codeExtensions() []string { return []string{".tsx", ".ts", ".jsx", ".js", ".mts", ".mjs", ".cjs"} }

// locateWire finds the user's own form of the wire's file: another extension, or one folder down.
func (p *Project) locateWire(w Wire) Wire {
	folders := []string{path.Dir(w.File)}
	entries, _ := fs.ReadDir(p.disk, folders[0]) // a folder that is missing holds nothing
	for _, entry := range entries {
		// Only a route group or a parameter can hold the root of all routes.
		if entry.IsDir() && strings.ContainsAny(entry.Name()[:1], "([") {
			folders = append(folders, path.Join(folders[0], entry.Name()))
		}
	}
	for _, folder := range folders {
		for _, extension := range codeExtensions() {
			name := path.Join(folder, stem(path.Base(w.File))+extension)
			if _, err := fs.Stat(p.disk, name); err == nil {
				w.File = name
				return w
			}
		}
	}
	w.New = true
	return w
}

func (p *Project) imports(name string, w Wire) bool {
	data, _ := fs.ReadFile(p.disk, name) // what cannot be read imports nothing
	for line := range bytes.Lines(data) {
		_, rest, found := bytes.Cut(line, []byte(w.module))
		if found && bytes.IndexAny(rest, `"'.`) == 0 &&
			!bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
			return true
		}
	}
	return false
}

// isWired looks in the suggested file first, and then in all of the app's code.
func (p *Project) isWired(w Wire, facts render.Project) bool {
	found := p.imports(p.locateWire(w).File, w)
	_ = fs.WalkDir(p.disk, path.Clean(facts.Src), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case found:
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(codeExtensions(), path.Ext(name)):
			found = p.imports(name, w)
		}
		return nil
	})
	return found
}

// noteWiring lists the lines to paste for slots that are new, and those to take out for slots that go.
func (p *Project) noteWiring(d *Draft) {
	before, after := wiresOf(p.State.Records), wiresOf(d.Records)
	in := func(wires []Wire, w Wire) bool {
		return slices.ContainsFunc(wires, func(other Wire) bool { return other.Slot == w.Slot })
	}
	for _, w := range after {
		if !in(before, w) {
			if w = p.locateWire(w); !p.imports(w.File, w) {
				d.Wires = appendWire(d.Wires, w)
			}
		}
	}
	for _, w := range before {
		if !in(after, w) && p.isWired(w, d.Facts) {
			d.Notices = append(d.Notices,
				fmt.Sprintf("%s is going, and your code imports it: take out the lines that you pasted (see %s).", w.module,
					p.locateWire(w).File))
		}
	}
}
