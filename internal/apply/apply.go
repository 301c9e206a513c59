// Package apply is the only writer to a project. A plan lands whole or not at all.
package apply

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"

	"github.com/gofrs/flock"

	"loadout/internal/lock"
	"loadout/internal/parallel"
	"loadout/internal/plan"
)

const (
	localIgnore = lock.LocalDir + "/.gitignore"
	ignoreAll   = "*\n"
	stagingDir  = lock.LocalDir + "/staging"
	journalFile = lock.LocalDir + "/journal.json"
)

// Session holds a project's process lock.
type Session struct {
	root   *os.Root
	held   *flock.Flock
	staged *staging // begun by Stage, and not yet applied
	// Fault, if set, runs before each write to the disk and can fail it.
	Fault func() error
}

// Open locks the project in dir, which must exist.
func Open(ctx context.Context, dir string, waiting func()) (*Session, error) {
	held, err := acquire(ctx, dir, waiting)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return &Session{root: root, held: held}, nil
}

// Close releases the lock, and drops what was staged and not applied.
func (s *Session) Close() error {
	var err error
	if s.staged != nil {
		_, _ = s.staged.wait() // whatever came of it, it goes
		err = s.tidy()
	}
	return errors.Join(err, s.root.Close(), s.held.Close())
}

// step runs one write to the disk.
func (s *Session) step(write func() error) error {
	if s.Fault != nil {
		if err := s.Fault(); err != nil {
			return err
		}
	}
	return write()
}

// Apply writes the plan. All that takes disk space happens before the first
// file is touched, and deleting the journal is what makes the change final.
func (s *Session) Apply(ctx context.Context, p *plan.Plan) error {
	if p.Empty() {
		return nil
	}
	err := s.transact(ctx, p)
	if err == nil {
		_ = s.tidy() // the change is final; the next run tidies up if this one could not
		return nil
	}
	if _, undoErr := s.Recover(); undoErr != nil {
		return fmt.Errorf("%w\nThe change is half made, and the next run will undo it", err)
	}
	return fmt.Errorf("%w\nNothing was changed%s", err, wayOut(err))
}

func (s *Session) transact(ctx context.Context, p *plan.Plan) error {
	s.Stage(p)
	j, err := s.staged.wait()
	if s.staged.plan != p {
		err = errors.New("another plan is staged")
	}
	if s.staged = nil; err != nil {
		return err
	}
	if err := errors.Join(s.checkUnchanged(p), ctx.Err()); err != nil {
		return err
	}
	if err := s.step(func() error { return s.root.Rename(staged("journal"), journalFile) }); err != nil {
		return failed(journalFile, err)
	}
	for _, folder := range j.Folders {
		if err := s.step(func() error { return s.root.MkdirAll(folder, 0o777) }); err != nil {
			return failed(folder, err)
		}
	}
	for _, records := range []bool{false, true} {
		if err := s.place(p.Changes, records); err != nil {
			return err
		}
	}
	if err := s.prune(p.Prune); err != nil {
		return err
	}
	return failed(journalFile, s.step(func() error { return s.root.Remove(journalFile) }))
}

// place makes the changes to the records, or else all the others.
func (s *Session) place(changes []plan.Change, records bool) error {
	var batch batch
	for i, c := range changes {
		if c.IsLock() != records {
			continue
		}
		waits := c.Existed // for the old file's blocks to be freed
		batch.add(waits, func() error {
			return failed(c.Path, s.step(func() error {
				if c.Delete {
					return s.root.Remove(c.Path)
				}
				return s.root.Rename(staged(strconv.Itoa(i)), c.Path)
			}))
		})
	}
	return batch.run()
}

// checkUnchanged catches a file that was saved while the plan was on the screen.
func (s *Session) checkUnchanged(p *plan.Plan) error {
	return parallel.Each(len(p.Changes), func(i int) error {
		c := p.Changes[i]
		data, err := s.root.ReadFile(c.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if c.Existed != (err == nil) || !bytes.Equal(data, c.Old) {
			return fmt.Errorf("%s changed after the plan was made; run the command again", c.Path)
		}
		return nil
	})
}

// prune deletes those of the folders that are empty.
func (s *Session) prune(folders []string) error {
	for _, folder := range folders {
		err := s.step(func() error {
			if info, err := s.root.Lstat(folder); err == nil && info.IsDir() {
				_ = s.root.Remove(folder) // fails, as it should, for one that holds anything
			}
			return nil
		})
		if err != nil {
			return failed(folder, err)
		}
	}
	return nil
}

// tidy deletes the staging folder, and all of ours where no project is left.
func (s *Session) tidy() error {
	if _, err := s.root.Lstat(lock.ProjectFile); !errors.Is(err, fs.ErrNotExist) {
		return s.removeAll(stagingDir)
	}
	if _, err := s.root.Lstat(lock.Dir); err != nil {
		return nil
	}
	if err := s.removeAll(lock.LocalDir); err != nil {
		return err
	}
	return s.prune([]string{lock.RecordDir, path.Dir(lock.RecordDir)})
}

func (s *Session) removeAll(name string) error {
	if _, err := s.root.Lstat(name); err != nil {
		return nil
	}
	return failed(name, s.step(func() error { return s.root.RemoveAll(name) }))
}
