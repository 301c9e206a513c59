// Package source reads a battery's files, from the binary or from a folder,
// within fixed limits.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"loadout/internal/text"
)

// Builtin is the source of the batteries inside the binary.
const Builtin = "builtin"

// Limits on one battery. Past them it is refused before anything is rendered.
const (
	MaxFiles = 5000
	MaxBytes = 64 << 20
)

// File is one file of a battery. Text is clean: no BOM and no CRLF.
type File struct {
	Path string
	Data []byte
}

// IsPath reports whether ref names a place on disk and not a catalog entry.
func IsPath(ref string) bool {
	return strings.HasPrefix(ref, ".") || strings.ContainsAny(ref, `/\`) || filepath.IsAbs(ref)
}

// Folder opens dir so that no read can leave it.
func Folder(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}

// Read returns the files under the given folders, in lexical order.
// A folder that does not exist holds no files.
func Read(fsys fs.FS, folders ...string) ([]File, error) {
	var files []File
	var size int64
	visit := func(name string, entry fs.DirEntry, err error) error {
		if entry == nil && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() || entry.Name() == ".DS_Store" {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is a link or a device; a battery holds plain files only", name)
		}
		if size += info.Size(); size > MaxBytes || len(files) == MaxFiles {
			return fmt.Errorf("%s: a battery holds at most %d files and %d MiB", name, MaxFiles, MaxBytes>>20)
		}
		data, err := fs.ReadFile(fsys, name)
		files = append(files, File{name, text.Clean(data)})
		return err
	}
	for _, folder := range folders {
		if err := fs.WalkDir(fsys, folder, visit); err != nil {
			return nil, err
		}
	}
	return files, nil
}
