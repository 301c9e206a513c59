package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/prompt"
	"loadout/internal/plan"
	"loadout/internal/project"
	"loadout/internal/render"
)

// writer has the flags and the steps that all writing commands share.
type writer struct {
	*app
	dryRun, noInstall, trust bool
	set                      settings
	conflict                 string
	repo                     *render.Repo // what init found, for --json
}

func (a *app) writer(cmd *cobra.Command) *writer {
	w := &writer{app: a, set: settings{}}
	flags := cmd.Flags()
	flags.BoolVar(&w.dryRun, "dry-run", false, "show the diff and write nothing")
	flags.BoolVar(&w.noInstall, "no-install", false, "do not install packages or run setup")
	flags.BoolVar(&w.trust, "trust", false, "consent to the hooks, settings, servers and code of batteries that are not built in")
	flags.Var(w.set, "set", "set a battery's option (repeatable)")
	completeFlag(cmd, "set", a.complete(optionValues))
	addOneOf(cmd, &w.conflict, "conflict",
		"where your edit and the battery's conflict: keep yours (ours), take the battery's (theirs), or mark both",
		string(plan.Ours), string(plan.Theirs), string(plan.Markers))
	return w
}

func (w *writer) choices() project.Choices {
	return project.Choices{Set: w.set, Answers: plan.Answers{Default: plan.Side(w.conflict)}}
}

// applyOptions sets Trusted because present has already refused a draft that lacks consent.
func (w *writer) applyOptions() project.ApplyOptions {
	o := project.ApplyOptions{Trusted: true, KeepGuard: true}
	if !w.noInstall {
		o.StepOutput = w.ui.Err.Writer
	}
	return o
}

// change finishes an add, a remove or an update: it shows the draft, asks, and applies it.
func (w *writer) change(ctx context.Context, p *project.Project, d *project.Draft) (err error) {
	if len(d.Plan.Conflicts) > 0 && w.asks() && !w.dryRun {
		if d, err = w.askConflicts(ctx, p, d); err != nil {
			return err
		}
	}
	if proceed, err := w.present(p, d, true, "Go ahead?"); !proceed {
		if err == nil && !w.dryRun {
			p.KeepGuard(ctx) // a teammate's fresh clone has no file to change, but needs the guard's binary
		}
		return err
	}
	outcome, err := p.Apply(ctx, d, w.applyOptions())
	if err != nil {
		return err
	}
	todo, left := d.ToDo, strings.Join(outcome.Left, " && ")
	if left != "" {
		todo = append([]string{"Run: " + left}, todo...)
	}
	err = w.print(w.resultOf(p, d, true, todo), func() { w.ui.Done(d, todo) })
	if outcome.StepErr != nil {
		return fmt.Errorf("%w\nThe files are written. To resume, run in %s: %s", outcome.StepErr, p.Root, left)
	}
	return err
}

// present shows a draft, and reports whether it is to be applied.
func (w *writer) present(p *project.Project, d *project.Draft, listNew bool, question string) (proceed bool, err error) {
	if d.Review.Refusal != nil {
		return false, d.Review.Refusal
	}
	err = d.Check(w.trust || w.dryRun || w.asks())
	proceed = err == nil && !w.dryRun && !d.Plan.Empty()
	if w.json {
		if !proceed {
			err = errors.Join(err, w.ui.JSON(w.resultOf(p, d, false, nil)))
		}
		return proceed, err
	}
	w.ui.Draft(d, listNew)
	w.ui.Consent(d.Review.Consent)
	if w.dryRun && !d.Plan.Empty() {
		w.ui.DryRun(d.Plan)
	}
	for _, conflict := range d.Plan.Conflicts {
		w.ui.Conflict(conflict)
	}
	if err == nil && d.Plan.Empty() {
		w.ui.Out.Line("Nothing to change.")
	}
	if proceed && w.asks() {
		w.ui.Out.Line("")
		trusted := d.Check(w.trust) == nil
		if !trusted {
			question = "Trust these parts, and go ahead?"
		}
		err = w.prompter().Proceed(question, trusted)
		proceed = err == nil
	}
	return proceed, err
}

// askConflicts asks how to settle each conflict, and returns the draft with those answers.
func (w *writer) askConflicts(ctx context.Context, p *project.Project, d *project.Draft) (*project.Draft, error) {
	answers := w.choices().Answers
	answers.ByPlace = map[plan.Place]plan.Side{}
	for _, c := range d.Plan.Conflicts {
		w.ui.Conflict(c)
		choices := []prompt.Choice{
			{Value: string(plan.Ours), About: "keep your lines"},
			{Value: string(plan.Theirs), About: "take the battery's lines"},
		}
		if c.CanMark {
			choices = append(choices, prompt.Choice{Value: string(plan.Markers), About: "write both, to settle in your editor"})
		}
		side, err := w.prompter().Select("Which side?", choices, string(plan.Ours))
		if err != nil {
			return nil, err
		}
		answers.ByPlace[c.Place] = plan.Side(side)
	}
	return p.Settle(ctx, d, answers)
}

// askAndChange asks for the options that a selection leaves open, and then goes on as change does.
func (w *writer) askAndChange(ctx context.Context, p *project.Project, sel resolve.Selection) error {
	isInit := w.repo != nil
	asksAll := !sel.IsUpdate && !isInit // most options are for app code, and init adds none
	for _, m := range sel.Members {
		if old := p.Repo.Lock.Record(m.Name); m.Battery != nil && w.asks() {
			if err := w.askOptions(m.Battery, resolve.KeptOptions(sel.Project, old, m.Name), old == nil && asksAll); err != nil {
				return err
			}
		}
	}
	d, err := p.Draft(ctx, sel, w.choices())
	if err != nil {
		return err
	}
	return w.change(ctx, p, d)
}
