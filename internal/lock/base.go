package lock

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"loadout/internal/source"
)

// Pack zips a battery's pristine files. They are compressed so that a search
// or a repo-wide rename does not reach into them.
func Pack(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// Base returns one pristine file of a battery.
func Base(fsys fs.FS, battery, name string) ([]byte, error) {
	data, err := readZipped(fsys, BaseFile(battery), name)
	if err != nil {
		return nil, fmt.Errorf("%s has no usable copy of %s: %w", BaseFile(battery), name, err)
	}
	return data, nil
}

func readZipped(fsys fs.FS, archive, name string) ([]byte, error) {
	data, err := fs.ReadFile(fsys, archive)
	if err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	file, err := reader.Open(name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(file, source.MaxBytes))
}

// SameFiles reports whether two bases hold the same files, and can both be read.
func SameFiles(a, b []byte) bool {
	first, errA := zip.NewReader(bytes.NewReader(a), int64(len(a)))
	second, errB := zip.NewReader(bytes.NewReader(b), int64(len(b)))
	return errA == nil && errB == nil && slices.EqualFunc(first.File, second.File, func(x, y *zip.File) bool {
		return x.Name == y.Name && x.CRC32 == y.CRC32 && x.UncompressedSize64 == y.UncompressedSize64
	})
}
