package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"loadout/internal/doctor"
	"loadout/internal/git"
	"loadout/internal/guard/install"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
)

// OpenForDoctor opens the project that env.Dir is in, even if its lock is absent or broken.
// It keeps other runs out of the project only if this one writes.
func OpenForDoctor(ctx context.Context, env Env, writes bool) (*Project, error) {
	root, err := host.FindRoot(env.Dirs())
	p := &Project{Root: root, env: env}
	if err == nil && writes {
		err = p.lock(ctx)
	}
	return p.closeOn(err)
}

// Doctor returns what Claude Code will do with the project.
func (p *Project) Doctor(ctx context.Context) *doctor.Report {
	// A plain tree, with no Checkout: Claude Code sees only what is on the disk.
	return doctor.Check(repofs.Open(p.Root), p.machineFacts(ctx))
}

// PlanFix works out doctor's repairs, and the draft that writes them.
func (p *Project) PlanFix(ctx context.Context) (doctor.Fixes, *Draft, error) {
	fixes, err := doctor.Fix(repofs.Open(p.Root), p.machineFacts(ctx))
	changes := &plan.Plan{}
	for _, f := range fixes.Files {
		changes.Changes = append(changes.Changes, plan.Change{Path: f.Path, Old: f.Old, New: f.Data, Existed: true, Mode: f.Mode, HasUserBytes: true})
	}
	if err == nil && !changes.Empty() {
		changes = p.withClients(ctx, changes)
	}
	return fixes, &Draft{Plan: changes}, err
}

// withClients brings repairs to the other clients too. In a repo that is too broken for that, the repairs go ahead alone.
func (p *Project) withClients(ctx context.Context, repairs *plan.Plan) *plan.Plan {
	repo, err := host.Read(ctx, p.Root, p.env.Dirs(), p.env.Catalog)
	if err != nil {
		return repairs
	}
	d := &Draft{Plan: &plan.Plan{Changes: repairs.Changes, Records: repo.Lock.Records}, input: plan.Input{Repo: repo}}
	if d.addClients(ctx) != nil {
		return repairs
	}
	return d.Plan
}

func (p *Project) machineFacts(ctx context.Context) doctor.Facts {
	facts := p.RepoFacts()
	facts.InSubfolder = p.env.Dir != p.Root
	facts.HasVariable = func(name string) bool { _, set := os.LookupEnv(name); return set }
	facts.HasProgram = func(name string) bool { _, err := exec.LookPath(name); return err == nil }
	facts.HasGuard = func() bool { _, found := install.Find(); return found }
	if git.Root(p.Root) != "" {
		facts.Unshared = func(files []string) map[string]bool { return git.Unshared(ctx, p.Root, files) }
	}
	facts.Findings = p.lockFindings(ctx)
	return facts
}

// lockFindings reports a lock that cannot be read, each slot that the app does not import,
// and in a repo that has run init, instructions that name what is gone.
func (p *Project) lockFindings(ctx context.Context) []doctor.Finding {
	files := repofs.Open(p.Root)
	state, err := lock.Read(files)
	if err != nil {
		f := doctor.FromError(doctor.LockUnreadable, err, "add, remove and update refuse to run", "restore it from git")
		if !strings.HasPrefix(f.File, lock.Dir) {
			f.File = lock.Dir
		}
		return []doctor.Finding{f}
	}
	if state.Project == nil {
		return nil
	}
	var findings []doctor.Finding
	if state.Project.Init != nil {
		findings = p.goneFindings(ctx)
	}
	for _, w := range host.Wires(files, state.Project.App, lock.Slots(state.Records)) {
		if !w.Pasted {
			findings = append(findings, doctor.Finding{Code: doctor.SlotUnwired, File: w.File,
				Message: fmt.Sprintf("nothing imports %s, so what batteries put into the slot %s never runs", w.Module, w.Slot),
				Fix:     "paste the lines that `loadout status` shows"})
		}
	}
	return findings
}
