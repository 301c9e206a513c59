package repofs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"loadout/internal/quote"
)

// MaxFileSize is the size of the largest file that Loadout reads in a repo.
const MaxFileSize = 64 << 20

// Checkout is what git knows about a repo's files and the disk does not show.
type Checkout struct {
	// Omitted has the committed files that a sparse checkout leaves off the disk.
	Omitted map[string]bool
	// TextLinks has the links that git checked out as text files that hold the target, as it does on Windows.
	TextLinks map[string]bool
	// Prefix is the tree's folder within the git repo: empty, or ending in a slash.
	Prefix string
}

// errOmitted returns the error for a file that a command needs and a sparse checkout leaves out.
func (c Checkout) errOmitted(name string) error {
	toAdd := "/" + name // a file at the repo's root; the slash keeps the pattern from matching in other folders
	if top, _, inFolder := strings.Cut(name, "/"); inFolder {
		toAdd = c.Prefix + top
	} else if c.Prefix != "" {
		toAdd = path.Clean(c.Prefix)
	}
	return fmt.Errorf("%s is committed, but this sparse checkout leaves it out, so Loadout cannot see what it holds\n"+
		"Run `git sparse-checkout add %s` at the repo's root, and run the command again", name, quote.Word(toAdd))
}

// Tree is a repo's folder. It is an fs.FS, and is safe for concurrent use.
type Tree struct {
	Root     string   // absolute, with links followed
	Checkout Checkout // set by SetCheckout

	disk                 fs.FS // nil while the folder does not exist
	planned              map[string]File
	plannedIn, omittedIn folderIndex
	resolved             *sync.Map // a name → where it leads. No plan changes a link, so the planned trees share this
}

// Open returns the tree of a folder that exists.
func Open(root string) *Tree { return New(root, os.DirFS(root)) }

// New returns a tree that reads from disk. With a nil disk, the folder does not exist yet.
func New(root string, disk fs.FS) *Tree {
	return &Tree{Root: root, disk: disk, resolved: new(sync.Map)}
}

// SetCheckout makes the tree show the files as git has them. Call it before the first read.
func (t *Tree) SetCheckout(c Checkout) {
	t.Checkout, t.omittedIn = c, folderIndex{}
	for name := range c.Omitted {
		t.omittedIn.add(name)
	}
}

// OnDisk reports whether the folder exists.
func (t *Tree) OnDisk() bool { return t.disk != nil }

// File is what a tree has at one path.
type File struct {
	Path     string // with links followed
	Exists   bool
	IsFolder bool
	IsLink   bool // the name that was asked for is itself a link
	Mode     fs.FileMode
	Data     []byte // only set by Read
}

// Executable returns a mode that lets everyone run a file who may read it.
func Executable(mode fs.FileMode) fs.FileMode { return mode | (mode&0o444)>>2 }

// Resolve returns the path that a name leads to. One outside the repo starts with "../", or is absolute.
func (t *Tree) Resolve(name string) (string, error) {
	if t.disk == nil || name == "." {
		return name, nil
	}
	stored, _ := t.resolved.Load(name)
	if target, known := stored.(string); known {
		return target, nil
	}
	folder, err := t.Resolve(path.Dir(name))
	if err != nil {
		return "", err
	}
	target, err := (&resolver{readLink: t.readLink}).resolve(t.Root, path.Join(folder, path.Base(name)))
	if err != nil {
		return "", fmt.Errorf("%s has %w\nRepair them and run the command again", name, err)
	}
	target = t.relative(target)
	t.resolved.Store(name, target)
	return target, nil
}

func (t *Tree) relative(absolute string) string {
	if name, err := filepath.Rel(t.Root, absolute); err == nil {
		return filepath.ToSlash(name)
	}
	return filepath.ToSlash(absolute) // on another drive
}

func (t *Tree) readLink(absolute string) (string, error) {
	switch name := t.relative(absolute); {
	case !fs.ValidPath(name):
		return os.Readlink(absolute)
	case t.isNoLink(name):
		return "", fs.ErrInvalid
	default:
		return t.ReadLink(name)
	}
}

func (t *Tree) isNoLink(name string) bool {
	target, _ := t.resolved.Load(name)
	return target == name
}

// ReadLink returns a link's target. A link that was checked out as text counts as a link.
func (t *Tree) ReadLink(name string) (string, error) {
	if t.disk == nil {
		return "", fs.ErrInvalid
	}
	target, err := fs.ReadLink(t.disk, name)
	if err != nil && t.Checkout.TextLinks[name] {
		data, err := readLimited(t.disk, name)
		return strings.TrimRight(string(data), "\r\n"), err
	}
	return target, err
}

// Locate finds the file that a write to name would change. It refuses a place where Loadout must not write.
func (t *Tree) Locate(name string) (File, error) {
	if t.disk == nil && len(t.planned)+len(t.omittedIn) == 0 { // as for every file of a new project
		return File{Path: name}, nil
	}
	target, err := t.Resolve(name)
	if err != nil {
		return File{}, err
	}
	if t.Checkout.TextLinks[name] && strings.Contains(target, "\n") {
		return File{}, fmt.Errorf("%s is a link that git checked out as a text file, but it holds more than the link's target\n"+
			"Move the other lines into the file that it points at, and run the command again", name)
	}
	if target != name && target != "." && Check(target) != nil {
		if _, err := t.Locate(path.Dir(name)); err != nil { // so that the error names the link itself
			return File{}, err
		}
		return File{}, fmt.Errorf("%s is a link to %s, where Loadout does not write\n"+
			"Point it inside the repo, or put a copy in its place", name, target)
	}
	f := File{Path: target}
	if target != name {
		folder, _ := t.Resolve(path.Dir(name)) // Resolve has just done this
		f.IsLink = target != path.Join(folder, path.Base(name))
	}
	fsys, nameThere, err := t.lookup(target)
	if err != nil {
		return f, err
	}
	info, err := fs.Stat(fsys, nameThere)
	if err != nil {
		return f, t.checkAbsent(target, err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return f, errNotPlain(name)
	}
	f.Exists, f.IsFolder, f.Mode = true, info.IsDir(), info.Mode().Perm()
	return f, nil
}

// checkAbsent returns nil if a file that could not be found really is absent, and could be created.
func (t *Tree) checkAbsent(name string, statErr error) error {
	for folder := range Parents(name) {
		fsys, nameThere, unreadable := t.lookup(folder)
		if info, err := fs.Stat(fsys, nameThere); err == nil && info.IsDir() {
			break
		} else if err == nil {
			return cmp.Or(unreadable, fmt.Errorf("%s is a file, but %s needs a folder there\nMove the file and run the command again", folder, name))
		}
	}
	if errors.Is(statErr, fs.ErrNotExist) {
		return nil
	}
	return statErr
}

// Read is Locate, with the file's content.
func (t *Tree) Read(name string) (File, error) {
	f, err := t.Locate(name)
	if err == nil && f.Exists && !f.IsFolder {
		f.Data, err = t.ReadFile(f.Path)
	}
	return f, err
}

// Has reports whether anything is at a path.
func (t *Tree) Has(name string) bool {
	_, err := t.Stat(name)
	return err == nil
}

// readLimited never waits on a pipe or reads without end.
func readLimited(disk fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(disk, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() && !info.IsDir():
		return nil, errNotPlain(name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB, the most that Loadout reads\nMove it and run the command again",
			name, MaxFileSize>>20)
	}
	return fs.ReadFile(disk, name)
}

func errNotPlain(name string) error {
	return fmt.Errorf("%s is a device or a pipe\nMove it and run the command again", name)
}
