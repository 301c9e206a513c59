package author

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/doctor"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/project"
)

// runTrial runs one trial. Its repo gets a parent folder of its own, since a create locks the parent.
func (c *checker) runTrial(ctx context.Context, t trial, number int) []Finding {
	findings, err := c.addAndRemove(ctx, t, filepath.Join(c.scratch, strconv.Itoa(number)))
	if err != nil {
		findings = append(findings, errorFinding(t.subject, err))
	}
	for i := range findings {
		findings[i].When = t.about
	}
	return findings
}

// addAndRemove makes the repo and, if the trial names a battery, adds it and checks that removing it restores the repo.
func (c *checker) addAndRemove(ctx context.Context, t trial, parent string) ([]Finding, error) {
	if err := os.Mkdir(parent, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(parent)
	env := c.env
	env.Home = c.scratch // so the search for a project's root cannot leave it
	env.Dir = filepath.Join(parent, "trial")
	if findings, err := c.prepare(ctx, env, t); err != nil || t.add == "" {
		return findings, err
	}
	p, err := project.Open(ctx, env)
	if err != nil {
		return nil, err
	}
	d, err := p.Add(ctx, resolve.Addition{Refs: []string{t.add}}, project.Choices{Set: t.set, UseSamples: true})
	var findings []Finding
	if err == nil {
		findings, err = c.write(ctx, p, d, t)
	}
	if err = errors.Join(err, p.Close()); err != nil || d.Review.Refusal != nil {
		return findings, err
	}
	return findings, removesCleanly(ctx, env, t.add, d.Plan)
}

// prepare makes the trial's repo: from its files, or by creating a project.
func (c *checker) prepare(ctx context.Context, env project.Env, t trial) ([]Finding, error) {
	for name, content := range t.files {
		file := filepath.Join(env.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
			return nil, err
		}
	}
	if t.recipe.Preset == nil {
		return nil, nil
	}
	t.recipe.Title = `Trial "1" & Co`
	if t.recipe.Manager == "" && !t.deep {
		t.recipe.Manager = host.NPM
	}
	p, err := project.New(ctx, env, ".")
	if err != nil {
		return nil, err
	}
	defer p.Close()
	choices := project.Choices{UseSamples: true}
	if t.add == "" {
		choices.Set = t.set
	}
	d, err := p.Create(ctx, t.recipe, choices)
	if err != nil {
		return nil, err
	}
	return c.write(ctx, p, d, t)
}

// write returns doctor's findings on the repo as a draft leaves it, and applies the draft if the review lets it through.
func (c *checker) write(ctx context.Context, p *project.Project, d *project.Draft, t trial) (findings []Finding, err error) {
	for _, note := range d.Plan.Notes { // such as two batteries that ship one entry with different values
		err = errors.Join(err, fmt.Errorf("%s %s: %s", note.Path, note.Entry, note.Message))
	}
	for _, f := range doctor.Check(d.Plan.Result(p.Repo.Files), doctor.Facts{}).Findings {
		if f.Severity != doctor.Hint {
			findings = append(findings, Finding{Subject: t.subject, Severity: f.Severity,
				Message: fmt.Sprintf("%s: %s (%s)\n%s", c.origin(t.subject, f), f.Message, f.Code, f.Fix)})
		}
	}
	if err != nil || (d.Review.Refusal != nil && slices.ContainsFunc(findings, isError)) {
		return findings, err
	}
	options := project.ApplyOptions{Trusted: true}
	if t.deep {
		c.env.Tell("\nInstalling and checking " + t.subject)
		options.StepOutput = c.deepOutput
	}
	outcome, err := p.Apply(ctx, d, options)
	if err = cmp.Or(err, outcome.StepErr); err != nil || !t.deep {
		return findings, err
	}
	for _, script := range []string{"typecheck", "lint", "test"} {
		if d.Rendered.Facts.Commands[script] != "" {
			err = errors.Join(err, p.Script(d, script).Run(ctx, c.deepOutput))
		}
	}
	return findings, err
}

// removesCleanly checks that removing a battery undoes each change of the plan that added it.
func removesCleanly(ctx context.Context, env project.Env, battery string, added *plan.Plan) error {
	p, err := project.Open(ctx, env)
	if err != nil {
		return err
	}
	defer p.Close()
	d, err := p.Remove(ctx, []string{battery}, project.Choices{})
	if err != nil {
		return err
	}
	var changed []string
	after := d.Plan.Result(p.Repo.Files)
	for _, c := range added.Changes {
		if data, err := after.ReadFile(c.Path); !c.IsLock() && ((err == nil) != c.Existed || !bytes.Equal(data, c.Old)) {
			changed = append(changed, c.Path)
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("adding and removing %s leaves these changed: %s", battery, strings.Join(changed, ", "))
	}
	return nil
}

// origin returns where in the author's own files a finding is, as far as that can be told.
func (c *checker) origin(subject string, f doctor.Finding) string {
	for _, b := range c.batteries {
		content, _ := b.Content() // it has been rendered
		for _, file := range content.Files {
			switch target, _ := catalog.Target(file.Path); {
			case target != f.File:
			case !b.IsShared(target):
				return fmt.Sprintf("%s:%d", b.File(file.Path), f.Line)
			case b.Name == subject:
				return b.File(file.Path) + ":1" // the line is one of the merged file
			}
		}
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}
