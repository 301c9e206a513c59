package author

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/lint"
	"loadout/internal/merge"
	"loadout/internal/pm"
	"loadout/internal/project"
	"loadout/internal/render"
	"loadout/internal/resolve"
	"loadout/internal/snapshot"
	"loadout/presets"
)

// trial is one repo to try a battery or a preset in.
type trial struct {
	subject, about string
	// The repo is created from recipe, if that has a preset, or else holds files.
	recipe project.Recipe
	files  map[string]string
	// add names a battery to add then, with set, and to remove again.
	add  string
	set  map[string]string
	deep bool
}

// optionSets returns the defaults, and then each other value of each option.
func optionSets(b *catalog.Battery) []map[string]string {
	sets := []map[string]string{nil}
	for _, name := range slices.Sorted(maps.Keys(b.Options)) {
		for _, value := range b.Options[name].Choices {
			if value != b.Options[name].Default {
				sets = append(sets, map[string]string{b.Name + "." + name: value})
			}
		}
	}
	return sets
}

func (c *checker) batteryTrials(b *catalog.Battery) (trials []trial) {
	places := c.places(b)
	for _, set := range optionSets(b) {
		for _, t := range places {
			for key, value := range set {
				t.about += ", with " + key + "=" + value
			}
			if t.subject, t.set = b.Name, set; t.add == "" {
				t.recipe.Set = set
			}
			trials = append(trials, t)
		}
	}
	if i := slices.IndexFunc(places, func(t trial) bool { return t.recipe.Preset != nil }); c.deep != nil && b.HasApp() && i >= 0 {
		recipe := places[i].recipe
		recipe.With = []string{b.Name}
		trials = append(trials, trial{subject: b.Name, about: "installed", recipe: recipe, deep: true})
	}
	return trials
}

// places returns the repos that a battery can go into: ours, where it resolves, and others'.
func (c *checker) places(b *catalog.Battery) (trials []trial) {
	cat, with := c.env.Catalog, []string{b.Name}
	for _, name := range []string{presets.Smallest, presets.Default} {
		preset, err := cat.Preset(name)
		if err != nil {
			continue
		}
		before, _ := resolve.Preset(cat, preset, nil, nil)
		after, err := resolve.Preset(cat, preset, with, nil)
		isAddition := resolve.Find(before, b.Name) < 0 && !slices.ContainsFunc(before, func(m resolve.Member) bool { return resolve.Find(after, m.Name) < 0 })
		switch {
		case err != nil: // it is for another stack, or its own trial says why
		case isAddition:
			trials = append(trials, trial{about: "added to " + name, recipe: project.Recipe{Preset: preset}, add: b.Name})
		default:
			trials = append(trials, trial{about: "in " + name, recipe: project.Recipe{Preset: preset, With: with}})
		}
	}
	alone := catalog.PresetOf(b.Name)
	if _, err := resolve.Preset(cat, alone, nil, nil); !errors.Is(err, resolve.ErrAmbiguous) || len(trials) == 0 {
		trials = append(trials, trial{about: "alone", recipe: project.Recipe{Preset: alone}})
	}
	theirs := map[string]string{"AGENTS.md": "Ours.\r\n", ".claude/settings.json": "{\n\t\"permissions\": {\"deny\": [\"Read(secret)\"]}\n}"}
	trials = append(trials, trial{about: "added to a repo without an app", files: theirs, add: b.Name})
	stacks, _ := cat.Providers("stack") // inspect has reported what cannot be read
	for _, stack := range stacks {
		if app := appOf(stack); app != nil {
			trials = append(trials, trial{about: "added to somebody's " + stack.Name + " app", files: app, add: b.Name})
		}
	}
	return trials
}

// appOf returns the least that is detected as an app of a stack, in a workspace.
func appOf(stack *catalog.Battery) map[string]string {
	detect := stack.Detect
	if len(detect.Dependencies) == 0 || len(detect.Routes) == 0 {
		return nil
	}
	pkg, _ := json.Marshal(map[string]any{"dependencies": map[string]string{detect.Dependencies[0]: "*"}}) // strings always encode
	return map[string]string{"package.json": "{}\n", "pnpm-lock.yaml": "", "apps/web/package.json": string(pkg),
		"apps/web/tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`,
		path.Join("apps/web", path.Clean("/"+detect.Routes[0]+"/"+strings.ReplaceAll(detect.Entry, "*", "tsx"))): ""}
}

func (c *checker) presetTrials(p *catalog.Preset) (trials []trial) {
	managers := pm.Offered()
	if members, err := resolve.Preset(c.env.Catalog, p, nil, nil); err == nil && !project.NeedsManager(members) {
		managers, trials = nil, []trial{{subject: p.Name, about: "created", recipe: project.Recipe{Preset: p}}}
	}
	for _, manager := range managers {
		trials = append(trials, trial{subject: p.Name, about: "created with " + manager, recipe: project.Recipe{Preset: p, Manager: pm.Manager(manager)}})
	}
	if c.deep != nil {
		trials = append(trials, trial{subject: p.Name, about: "installed", recipe: project.Recipe{Preset: p}, deep: true})
	}
	return trials
}

func (c *checker) try(ctx context.Context, t trial, number int) (findings []Finding) {
	env := c.env
	// With the scratch folder as home, the search for a project's root cannot leave it.
	env.Home, env.Dir = c.scratch, filepath.Join(c.scratch, fmt.Sprint(number), "trial")
	defer os.RemoveAll(filepath.Dir(env.Dir))
	err := os.Mkdir(filepath.Dir(env.Dir), 0o700) // its own parent, which a create locks
	if err == nil {
		err = c.prepare(ctx, env, t)
	}
	var before snapshot.Tree
	if err == nil && t.add != "" {
		if before, err = snapshot.Take(env.Dir); err == nil {
			err = change(ctx, env, func(p *project.Project) (*project.Draft, error) {
				return p.PlanAdd(ctx, project.Addition{Choices: project.Choices{Set: t.set}, Refs: []string{t.add}})
			})
		}
	}
	if err == nil {
		findings = c.doctor(env.Dir, t.subject)
	}
	if err == nil && t.add != "" {
		err = removesCleanly(ctx, env, t.add, before)
	}
	if err != nil {
		findings = append(findings, fault(t.subject, err))
	}
	for i := range findings {
		findings[i].When = t.about
	}
	return findings
}

func (c *checker) prepare(ctx context.Context, env project.Env, t trial) error {
	for name, content := range t.files {
		file := filepath.Join(env.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	if t.recipe.Preset == nil {
		return nil
	}
	if t.recipe.Title = `Trial "1" & Co`; t.deep {
		t.recipe.Manager = pm.Default()
	} else if t.recipe.Manager == "" {
		t.recipe.Manager = "npm"
	}
	p, err := project.New(ctx, env, ".")
	if err != nil {
		return err
	}
	defer p.Close()
	d, err := p.PlanCreate(ctx, t.recipe)
	if err == nil {
		err = errors.Join(disagreement(d), p.Apply(ctx, d))
	}
	if err != nil || !t.deep {
		return err
	}
	env.Tell("\nInstalling and checking " + t.subject)
	for _, step := range p.Steps(d) {
		if err := step.Run(ctx, c.deep); err != nil {
			return err
		}
	}
	for _, script := range []string{"typecheck", "lint", "test"} {
		if d.Facts.Commands[script] != "" {
			err = errors.Join(err, p.Script(d, script).Run(ctx, c.deep))
		}
	}
	return err
}

// disagreement reports two batteries that ship one entry with different values.
func disagreement(d *project.Draft) (err error) {
	for _, note := range d.Plan.Notes {
		err = errors.Join(err, fmt.Errorf("%s %s: %s", note.Path, note.Entry, note.Message))
	}
	return err
}

func change(ctx context.Context, env project.Env, makePlan func(*project.Project) (*project.Draft, error)) error {
	p, err := project.Open(ctx, env)
	if err != nil {
		return err
	}
	defer p.Close()
	d, err := makePlan(p)
	if err != nil {
		return err
	}
	return errors.Join(disagreement(d), p.Apply(ctx, d))
}

func removesCleanly(ctx context.Context, env project.Env, battery string, before snapshot.Tree) error {
	err := change(ctx, env, func(p *project.Project) (*project.Draft, error) {
		return p.PlanRemove(ctx, []string{battery}, project.Choices{})
	})
	if err != nil {
		return err
	}
	after, err := snapshot.Take(env.Dir)
	if changed := snapshot.Changed(before, after); err == nil && len(changed) > 0 {
		return fmt.Errorf("adding and removing %s leaves these changed: %s", battery, strings.Join(changed, ", "))
	}
	return err
}

// doctor returns the errors and warnings in a repo, each at the author's own file where that is a whole one.
func (c *checker) doctor(dir, subject string) (findings []Finding) {
	for _, f := range lint.Check(os.DirFS(dir), lint.Machine{}).Findings {
		if f.Severity != lint.Hint {
			findings = append(findings, Finding{Subject: subject, Severity: f.Severity,
				Message: fmt.Sprintf("%s: %s (%s)\n%s", c.origin(subject, f), f.Message, f.Code, f.Fix)})
		}
	}
	return findings
}

func (c *checker) origin(subject string, f lint.Finding) string {
	for _, b := range c.batteries {
		content, _ := b.Content() // it has been rendered
		for _, file := range content.Files {
			switch target, _ := render.Target(file.Path); {
			case target != f.File:
			case !merge.IsShared(target):
				return fmt.Sprintf("%s:%d", b.File(file.Path), f.Line)
			case b.Name == subject:
				return b.File(file.Path) + ":1" // the line is one of the merged file
			}
		}
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}
