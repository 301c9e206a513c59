package apply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"loadout/internal/lock"
	"loadout/internal/parallel"
	"loadout/internal/plan"
)

// stagingName is the folder that a new project is filled in. One that a killed
// run left behind goes at the next create beside it.
const stagingName = ".loadout-new"

// Create writes a plan into dir, which does not exist yet. The project and any
// missing parents appear in one rename, so there is never half of one.
func Create(ctx context.Context, dir string, p *plan.Plan, waiting func()) error {
	top := dir
	for filepath.Dir(top) != top {
		if _, err := os.Lstat(filepath.Dir(top)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		top = filepath.Dir(top)
	}
	held, err := acquire(ctx, filepath.Dir(top), waiting)
	if err != nil {
		return err
	}
	defer held.Close()
	// Another run may have made a missing parent while this one waited.
	if _, err := os.Lstat(top); err == nil && top != dir {
		_ = held.Close()
		return Create(ctx, dir, p, waiting)
	}
	staging := filepath.Join(filepath.Dir(top), stagingName)
	err = os.RemoveAll(staging)
	if err == nil {
		err = fill(staging+dir[len(top):], NewFiles(p))
	}
	if err = errors.Join(err, ctx.Err()); err == nil {
		err = os.Rename(staging, top)
	}
	if err != nil {
		_ = os.RemoveAll(staging) // the next create tries again
		return fmt.Errorf("cannot create %s: %w\nNothing was written%s", dir, cause(err), wayOut(err))
	}
	return nil
}

// NewFiles returns every file that Create writes.
func NewFiles(p *plan.Plan) []plan.Change {
	if !slices.ContainsFunc(p.Changes, func(c plan.Change) bool { return c.Path == lock.SeenFile }) {
		return p.Changes
	}
	return append(slices.Clip(p.Changes), plan.Change{Path: localIgnore, New: []byte(ignoreAll), Mode: 0o644})
}

// fill uses plain paths: the folder is new, so no link in it can lead outside.
func fill(dir string, changes []plan.Change) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folders := map[string][]plan.Change{}
	for _, c := range changes {
		folders[path.Dir(c.Path)] = append(folders[path.Dir(c.Path)], c)
	}
	// One folder to a worker, since the kernel locks a folder for each file made in it.
	names := slices.Sorted(maps.Keys(folders))
	return parallel.Each(len(names), func(i int) error {
		folder := filepath.Join(dir, names[i])
		if os.Mkdir(folder, 0o777) != nil { // its parent is usually there by now
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
		}
		for _, c := range folders[names[i]] {
			f, err := os.OpenFile(filepath.Join(dir, c.Path), createFlags, forUmask(c.Mode))
			if err != nil {
				return err
			}
			_, err = f.Write(c.New)
			if err := errors.Join(err, f.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}

// createFlags has O_NONBLOCK, which means nothing for a plain file, because Go
// otherwise spends four system calls on setting it and taking it off again.
const createFlags = os.O_WRONLY | os.O_CREATE | os.O_EXCL | syscall.O_NONBLOCK

// forUmask widens a new file's mode, so that the user's umask decides it.
func forUmask(mode fs.FileMode) fs.FileMode { return mode | 0o666 }
