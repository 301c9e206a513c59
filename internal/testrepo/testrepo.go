// Package testrepo writes and compares folders for tests.
package testrepo

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"loadout/internal/lock"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Dir returns a new folder, by its real path, that holds the files.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	Write(t, dir, files)
	return dir
}

// Write writes files under dir. A name that ends in "/" is an empty folder,
// and content that starts with "-> " is a link.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		full := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(full), 0o755))
		switch target, isLink := strings.CutPrefix(content, "-> "); {
		case strings.HasSuffix(name, "/"):
			Must(t, os.MkdirAll(full, 0o755))
		case isLink:
			Must(t, os.Symlink(target, full))
		default:
			Must(t, os.WriteFile(full, []byte(content), 0o644))
		}
	}
}

// Read returns a file's content.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	Must(t, err)
	return string(data)
}

// Tree maps each file, folder and link to its mode and content.
type Tree map[string]string

// Snapshot reads all of dir but .git and what is local to one clone.
func Snapshot(t testing.TB, dir string) Tree {
	t.Helper()
	tree, fsys := Tree{}, os.DirFS(dir)
	Must(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if name == ".git" || name == lock.LocalDir {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = fs.ReadFile(fsys, name)
		} else if !info.IsDir() {
			var target string
			target, err = fs.ReadLink(fsys, name)
			content = []byte(target)
		}
		tree[name] = fmt.Sprintf("%s\n%s", info.Mode(), content)
		return err
	}))
	return tree
}

// Diff describes how got differs from want, or returns "".
func Diff(want, got Tree) string {
	all := maps.Clone(want)
	maps.Copy(all, got)
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if want[name] != got[name] && out.Len() < 4000 {
			out.WriteString(strings.ToValidUTF8(udiff.Unified("want/"+name, "got/"+name, want[name], got[name]), "?"))
		}
	}
	return out.String()
}

// Same fails the test if dir is not as want has it.
func Same(t testing.TB, want Tree, dir, when string) {
	t.Helper()
	if diff := Diff(want, Snapshot(t, dir)); diff != "" {
		t.Fatalf("%s:\n%s", when, diff)
	}
}
