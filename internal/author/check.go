package author

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"loadout/internal/catalog"
	"loadout/internal/catalog/source"
	"loadout/internal/doctor"
	"loadout/internal/project"
	"loadout/internal/repofs"
	"loadout/internal/suggest"
)

// Finding is one fault of a battery or a preset.
type Finding struct {
	Subject  string          `json:"subject"`
	Severity doctor.Severity `json:"severity"`
	Message  string          `json:"message"`        // starts with the file and the line, where there is one
	When     string          `json:"when,omitempty"` // the first trial that showed it
}

// Report is the result of a check.
type Report struct {
	Batteries []string  `json:"batteries"`
	Presets   []string  `json:"presets"`
	Trials    int       `json:"trials"`
	Findings  []Finding `json:"findings"`
}

// Failed reports whether any finding is an error.
func (r *Report) Failed() bool { return slices.ContainsFunc(r.Findings, isError) }

func isError(f Finding) bool { return f.Severity == doctor.Error }

func (r *Report) add(findings ...Finding) {
	for _, f := range findings {
		if !slices.ContainsFunc(r.Findings, func(old Finding) bool { return old.Message == f.Message }) {
			r.Findings = append(r.Findings, f)
		}
	}
}

func errorFinding(subject string, err error) Finding {
	return Finding{Subject: subject, Severity: doctor.Error, Message: err.Error()}
}

type checker struct {
	env        project.Env
	scratch    string
	deepOutput io.Writer // nil unless the check also installs and runs the app
	report     *Report
	batteries  []*catalog.Battery
}

// Check tries out the batteries and presets at ref in scratch repos. It runs none of
// their code unless deep is given, which then gets that code's output.
func Check(ctx context.Context, env project.Env, ref string, deep io.Writer) (*Report, error) {
	at, err := env.Catalog.Store.Locate(ref)
	if err != nil {
		return nil, err
	}
	if deep != nil && at.Commit != "" {
		return nil, errors.New("--deep runs a battery's code, so it takes only a folder\nClone the source, read it, and check the clone")
	}
	c := &checker{env: env, deepOutput: deep, report: &Report{Batteries: []string{}, Presets: []string{}, Findings: []Finding{}}}
	presets, err := c.load(at)
	if err != nil {
		return nil, err
	}
	if c.scratch, err = os.MkdirTemp("", "loadout-check-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(c.scratch)
	c.scratch = repofs.Real(c.scratch)
	var trials []trial
	for _, b := range c.batteries {
		c.report.Batteries = append(c.report.Batteries, b.Name)
		faults := c.checkNames(b)
		c.report.add(faults...)
		if !slices.ContainsFunc(faults, isError) {
			trials = append(trials, c.batteryTrials(b)...)
		}
	}
	for _, p := range presets {
		c.report.Presets = append(c.report.Presets, p.Name)
		trials = append(trials, c.presetTrials(p)...)
	}
	c.runTrials(ctx, trials)
	return c.report, ctx.Err()
}

// load reads what is at a location, and the batteries in folders that its presets name.
func (c *checker) load(at source.Location) (presets []*catalog.Preset, err error) {
	if strings.HasSuffix(at.Path, catalog.ManifestFile) && at.IsFile() {
		at, _ = at.Join("..") // a file is never a repository's root
	}
	folders, files, err := catalog.BatteriesAndPresets(at)
	if err != nil {
		return nil, err
	}
	// The rest is checked against what could be read, so that one fault does not hide the others.
	folders = slices.DeleteFunc(folders, func(folder source.Location) bool {
		_, err := c.env.Catalog.Load(folder)
		if err != nil {
			c.report.add(errorFinding(folder.String(), err))
		}
		return err != nil
	})
	for _, file := range files {
		p, err := c.env.Catalog.LoadPreset(file)
		if err != nil {
			c.report.add(errorFinding(file.String(), err))
			continue
		}
		named, _ := c.env.Catalog.Batteries(p.Batteries) // the preset's trials report what cannot be read
		for _, b := range named {
			isNew := !slices.ContainsFunc(folders, func(e source.Location) bool { return e.Path == b.Location.Path })
			if isNew && !b.Location.IsBuiltin() && b.Location.Commit == at.Commit {
				folders = append(folders, b.Location)
			}
		}
		presets = append(presets, p)
	}
	names, err := c.env.Catalog.Overlay(folders)
	if err == nil {
		c.batteries, err = c.env.Catalog.Batteries(names)
	}
	return presets, err
}

// checkNames finds the names in a manifest that refer to nothing. Rendering would not notice them.
func (c *checker) checkNames(b *catalog.Battery) (findings []Finding) {
	all, err := c.env.Catalog.All()
	content, contentErr := b.Content()
	if err := errors.Join(err, contentErr); err != nil {
		return []Finding{errorFinding(b.Name, err)}
	}
	offered, slots := slices.Collect(maps.Keys(b.Links)), []string{}
	linked, _ := c.env.Catalog.Batteries(slices.Collect(maps.Values(b.Links))) // the trials report what cannot be read
	all = append(all, linked...)
	for _, other := range all {
		offered = append(offered, other.Name)
		offered = append(offered, other.Provides...)
		slots = slices.AppendSeq(slots, maps.Keys(other.App.Defines))
	}
	var files []string
	for _, file := range content.Files {
		files = append(files, file.Path)
	}
	targets := targetsOf(content)
	check := func(severity doctor.Severity, kind string, names, valid []string, keys ...string) {
		valid = slices.Compact(slices.Sorted(slices.Values(valid)))
		for _, name := range names {
			if !slices.ContainsFunc(valid, func(v string) bool { return repofs.Under(v, name) }) {
				err := b.Fault(suggest.Unknown(kind, name, valid), append(keys, name)...)
				findings = append(findings, Finding{Subject: b.Name, Severity: severity, Message: err.Error()})
			}
		}
	}
	check(doctor.Error, "battery or capability", b.Requires, offered, "requires")
	check(doctor.Error, "battery or capability", b.App.Requires, offered, "app", "requires")
	check(doctor.Warning, "battery or capability", b.Uses, offered, "uses") // it may be in another source
	check(doctor.Warning, "battery or capability", b.Conflicts, offered, "conflicts")
	check(doctor.Error, "slot", slices.Sorted(maps.Keys(b.App.Slots)), slots, "app", "slots")
	check(doctor.Error, "file", b.Seed, targets, "seed")
	check(doctor.Error, "file", b.App.Seed, targets, "app", "seed")
	for _, former := range slices.Sorted(maps.Keys(b.TakenFrom)) {
		check(doctor.Error, "file", b.TakenFrom[former], slices.AppendSeq(slices.Clone(targets), maps.Keys(b.Moved)), "takenFrom", former)
	}
	check(doctor.Error, "file", b.Shared, targets, "shared")
	check(doctor.Error, "file", slices.Sorted(maps.Keys(b.Delimiters)), files, "delimiters")
	return append(findings, likelyMistakes(b, content, all)...)
}

// targetsOf returns the paths that a battery's files get in a repo.
func targetsOf(content catalog.Content) (targets []string) {
	for _, file := range content.Files {
		target, _ := catalog.Target(file.Path)
		targets = append(targets, target)
	}
	return targets
}

// runTrials runs the trials that install packages last, one at a time, and only while nothing has failed.
func (c *checker) runTrials(ctx context.Context, trials []trial) {
	results := make([][]Finding, len(trials))
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range trials {
		if !t.deep {
			running.Go(func() error { results[i] = c.runTrial(ctx, t, i); return nil })
		}
	}
	_ = running.Wait() // a trial's failure is a finding
	c.report.add(slices.Concat(results...)...)
	for i, t := range trials {
		if t.deep && c.report.Failed() {
			continue
		}
		c.report.Trials++
		if t.deep {
			c.report.add(c.runTrial(ctx, t, i)...)
		}
	}
}
