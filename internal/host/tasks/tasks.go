// Package tasks reads a repo's package scripts, Makefiles and other task files, and runs nothing. It answers three
// questions: which tasks a folder has (List), what a task runner would run (Steps), and whether a command writes (Check).
//
// Where it cannot tell which of two things a runner would do, it reports both. What it cannot read at all it reports
// as a step that is unseen, so that no caller mistakes it for harmless.
package tasks

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"loadout/internal/guard/shell"
	"loadout/internal/text"
)

const maxFileSize = 2 << 20

// Repo reads task files, and remembers what it has read. It is not safe for concurrent use.
type Repo struct {
	fsys fs.FS
	// Folders are absolute paths with slashes, as a shell has them. mount is the one at which fsys starts.
	mount, root string
	packages    map[string]*pkg       // by folder; nil where there is no package.json
	workspaces  map[string]*workspace // by root folder
	settings    map[string]string     // by folder and pattern, the file that has such a line
	programs    *programs
}

// Open returns the tasks of the repo in fsys, whose ReadFile should refuse a named pipe or a huge file, as that of repofs does.
func Open(fsys fs.FS) *Repo { return newRepo(fsys, "/repo", "/repo") }

// OpenDisk returns the tasks of the repo at root. It also sees the folders above, in which most runners look for their files.
func OpenDisk(root string) *Repo {
	volume := filepath.VolumeName(root)
	return newRepo(disk(volume+"/"), volume, root)
}

// disk is the file system from one folder down.
type disk string

func (d disk) Open(name string) (fs.File, error) { return os.Open(string(d) + name) }

func (d disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(string(d) + name) }

// ReadFile does not wait on a named pipe, and has a size limit. It makes four system calls where os.ReadFile makes ten,
// which for 200 packages decides whether the guard stays instant.
func (d disk) ReadFile(name string) (data []byte, err error) {
	if strings.HasPrefix(name, "dev/") && !strings.HasPrefix(name, "dev/shm/") || strings.HasPrefix(name, "proc/") { // another process would find something else there
		return nil, fs.ErrPermission
	}
	file, err := syscall.Open(string(d)+name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(file) }() // nothing was written
	for len(data) <= maxFileSize {
		data = slices.Grow(data, max(64, 1024-len(data)))
		n, err := syscall.Read(file, data[len(data):cap(data)])
		if n <= 0 {
			return data, err
		}
		data = data[:len(data)+n]
	}
	return nil, errors.New("it is larger than 2 MiB")
}

func newRepo(fsys fs.FS, mount, root string) *Repo {
	return &Repo{fsys: fsys, mount: mount, root: root, packages: map[string]*pkg{}, workspaces: map[string]*workspace{},
		settings: map[string]string{}}
}

// Task is something that a runner can be asked for by name.
type Task struct {
	Runner string // make, just, task or composer; empty for a script of package.json
	Name   string
	File   string // from the repo's root
	Line   int
}

// Command returns the command line that runs the task in its folder.
func (t Task) Command(packageManager string) string {
	return cmp.Or(t.Runner, packageManager+" run") + " " + quoted(t.Name)
}

// List returns the tasks of a folder, given from the repo's root. A file that cannot be read has none.
func (r *Repo) List(dir string) []Task {
	dir = shell.Resolve(r.root, dir)
	p := r.newPlan(&shell.Command{Dir: dir})
	all := slices.Concat(p.scriptTasks(dir), p.makeTasks(dir), p.justTasks(dir), p.taskfileTasks(dir), p.composerTasks(dir))
	for i := range all {
		all[i].File = r.Relative(all[i].File)
	}
	slices.SortStableFunc(all, func(a, b Task) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return all
}

// Relative returns a path from the repo's root, if it is inside.
func (r *Repo) Relative(name string) string {
	if name == r.root {
		return "."
	}
	return strings.TrimPrefix(name, r.root+"/")
}

// outside is a name that no file has.
const outside = "\x00"

// fsName returns a path's name in fsys, or outside.
func (r *Repo) fsName(name string) string {
	rest, inside := strings.CutPrefix(path.Clean(name)+"/", r.mount+"/")
	if !inside {
		return outside
	}
	return path.Clean(rest)
}

func (r *Repo) exists(name string) bool {
	_, err := fs.Stat(r.fsys, r.fsName(name))
	return err == nil
}

func (r *Repo) isFolder(name string) bool {
	info, err := fs.Stat(r.fsys, r.fsName(name))
	return err == nil && info.IsDir()
}

// read returns a file's text, without a byte order mark and with LF line endings.
func (r *Repo) read(name string) ([]byte, error) {
	inside := r.fsName(name)
	data, err := fs.ReadFile(r.fsys, inside)
	if inside == outside || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	}
	return text.Clean(data), err
}

// glob returns the paths that match a pattern.
func (r *Repo) glob(pattern string) []string {
	matches, _ := fs.Glob(r.fsys, r.fsName(pattern)) // a bad pattern matches nothing
	for i := range matches {
		matches[i] = r.mount + "/" + matches[i]
	}
	return matches
}

// find returns the first of the files that dir has, or "".
func (r *Repo) find(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); r.exists(file) {
			return file
		}
	}
	return ""
}

// findAbove is find in dir, and then in each folder above it.
func (r *Repo) findAbove(dir string, names ...string) string {
	for at := range upwards(dir) {
		if file := r.find(at, names...); file != "" {
			return file
		}
	}
	return ""
}

// upwards yields dir and each folder above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// lineOf returns the line of the first key that follows section, in a JSON or YAML file.
func lineOf(data []byte, section string, spellings ...string) int {
	start := max(0, bytes.Index(data, []byte(section)))
	for _, key := range spellings {
		if i := bytes.Index(data[start:], []byte(key)); i >= 0 {
			return text.LineAt(data, start+i)
		}
	}
	return 1
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// asList returns the items of a decoded value that may be a list or a single item.
func asList(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// asTexts returns the strings of a decoded value that may be a list or a single string.
func asTexts(value any) (texts []string) {
	for _, item := range asList(value) {
		if s, isText := item.(string); isText {
			texts = append(texts, s)
		}
	}
	return texts
}

func asText(value any) string { s, _ := value.(string); return s }

func asMap(value any) map[string]any { m, _ := value.(map[string]any); return m }
