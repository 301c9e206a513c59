package project

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"loadout/internal/apply"
	"loadout/internal/client"
	"loadout/internal/guard/install"
	"loadout/internal/guard/policy"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/repofs"
	"loadout/internal/version"
)

// ApplyOptions says how far to go with a draft.
type ApplyOptions struct {
	Trusted bool // the user has consented to what the review lists
	// StepOutput gets the output of the install and the setup. If it is nil, they are left to the user.
	StepOutput  io.Writer
	KeepGuard   bool // see KeepGuard
	FirstCommit bool
}

// Outcome is what happened after the files were written.
type Outcome struct {
	// Left lists the commands that the user still has to run.
	Left               []string
	StepErr, CommitErr error
}

// Apply writes a draft, runs its steps and commits. If it returns an error, nothing was written.
func (p *Project) Apply(ctx context.Context, d *Draft, o ApplyOptions) (out Outcome, err error) {
	if err := d.Check(o.Trusted); err != nil {
		return out, err
	}
	var commit *apply.FirstCommit
	if o.FirstCommit && !p.Repo.InWorkspace() { // the repo of a workspace starts at its root
		commit = new(apply.NewFirstCommit(p.Root, d.Plan, stepOutputs(d)))
	}
	if p.session == nil {
		err = apply.Create(ctx, p.Root, d.Plan, p.tellWaiting)
	} else {
		err = p.session.Apply(ctx, d.Plan)
	}
	if err != nil {
		return out, err
	}
	if p.session == nil {
		out.StepErr = p.lock(ctx) // the folder exists now, and another run must wait for the install and the commit
	}
	if o.KeepGuard {
		p.KeepGuard(ctx)
	}
	for _, step := range d.Steps {
		if o.StepOutput != nil && out.StepErr == nil {
			p.env.Tell("\n$ " + step.Command)
			out.StepErr = step.Run(ctx, o.StepOutput)
		}
		if o.StepOutput == nil || out.StepErr != nil {
			out.Left = append(out.Left, step.Command)
		}
	}
	if commit != nil && ctx.Err() == nil {
		var done string
		if done, out.CommitErr = commit.Make(ctx); out.CommitErr == nil {
			p.env.Tell("\n" + done)
		}
	}
	return out, nil
}

// KeepGuard stores this binary where the project's hooks find it, however Loadout was started.
func (p *Project) KeepGuard(ctx context.Context) {
	if !repofs.Open(p.Root).Has(policy.Shim) {
		return
	}
	if err := install.Keep(ctx, version.String()); err != nil {
		if _, found := install.Find(); !found {
			p.env.Tell("The guard has no binary to run (" + err.Error() +
				"): put loadout on PATH. Until then, restricted agents can only read files.")
		}
	}
}

// Manager returns the package manager that the project will have, or "".
func (d *Draft) Manager() host.Manager { return host.Manager(d.Resolved.Project.PackageManager) }

// stepOutputs lists what the install and the setup write that belongs in a first commit.
func stepOutputs(d *Draft) []string {
	outputs := d.Manager().Lockfiles()
	for _, b := range d.Resolved.ToRender {
		outputs = append(outputs, b.App.Outputs...)
	}
	return outputs
}

// lockfile returns nil in an app that Loadout did not create, whose versions are none that we tested.
func (p *Project) lockfile(d *Draft) *apply.Lockfile {
	if d.Resolved == nil || d.Resolved.Project.Preset == "" { // doctor's repairs resolve nothing
		return nil
	}
	return apply.OpenLockfile(p.Repo, d.Manager(), d.Plan)
}

// steps returns the install and the setup, where the draft calls for them. A script that the repo had before is never run.
func (p *Project) steps(d *Draft, lockfile *apply.Lockfile) (steps []apply.Step) {
	manager, files, created := d.Manager(), p.Repo.Files, d.Resolved.Project.Preset != ""
	changesApp := slices.ContainsFunc(d.Plan.Changes, func(c plan.Change) bool {
		return !c.IsLock() && !client.IsLayer(c.Path) && !strings.HasPrefix(c.Path, ".git")
	})
	changesPackages := slices.ContainsFunc(d.Plan.Changes, func(c plan.Change) bool {
		return !c.Delete && slices.Contains(append(manager.Lockfiles(), host.PackageFile), path.Base(c.Path))
	})
	needsSetup := changesApp && slices.ContainsFunc(d.Plan.Records, func(r *lock.Record) bool { return r.Commands["setup"] != "" })
	switch {
	case manager == "" && created && changesApp && d.Rendered.Facts.Commands["install"] != "":
		steps = append(steps, p.Script(d, "install"))
	case manager != "" && (changesPackages || (needsSetup && !files.Has(path.Join(p.Repo.InstallDir, "node_modules")))):
		steps = append(steps, apply.Install(p.Repo, manager, created, lockfile))
	}
	if needsSetup {
		steps = append(steps, p.Script(d, "setup"))
	}
	return steps
}

// Script returns the step that runs one of the stack's commands, such as setup or test.
func (p *Project) Script(d *Draft, name string) apply.Step {
	return apply.Script(d.Manager(), name, d.Rendered.Facts.Commands[name], p.Root)
}
