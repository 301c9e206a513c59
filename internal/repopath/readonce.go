package repopath

import (
	"io/fs"
	"sync"
)

// ReadOnce is Dir for a command that writes nothing, and looks at the same files twice. Callers must not change what they read.
func ReadOnce(root string) fs.FS { return &readOnce{dir: newDir(root)} }

type readOnce struct {
	dir
	contents, infos sync.Map
}

func (r *readOnce) ReadFile(name string) ([]byte, error) {
	return remembered(&r.contents, name, r.dir.ReadFile)
}

func (r *readOnce) Lstat(name string) (fs.FileInfo, error) {
	return remembered(&r.infos, name, r.dir.Lstat)
}

func remembered[T any](known *sync.Map, name string, read func(string) (T, error)) (T, error) {
	stored, _ := known.Load(name)
	if value, found := stored.(T); found {
		return value, nil
	}
	value, err := read(name)
	if err == nil {
		known.Store(name, value)
	}
	return value, err
}
