package repopath

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Dir is os.DirFS with a cheaper ReadFile, for commands that read hundreds of small files.
func Dir(root string) fs.FS { return newDir(root) }

func newDir(root string) dir {
	standard, _ := os.DirFS(root).(dirFS) // its documentation says that it is
	return dir{standard, root}
}

type dirFS interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadLinkFS
}

type dir struct {
	dirFS
	root string
}

func (d dir) ReadFile(name string) ([]byte, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	// O_NONBLOCK means nothing for a plain file. Without it Go spends four system calls on setting it and taking it off again.
	f, err := os.OpenFile(filepath.Join(d.root, local), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = name
		return nil, pathErr
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(f)
	return data.Bytes(), err
}
