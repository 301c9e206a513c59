package project

import (
	"context"
	"maps"
	"slices"

	"loadout/internal/apply"
	"loadout/internal/catalog/resolve"
	"loadout/internal/client"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/render"
)

// Choices are the flags that every writing command has.
type Choices struct {
	Set     map[string]string // option values, by "battery.option"
	Answers plan.Answers
	// UseSamples gives a sample value to each required option that has none, for a project that is only shown or tried.
	UseSamples bool
}

// Draft is a change that is worked out and reviewed, and not yet written.
type Draft struct {
	Resolved *resolve.Resolved
	Rendered *render.Result
	Plan     *plan.Plan
	Clients  []client.Translation // the layer as each of the project's other coding agents gets it
	Review   Review

	Notices []string     // what is left out or may surprise, and why
	Steps   []apply.Step // what to run once the files are written
	ToDo    []string     // what is then left for the user
	Wires   []host.Wire  // what to paste into an app that Loadout did not create

	input plan.Input
}

// Draft runs a selection through the rest of the pipeline, up to the point of writing.
func (p *Project) Draft(ctx context.Context, sel resolve.Selection, choices Choices) (*Draft, error) {
	d, err := p.render(sel, choices)
	if err != nil {
		return nil, err
	}
	d.input = p.planInput(ctx, d)
	return p.Settle(ctx, d, choices.Answers)
}

// Settle plans and reviews what a draft has rendered, with these answers to its conflicts.
func (p *Project) Settle(ctx context.Context, rendered *Draft, answers plan.Answers) (d *Draft, err error) {
	d = &Draft{Resolved: rendered.Resolved, Rendered: rendered.Rendered, input: rendered.input}
	d.input.Answers = answers
	if err = p.planWithClients(ctx, d); err != nil {
		return nil, err
	}
	d.Review = p.review(d)
	var unwired []string
	d.Wires, unwired = p.wireChanges(d)
	d.Notices = slices.Concat(p.surveyNotices(d), d.Resolved.Notices, unwired, p.placeNotices(d), d.Review.Warnings)
	lockfile := p.lockfile(d)
	d.Steps, d.ToDo = p.steps(d, lockfile), p.toDo(d)
	if lockfile != nil {
		d.Plan = lockfile.AddTo(d.Plan)
	}
	return d, nil
}

// render returns a draft that has no plan yet.
func (p *Project) render(sel resolve.Selection, choices Choices) (d *Draft, err error) {
	if choices.UseSamples {
		samples := map[string]string{}
		for _, m := range sel.Members {
			if m.Battery != nil {
				maps.Copy(samples, m.Battery.SampleValues(resolve.KeptOptions(sel.Project, p.Repo.Lock.Record(m.Name), m.Name)))
			}
		}
		maps.Copy(samples, sel.Set)
		sel.Set = samples
	}
	d = &Draft{}
	if d.Resolved, err = p.Resolver().Configure(sel, choices.Set); err == nil {
		d.Rendered, err = render.All(p.Repo, d.Resolved)
	}
	return d, err
}

func (p *Project) planInput(ctx context.Context, d *Draft) plan.Input {
	return plan.Input{Repo: p.Repo, Rendered: d.Rendered, Restore: d.Resolved.Restore,
		Ignored: p.Repo.Ignored(ctx, plan.Paths(p.Repo, d.Rendered))}
}
