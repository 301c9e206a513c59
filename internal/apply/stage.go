package apply

import (
	"errors"
	"os"
	"strconv"

	"loadout/internal/lock"
	"loadout/internal/parallel"
	"loadout/internal/plan"
)

type staging struct {
	plan *plan.Plan
	wait func() (journal, error)
}

// Stage starts to write a plan aside, where it changes nothing, so that the
// disk can work while the caller still decides whether to apply it.
func (s *Session) Stage(p *plan.Plan) {
	if s.staged != nil || p.Empty() {
		return
	}
	s.staged = &staging{p, parallel.Begin(func() (journal, error) {
		j := s.journalOf(p)
		return j, s.stage(p, j)
	})}
}

func staged(name string) string { return stagingDir + "/" + name }

// stage writes the journal and each new file aside. Only what holds the user's
// bytes is synced: the rest can be rendered again.
func (s *Session) stage(p *plan.Plan, j journal) error {
	err := s.step(func() error { return s.root.MkdirAll(stagingDir, 0o777) })
	if info, _ := s.root.Lstat(localIgnore); err == nil && (info == nil || info.Size() == 0) {
		err = s.step(func() error { return s.root.WriteFile(localIgnore, []byte(ignoreAll), 0o666) })
	}
	if err != nil {
		return failed(lock.LocalDir, err)
	}
	dir, err := s.root.OpenRoot(stagingDir)
	if err != nil {
		return failed(stagingDir, err)
	}
	defer dir.Close()
	var batch batch
	batch.add(true, func() error {
		return failed(journalFile, s.writeFile(dir, "journal", plan.Change{New: j.encode(), Mode: 0o600, Existed: true, Precious: true}))
	})
	for i, c := range p.Changes {
		if !c.Delete {
			batch.add(c.Precious, func() error { return failed(c.Path, s.writeFile(dir, strconv.Itoa(i), c)) })
		}
	}
	return batch.run()
}

// writeFile writes c's new content to name. A file that existed keeps its exact mode.
func (s *Session) writeFile(dir *os.Root, name string, c plan.Change) error {
	return s.step(func() error {
		f, err := dir.OpenFile(name, createFlags, forUmask(c.Mode))
		if err != nil {
			return err
		}
		if c.Existed {
			err = f.Chmod(c.Mode)
		}
		if err == nil {
			_, err = f.Write(c.New)
		}
		if err == nil && c.Precious {
			err = f.Sync()
		}
		return errors.Join(err, f.Close())
	})
}
