package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"loadout/internal/apply"
	"loadout/internal/guard/install"
	"loadout/internal/lint"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/render"
	"loadout/internal/source"
)

// Patient is a project that doctor looks at. Its lock may be absent or broken.
type Patient struct {
	*Project
	own func() []lint.Finding // on Loadout's own files
}

// Examine opens the project that env.Dir is in. Only one that is to be written to is locked.
func Examine(ctx context.Context, env Env, writes bool) (*Patient, error) {
	root := FindRoot(env)
	if isHome(env, root) {
		return nil, errHome(root)
	}
	p := &Patient{Project: &Project{Root: root, env: env, disk: os.DirFS(root)}}
	if writes {
		var err error
		if p.session, err = apply.Open(ctx, root, p.tellWaiting); err != nil {
			return nil, err
		}
		if _, err := p.session.Recover(); err != nil {
			return nil, errors.Join(err, p.Close())
		}
	}
	p.own = sync.OnceValue(p.checkLock)
	go p.own() // while the layer is read
	return p, nil
}

// checkLock has the one check that walks the app's code, and only where a slot's usual file does not import it.
func (p *Patient) checkLock() []lint.Finding {
	state, err := lock.Read(plainFiles{p.disk})
	if err != nil {
		f := lint.FromError(lint.LockUnreadable, err, "add, remove and update refuse to run", "restore it from git")
		if !strings.HasPrefix(f.File, lock.Dir) {
			f.File = lock.Dir
		}
		return []lint.Finding{f}
	}
	var findings []lint.Finding
	for _, w := range wiresOf(state.Records) {
		if !p.isWired(w, render.Project{Src: prefix(state.Project.App)}) {
			findings = append(findings, lint.Finding{Code: lint.SlotUnwired, File: p.locate(w).File,
				Message: fmt.Sprintf("nothing imports %s, so what batteries put into the slot %s never runs", w.module, w.Slot),
				Fix:     "paste the lines that `loadout status` shows"})
		}
	}
	return findings
}

// repoOnly leaves out what depends on this machine's programs and variables.
func (p *Project) repoOnly() lint.Machine {
	return lint.Machine{Root: filepath.ToSlash(p.Root), HasModes: runtime.GOOS != "windows"}
}

func (p *Patient) check(fsys fs.FS) *lint.Report {
	machine := p.repoOnly()
	machine.HasVariable = func(name string) bool { _, set := os.LookupEnv(name); return set }
	machine.HasProgram = func(name string) bool { _, err := exec.LookPath(name); return err == nil }
	machine.HasGuard = func() bool { _, found := install.Find(); return found }
	return lint.Check(fsys, machine, p.own)
}

// Check returns what Claude Code will do with the project.
func (p *Patient) Check() *lint.Report { return p.check(p.disk) }

// Cure is the repairs for a project, worked out and not yet written.
type Cure struct {
	Draft    *Draft
	Repaired []lint.Finding
	// Withheld tells of the files whose repair would be no improvement.
	Withheld []plan.Note

	after *lint.Report
}

// PlanCure works out every repair that has one right answer.
func (p *Patient) PlanCure() (*Cure, error) {
	before, withheld := p.Check(), map[string]string{}
	for {
		cure, err := p.repair(before, withheld)
		if err != nil {
			return nil, err
		}
		known, harmed := len(withheld), lint.Harmed(before, cure.after)
		for _, f := range cure.Repaired {
			if why := harmed[f.File]; why != "" {
				withheld[f.File] = why
			}
		}
		if len(withheld) > known {
			continue
		}
		for _, file := range slices.Sorted(maps.Keys(withheld)) {
			cure.Withheld = append(cure.Withheld, plan.Note{Path: file, Message: withheld[file]})
		}
		return cure, nil
	}
}

// maxRounds bounds the repairs that uncover one another, or that share one string.
const maxRounds = 24

func (p *Patient) repair(report *lint.Report, withheld map[string]string) (*Cure, error) {
	cure, changes := &Cure{}, map[string]plan.Change{}
	view := newOverlay(p.Root, p.disk, nil)
	for range maxRounds {
		edited := map[string]bool{} // two names can lead to one file, and the edits are for its bytes as they were
		for _, r := range report.Repairs() {
			target := view.resolve(r.File)
			if !fs.ValidPath(target) || slices.ContainsFunc(strings.Split(target, "/"), func(part string) bool { return part == ".git" || part == "node_modules" }) {
				withheld[r.File] = "it is a link to a place where Loadout does not write"
			}
			if withheld[r.File] != "" || edited[target] {
				continue
			}
			change, err := p.amend(changes[target], target, r)
			if err != nil {
				return nil, err
			}
			changes[target], edited[target], cure.Repaired = change, true, append(cure.Repaired, r.Findings...)
		}
		if len(edited) == 0 {
			break
		}
		report = p.check(newOverlay(p.Root, p.disk, slices.Collect(maps.Values(changes))))
	}
	sorted := slices.SortedFunc(maps.Values(changes), func(a, b plan.Change) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(cure.Repaired, func(a, b lint.Finding) int { return strings.Compare(a.File, b.File) })
	cure.Draft, cure.after = &Draft{Plan: &plan.Plan{Changes: sorted}}, report
	return cure, nil
}

// amend adds a repair to a file's change, which is empty in the first round.
func (p *Patient) amend(change plan.Change, name string, r lint.Repair) (plan.Change, error) {
	if !change.Existed {
		info, statErr := fs.Stat(p.disk, name)
		data, readErr := fs.ReadFile(p.disk, name)
		if err := errors.Join(statErr, readErr); err != nil {
			return change, fmt.Errorf("cannot repair %s: %w\nRun the command again", name, err)
		}
		change = plan.Change{Path: name, Old: data, New: data, Existed: true, Mode: info.Mode().Perm(), Precious: true}
	}
	if change.New = r.Apply(change.New); r.Executable {
		change.Mode |= change.Mode & 0o444 >> 2
	}
	return change, nil
}

// plainFiles refuses to open a pipe or a device, which a link in a cloned repo can lead to.
type plainFiles struct{ fs.FS }

func (p plainFiles) Open(name string) (fs.File, error) {
	if info, err := fs.Stat(p.FS, name); err == nil && !info.IsDir() && (!info.Mode().IsRegular() || info.Size() > source.MaxBytes) {
		return nil, fmt.Errorf("%s: not a plain file of at most %d MiB", name, source.MaxBytes>>20)
	}
	return p.FS.Open(name)
}
