package repofs

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// folderIndex has, for each folder, the names in it that lead to one of a set of files.
type folderIndex map[string]map[string]bool

func (index folderIndex) add(name string) {
	for ; name != "."; name = path.Dir(name) {
		folder := path.Dir(name)
		if index[folder] == nil {
			index[folder] = map[string]bool{}
		}
		index[folder][path.Base(name)] = true
	}
}

// With returns the tree as it would be with these files written, or deleted where
// Exists is false. Their paths must have links followed. Nothing is written.
func (t *Tree) With(files []File) *Tree {
	next := &Tree{Root: t.Root, Checkout: t.Checkout, disk: t.disk, resolved: t.resolved,
		omittedIn: t.omittedIn, planned: map[string]File{}, plannedIn: folderIndex{}}
	for _, f := range slices.Concat(slices.Collect(maps.Values(t.planned)), files) {
		next.planned[f.Path] = f
		next.plannedIn.add(f.Path)
	}
	return next
}

// lookup returns where to look for a name: on the disk, or in a file system in memory that holds only that name.
// A file that a sparse checkout leaves out is found too, with the error that reading it must give.
func (t *Tree) lookup(name string) (fsys fs.FS, nameThere string, unreadable error) {
	target := name
	if len(t.planned)+len(t.Checkout.TextLinks)+len(t.Checkout.Omitted) > 0 && fs.ValidPath(name) {
		if resolved, err := t.Resolve(name); err == nil && fs.ValidPath(resolved) {
			target = resolved
		}
	}
	switch f, isPlanned := t.planned[target]; {
	case f.Exists:
		return fstest.MapFS{name: {Data: f.Data, Mode: f.Mode}}, name, nil
	case (t.plannedIn[target] != nil || t.omittedIn[target] != nil) && !t.hasOnDisk(target):
		return fstest.MapFS{name: {Mode: fs.ModeDir | 0o755}}, name, nil
	case t.Checkout.Omitted[target] && !t.hasOnDisk(target):
		// Its mode is not known. This one keeps a hook's script from being reported as not executable.
		return fstest.MapFS{name: {Mode: 0o755}}, name, t.Checkout.errOmitted(target)
	case isPlanned || t.disk == nil:
		return fstest.MapFS{}, name, nil
	}
	return t.disk, target, nil
}

func (t *Tree) hasOnDisk(name string) bool {
	if t.disk == nil {
		return false
	}
	_, err := fs.Stat(t.disk, name)
	return err == nil
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	fsys, name, err := t.lookup(name)
	if err != nil {
		return nil, err
	}
	return fsys.Open(name)
}

// ReadFile implements fs.ReadFileFS. It refuses a pipe, a device and a file larger than MaxFileSize.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	fsys, name, err := t.lookup(name)
	if err != nil {
		return nil, err
	}
	return readLimited(fsys, name)
}

// Stat implements fs.StatFS.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	fsys, name, _ := t.lookup(name) // a file that cannot be read still exists
	return fs.Stat(fsys, name)
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	if t.disk != nil {
		if info, err := fs.Lstat(t.disk, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return info, nil
		}
	}
	return t.Stat(name)
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	fsys, nameThere, _ := t.lookup(name) // only a file can be unreadable, and listing one fails anyway
	entries, err := fs.ReadDir(fsys, nameThere)
	if err != nil || len(t.planned)+len(t.omittedIn) == 0 {
		return entries, err
	}
	folder, err := t.Resolve(name)
	changed := map[string]bool{}
	maps.Copy(changed, t.plannedIn[folder])
	maps.Copy(changed, t.omittedIn[folder])
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return changed[e.Name()] })
	for child := range changed {
		if info, err := t.Stat(path.Join(name, child)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
