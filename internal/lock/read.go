package lock

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

const restoreAdvice = "Restore it from git and run the command again"

// Read returns the lock of the project in fsys. Anyone with commit access can
// have written it, so each path in it is checked.
func Read(fsys fs.FS) (State, error) {
	state := State{Seen: map[string]bool{}}
	files, _ := fs.Glob(fsys, RecordFile("*")) // the pattern is well formed
	project := new(Project)
	switch err := decode(fsys, ProjectFile, project, &project.Format); {
	case errors.Is(err, fs.ErrNotExist) && len(files) == 0:
		return state, nil
	case errors.Is(err, fs.ErrNotExist):
		return state, fmt.Errorf("%s is missing, though batteries are installed\n%s", ProjectFile, restoreAdvice)
	case err != nil:
		return state, err
	}
	if err := project.check(); err != nil {
		return state, fmt.Errorf("%s: %w\n%s", ProjectFile, err, restoreAdvice)
	}
	state.Project, state.Records = project, make([]*Record, len(files))
	errs := make([]error, len(files))
	var reading sync.WaitGroup
	for i, file := range files {
		reading.Go(func() { state.Records[i], errs[i] = readRecord(fsys, file) })
	}
	reading.Wait()
	if err := cmp.Or(errs...); err != nil {
		return State{}, err
	}
	slices.SortFunc(state.Records, Compare)
	seen, _ := fs.ReadFile(fsys, SeenFile) // a fresh clone has none
	for line := range strings.Lines(string(seen)) {
		state.Seen[strings.TrimRight(line, "\r\n")] = true
	}
	var err error
	state.Derived, err = readDerived(fsys)
	return state, err
}

func readRecord(fsys fs.FS, file string) (*Record, error) {
	record := new(Record)
	if err := decode(fsys, file, record, &record.Format); err != nil {
		return nil, err
	}
	if err := record.check(file); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", file, err, restoreAdvice)
	}
	return record, nil
}

func decode(fsys fs.FS, name string, v any, format *int) error {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return err
	}
	switch err = json.Unmarshal(text.Clean(data), v); {
	case *format > Format:
		return fmt.Errorf("%s has format %d, which is newer than this Loadout reads (%d)\nUpgrade Loadout", name, *format, Format)
	case err != nil && bytes.Contains(data, []byte("\n<<<<<<<")):
		return takeOurs(name, text.Clean(data), v)
	case err != nil:
		if syntax := merge.CheckJSON(name, data); syntax != nil {
			return syntax
		}
		return fmt.Errorf("%s: %w\n%s", name, err, restoreAdvice)
	case *format < 1:
		return fmt.Errorf("%s has no format number\n%s", name, restoreAdvice)
	}
	return nil
}

func (p *Project) check() error {
	if p.Name == "" || strings.Trim(p.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fmt.Errorf("name %q must be lower-case letters, digits and hyphens", p.Name)
	}
	if p.PresetCommit != "" && !source.IsCommit(p.PresetCommit) {
		return fmt.Errorf("%q is not a commit", p.PresetCommit)
	}
	if p.App != "" {
		return repofs.Check(p.App)
	}
	return nil
}

func (r *Record) check(file string) error {
	if !catalog.ValidName(r.Name) || RecordFile(r.Name) != file {
		return fmt.Errorf("the record names the battery %q, which is not the file's name", r.Name)
	}
	if r.Commit != "" && !source.IsCommit(r.Commit) {
		return fmt.Errorf("%q is not a commit", r.Commit)
	}
	paths := slices.Concat(r.Replaced, r.Paths(), r.EmptyFolders)
	for _, slot := range r.Defines {
		if paths = append(paths, slot.File); slot.Wire != nil {
			paths = append(paths, slot.Wire.File)
		}
	}
	for _, p := range paths {
		if err := repofs.Check(p); err != nil {
			return err
		}
	}
	return nil
}
