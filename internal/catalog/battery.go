package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"loadout/internal/source"
	"loadout/internal/text"
)

const manifestFile = "battery.yaml"

// Battery is a manifest and the files beside it.
type Battery struct {
	Manifest
	// Dir is the battery's folder on disk. It is empty for a built-in one.
	Dir string

	fsys    fs.FS
	content func() (Content, error)
}

// Content is what a battery ships.
type Content struct {
	Files  []source.File // under layer/ and app/
	Digest string        // changes whenever the manifest or a file does
}

func loadBattery(fsys fs.FS, dir, label string) (*Battery, error) {
	data, err := fs.ReadFile(fsys, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a battery: it has no %s", label, manifestFile)
	}
	b := &Battery{Dir: dir, fsys: fsys}
	if err == nil {
		b.Manifest, err = parseManifest(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(label, manifestFile), err)
	}
	b.content = sync.OnceValues(func() (Content, error) {
		files, err := source.Read(fsys, "app", "layer")
		if err != nil {
			return Content{}, fmt.Errorf("%s: %w", label, err)
		}
		listing := []byte(text.Hash(data))
		for _, file := range files {
			listing = append(listing, "\n"+file.Path+" "+text.ExactHash(file.Data)...)
		}
		return Content{files, text.ExactHash(listing)}, nil
	})
	return b, nil
}

// LoadFolder reads the battery in dir.
func LoadFolder(dir string) (*Battery, error) {
	fsys, err := source.Folder(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the battery: %w\nGive the folder that holds its %s", err, manifestFile)
	}
	return loadBattery(fsys, dir, dir)
}

// Content reads the battery's files, once.
func (b *Battery) Content() (Content, error) { return b.content() }

// HasApp reports whether the battery has anything to give to an app.
func (b *Battery) HasApp() bool {
	if len(b.App.Requires)+len(b.App.Slots)+len(b.App.Defines) > 0 {
		return true
	}
	_, err := fs.Stat(b.fsys, "app")
	return err == nil
}

// Ref is how a command line names the battery.
func (b *Battery) Ref() string {
	if b.Dir != "" {
		return b.Dir
	}
	return b.Name
}
