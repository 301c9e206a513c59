package project

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"loadout/internal/plan"
	"loadout/internal/repopath"
)

// overlay is a project's folder as changes would leave it. Changes name files with links followed.
type overlay struct {
	root     string
	disk     fs.FS // nil for a folder that does not exist yet
	changes  map[string]plan.Change
	folders  map[string]map[string]bool // the names that changes touch, in each folder above one
	resolved sync.Map                   // a name → its target
}

func newOverlay(root string, disk fs.FS, changes []plan.Change) *overlay {
	o := &overlay{
		root:    root,
		disk:    disk,
		changes: map[string]plan.Change{},
		folders: map[string]map[string]bool{},
	}
	for _, change := range changes {
		o.changes[change.Path] = change
		child := change.Path
		for _, folder := range append(slices.Collect(repopath.Parents(child)), ".") {
			if o.folders[folder] == nil {
				o.folders[folder] = map[string]bool{}
			}
			o.folders[folder][path.Base(child)] = true
			child = folder
		}
	}
	return o
}

// resolve follows the links in a name. One that leads out of the project starts with "../".
func (o *overlay) resolve(name string) string {
	if o.disk == nil || !fs.ValidPath(name) || name == "." {
		return name
	}
	stored, _ := o.resolved.Load(name)
	target, known := stored.(string)
	if !known {
		target = path.Join(o.resolve(path.Dir(name)), path.Base(name))
		full := filepath.Join(o.root, filepath.FromSlash(target))
		if info, err := os.Lstat(full); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			target, _ = filepath.Rel(o.root, repopath.Real(full)) // empty on another drive
			target = filepath.ToSlash(target)
		}
		o.resolved.Store(name, target)
	}
	return target
}

// planned returns what the changes make of a name, or nil where the disk decides.
func (o *overlay) planned(op, name string) (*plannedFile, error) {
	target := o.resolve(name)
	change, changed := o.changes[target]
	switch {
	case changed && !change.Delete:
		return &plannedFile{bytes.NewReader(change.New), path.Base(name), change.Mode}, nil
	case o.folders[target] != nil:
		return &plannedFile{bytes.NewReader(nil), path.Base(name), fs.ModeDir | 0o755}, nil
	case changed || o.disk == nil:
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
	}
	return nil, nil
}

func (o *overlay) Open(name string) (fs.File, error) {
	switch f, err := o.planned("open", name); {
	case err != nil:
		return nil, err
	case f != nil:
		return f, nil
	}
	return o.disk.Open(name)
}

func (o *overlay) ReadFile(name string) ([]byte, error) {
	switch f, err := o.planned("open", name); {
	case err != nil:
		return nil, err
	case f != nil:
		return io.ReadAll(f)
	}
	return fs.ReadFile(o.disk, name)
}

// Stat prefers the disk's own folders, which can be told apart by os.SameFile.
func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	f, err := o.planned("stat", name)
	if err != nil {
		return nil, err
	}
	if f == nil || (f.IsDir() && o.disk != nil) {
		if info, err := fs.Stat(o.disk, name); err == nil || f == nil {
			return info, err
		}
	}
	return f, nil
}

func (o *overlay) Lstat(name string) (fs.FileInfo, error) {
	if _, err := o.ReadLink(name); err == nil {
		return fs.Lstat(o.disk, name)
	}
	return o.Stat(name)
}

func (o *overlay) ReadLink(name string) (string, error) {
	if o.disk == nil {
		return "", fs.ErrInvalid
	}
	return fs.ReadLink(o.disk, name)
}

func (o *overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	touched := o.folders[o.resolve(name)]
	entries, err := []fs.DirEntry(nil), fs.ErrNotExist
	if o.disk != nil {
		entries, err = fs.ReadDir(o.disk, name)
	}
	if touched == nil {
		return entries, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return touched[e.Name()] })
	for child := range touched {
		if info, err := o.Stat(path.Join(name, child)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// plannedFile is a file or a folder that only a plan has, and its own FileInfo.
type plannedFile struct {
	*bytes.Reader
	name string
	mode fs.FileMode
}

func (f *plannedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *plannedFile) Close() error               { return nil }
func (f *plannedFile) Name() string               { return f.name }
func (f *plannedFile) Mode() fs.FileMode          { return f.mode }
func (f *plannedFile) ModTime() time.Time         { return time.Time{} }
func (f *plannedFile) IsDir() bool                { return f.mode.IsDir() }
func (f *plannedFile) Sys() any                   { return nil }
