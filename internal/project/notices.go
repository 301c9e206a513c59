package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/render"
	"loadout/internal/repofs"
)

// toDo says what is left for the user once a draft is applied.
func (p *Project) toDo(d *Draft) []string {
	todo := slices.Concat(d.Rendered.UpgradeSteps, d.Plan.ToDo)
	for _, b := range d.Resolved.Leaving {
		if b.App.Removal != "" {
			todo = append(todo, "Without "+b.Name+": "+strings.TrimSpace(b.App.Removal))
		}
	}
	added, appDir := p.newBatteries(d), d.Rendered.Facts.App
	contents := render.ContentsOf(added, false)
	if len(contents.Env) > 0 {
		todo = append(todo, fmt.Sprintf("New in %s.env.example: %s.", appDir, strings.Join(contents.Env, ", ")))
	}
	if len(added) > 0 {
		todo = append(todo, claude.StepsAfterAdding(p.Repo.Files, len(contents.Agents) > 0, contents.Servers)...)
		if appDir != "" || p.env.Dir != p.Root {
			todo = append(todo, claude.StartIn(p.Root))
		}
	}
	return append(todo, d.ClientSteps()...)
}

// newBatteries returns the batteries that are new, or whose app code is.
func (p *Project) newBatteries(d *Draft) []render.Battery {
	return slices.DeleteFunc(slices.Clone(d.Rendered.Batteries), func(b render.Battery) bool {
		old := p.Repo.Lock.Record(b.Record.Name)
		return old != nil && old.App == b.Record.App
	})
}

// wireChanges returns the lines to paste for new slots, and a notice for each slot that goes while the user's code imports it.
func (p *Project) wireChanges(d *Draft) (toPaste []host.Wire, notices []string) {
	// only returns the slots that these records define and those do not.
	only := func(these, those []*lock.Record) []host.Wire {
		slots := lock.Slots(these)
		for name := range lock.Slots(those) {
			delete(slots, name)
		}
		return host.Wires(p.Repo.Files, d.Rendered.Facts.Src, slots)
	}
	for _, w := range only(p.Repo.Lock.Records, d.Plan.Records) {
		if w.Pasted {
			notices = append(notices, fmt.Sprintf("%s is going, and your code imports it: take out the lines that you pasted (see %s).", w.Module, w.File))
		}
	}
	return host.ToPaste(only(d.Plan.Records, p.Repo.Lock.Records)), notices
}

// placeNotices tells of new files that will not work as they are, because of where the project lies or how it is checked out.
func (p *Project) placeNotices(d *Draft) (notices []string) {
	top, w := p.Repo.GitRoot, p.Repo.Workspace
	if top == "" && p.Repo.InWorkspace() {
		top = w.Root
	}
	if w != nil && !w.Includes && p.Repo.Lock.Project == nil && d.Resolved.Project.Preset != "" && d.Manager() != "" {
		notices = append(notices, fmt.Sprintf("The workspace in %s does not list %s among its packages, so this project installs on its own.", w.Root, w.Path))
	}
	for _, b := range p.newBatteries(d) {
		if b.WorkspaceFile != nil {
			notices = append(notices, fmt.Sprintf("pnpm reads its settings only at the workspace's root. Add these to the %s in %s, or your next install may fail:\n%s",
				host.PnpmWorkspaceFile, w.Root, strings.TrimSpace(string(b.WorkspaceFile))))
		}
	}
	for _, c := range d.Plan.Changes {
		if !c.Existed && top != "" && top != p.Root && host.WorksOnlyAtGitRoot(c.Path) {
			notices = append(notices, fmt.Sprintf("%s has no effect here: it is read only at the root of the repo. "+
				"Move it to %s, and adjust the paths in it.", c.Path, top))
		}
	}
	for _, link := range slices.Sorted(maps.Keys(p.Repo.Files.Checkout.TextLinks)) {
		if slices.ContainsFunc(d.Plan.Contributions, func(c plan.Contribution) bool { return repofs.Under(c.Path, link) }) {
			notices = append(notices, fmt.Sprintf("%s is a link that git checked out as a text file. Loadout wrote to what it points at, "+
				"but other programs here cannot follow it. To get real links, set core.symlinks to true and check it out again.", link))
		}
	}
	return notices
}

// Offered returns a sentence for each battery that the project's preset has gained, or that has come to fit the repo.
func (d *Draft) Offered() (lines []string) {
	for _, o := range d.Resolved.Gained {
		line := fmt.Sprintf("The preset %s has gained %s (%s). To take it: loadout add %s", d.Resolved.Project.PresetName(), o.Name, o.Summary, o.Ref)
		if o.Found != "" {
			line = fmt.Sprintf("The battery %s now fits this repo (found %s). To take it: loadout init", o.Name, o.Found)
		} else if d.Resolved.Project.Init != nil {
			line += " --layer-only"
		}
		lines = append(lines, line)
	}
	return lines
}
