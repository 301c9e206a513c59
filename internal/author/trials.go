package author

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/presets"
)

// trial is one repo to try a battery or a preset in.
type trial struct {
	subject, about string // what is tried, and a description of the repo
	// The repo is created from recipe, if that has a preset, or else holds files.
	recipe resolve.Recipe
	files  map[string]string
	// add names a battery to add to that repo, with the options in set, and to remove again.
	add  string
	set  map[string]string
	deep bool // it also installs, and runs the app's checks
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
	repos := c.repos(b)
	for _, set := range optionSets(b) {
		for _, t := range repos {
			for key, value := range set {
				t.about += ", with " + key + "=" + value
			}
			t.subject, t.set = b.Name, set
			trials = append(trials, t)
		}
	}
	if i := slices.IndexFunc(repos, func(t trial) bool { return t.recipe.Preset != nil }); c.deepOutput != nil && b.HasApp() && i >= 0 {
		recipe := repos[i].recipe
		recipe.With = []string{b.Name}
		trials = append(trials, trial{subject: b.Name, about: "installed", recipe: recipe, deep: true})
	}
	return trials
}

// repos returns the repos that a battery can go into: new projects where it fits, and repos that Loadout did not create.
func (c *checker) repos(b *catalog.Battery) (trials []trial) {
	cat, with := c.env.Catalog, []string{b.Name}
	for _, name := range []string{presets.Smallest, presets.Default} {
		preset, err := cat.Preset(name)
		if err != nil {
			continue
		}
		before, _ := resolve.Preset(cat, preset, nil, nil)
		after, err := resolve.Preset(cat, preset, with, nil)
		isAddition := resolve.Find(before, b.Name) < 0 &&
			!slices.ContainsFunc(before, func(m resolve.Member) bool { return resolve.Find(after, m.Name) < 0 })
		switch {
		case err != nil || after[resolve.Index(after, b.Name)].LayerOnly: // it is for another stack, or its own trial says why
		case isAddition:
			trials = append(trials, trial{about: "added to " + name, recipe: resolve.Recipe{Preset: preset}, add: b.Name})
		default:
			trials = append(trials, trial{about: "in " + name, recipe: resolve.Recipe{Preset: preset, With: with}})
		}
	}
	alone := catalog.PresetOf(b.Name)
	if _, err := resolve.Preset(cat, alone, nil, nil); !errors.Is(err, resolve.ErrAmbiguous) || len(trials) == 0 {
		trials = append(trials, trial{about: "alone", recipe: resolve.Recipe{Preset: alone}})
	}
	existing := map[string]string{
		"AGENTS.md":             "Ours.\r\n",
		".claude/settings.json": "{\n\t\"permissions\": {\"deny\": [\"Read(secret)\"]}\n}",
	}
	trials = append(trials, trial{about: "added to a repo without an app", files: existing, add: b.Name})
	stacks, _ := cat.Providers(catalog.Stack) // checkNames has reported what cannot be read
	for _, stack := range stacks {
		if app := appOf(stack); app != nil {
			trials = append(trials, trial{about: "added to somebody's " + stack.Name + " app", files: app, add: b.Name})
		}
	}
	return trials
}

// appOf returns the smallest workspace in which an app of the stack is detected.
func appOf(stack *catalog.Battery) map[string]string {
	detect := stack.Detect
	if len(detect.Dependencies) == 0 || len(detect.Routes) == 0 {
		return nil
	}
	pkg, _ := json.Marshal(map[string]any{"dependencies": map[string]string{detect.Dependencies[0]: "*"}}) // strings always encode
	entry := path.Clean("/" + detect.Routes[0] + "/" + strings.ReplaceAll(detect.Entry, "*", "tsx"))
	return map[string]string{
		"package.json":               "{}\n",
		"pnpm-lock.yaml":             "",
		"apps/web/package.json":      string(pkg),
		"apps/web/tsconfig.json":     `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`,
		path.Join("apps/web", entry): "",
	}
}

func (c *checker) presetTrials(p *catalog.Preset) (trials []trial) {
	if members, err := resolve.Preset(c.env.Catalog, p, nil, nil); err == nil && !resolve.NeedsManager(members) {
		trials = []trial{{subject: p.Name, about: "created", recipe: resolve.Recipe{Preset: p}}}
	} else {
		for _, manager := range host.OfferedManagers() {
			recipe := resolve.Recipe{Preset: p, Manager: host.Manager(manager)}
			trials = append(trials, trial{subject: p.Name, about: "created with " + manager, recipe: recipe})
		}
	}
	if c.deepOutput != nil {
		trials = append(trials, trial{subject: p.Name, about: "installed", recipe: resolve.Recipe{Preset: p}, deep: true})
	}
	return trials
}
