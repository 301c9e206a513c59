package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/cli/prompt"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/project"
	"loadout/presets"
)

// interview asks for each choice that no flag has made.
func (c *creation) interview(env project.Env, repo *host.Repo, recipe *resolve.Recipe) error {
	if err := c.askName(env); err != nil {
		return err
	}
	if err := c.askPreset(env, recipe); err != nil {
		return err
	}
	members, err := resolve.Preset(env.Catalog, recipe.Preset, c.with, c.without)
	if err != nil {
		return err
	}
	customise, err := c.prompter().Confirm("Change its design, batteries or options?", false)
	if customise && len(c.with)+len(c.without) == 0 {
		members, err = c.askBatteries(env, recipe.Preset, members)
		recipe.With, recipe.Without = c.with, c.without
	}
	if err == nil {
		members, err = c.askClients(env, recipe, members)
	}
	for i := 0; err == nil && i < len(members); i++ {
		fromPreset := resolve.KeptOptions(lock.Project{PresetSet: recipe.Preset.Set}, nil, members[i].Name)
		err = c.askOptions(members[i].Battery, fromPreset, customise)
	}
	if err == nil && recipe.Manager == "" && resolve.NeedsManager(members) && !repo.InWorkspace() {
		recipe.Manager, err = c.askManager(repo)
	}
	return err
}

func (c *creation) askName(env project.Env) (err error) {
	if c.name == "" && c.asks() {
		c.name, err = c.prompter().Input("Project name", c.folderName(env), func(typed string) error {
			_, err := host.Title(typed)
			return err
		})
	}
	return err
}

func (c *creation) askPreset(env project.Env, recipe *resolve.Recipe) error {
	if c.preset != "" {
		return nil
	}
	all, err := env.Catalog.Presets()
	if err != nil {
		return err
	}
	var choices []prompt.Choice
	for _, p := range all {
		choices = append(choices, prompt.Choice{Value: p.Name, About: p.Summary})
	}
	if c.preset, err = c.prompter().Select("Preset", choices, presets.Default); err == nil {
		recipe.Preset, err = env.Catalog.Preset(c.preset)
	}
	return err
}

// askBatteries asks until the answer resolves, and keeps it as --with and --without.
func (c *creation) askBatteries(env project.Env, preset *catalog.Preset, start []resolve.Member) ([]resolve.Member, error) {
	all, err := env.Catalog.All()
	if err != nil {
		return nil, err
	}
	for _, m := range start {
		if !m.Battery.Location.IsBuiltin() {
			all = append(slices.DeleteFunc(all, func(b *catalog.Battery) bool { return b.Name == m.Name }), m.Battery)
		}
	}
	inPreset := func(name string) bool { return resolve.Index(start, name) >= 0 }
	all = slices.DeleteFunc(catalog.Choices(all), func(b *catalog.Battery) bool {
		return b.Client != "" || (!inPreset(b.Name) && !resolve.FitsStack(env.Catalog, start, b))
	})
	var designs, others []prompt.Choice
	var design string
	var ticked []string
	for _, b := range catalog.AppCodeFirst(all) {
		if b.Category == catalog.DesignCategory {
			designs = append(designs, prompt.Choice{Value: b.Name, About: b.Summary})
			if inPreset(b.Name) {
				design = b.Name
			}
			continue
		}
		others = append(others, prompt.Choice{Value: b.Name, About: b.Category + ": " + b.Summary})
		if inPreset(b.Name) {
			ticked = append(ticked, b.Name)
		}
	}
	if design != "" {
		if design, err = c.prompter().Select("Design", designs, design); err != nil {
			return nil, err
		}
	}
	for {
		if ticked, err = c.prompter().MultiSelect("Batteries", others, ticked); err != nil {
			return nil, err
		}
		c.with, c.without = nil, nil
		for _, b := range all {
			switch wanted := b.Name == design || slices.Contains(ticked, b.Name); {
			case wanted && !inPreset(b.Name):
				c.with = append(c.with, b.Name)
			case !wanted && inPreset(b.Name) && b.Category != catalog.DesignCategory:
				c.without = append(c.without, b.Name)
			}
		}
		members, err := resolve.Preset(env.Catalog, preset, c.with, c.without)
		if err == nil {
			c.tellLeftOut(ticked, members)
			return members, nil
		}
		c.ui.Error(err)
	}
}

// askClients asks which coding agents the team uses, unless a flag has named one, or has left out what they need.
func (c *creation) askClients(env project.Env, recipe *resolve.Recipe, members []resolve.Member) ([]resolve.Member, error) {
	all, err := env.Catalog.All()
	if err != nil {
		return nil, err
	}
	var choices []prompt.Choice
	var ticked []string
	for _, b := range slices.DeleteFunc(all, func(b *catalog.Battery) bool { return b.Client == "" }) {
		if slices.ContainsFunc(slices.Concat(recipe.With, recipe.Without), func(ref string) bool { return strings.EqualFold(ref, b.Name) }) {
			return members, nil
		}
		if _, err := resolve.Preset(env.Catalog, recipe.Preset, append(slices.Clip(recipe.With), b.Name), recipe.Without); err == nil {
			choices = append(choices, prompt.Choice{Value: b.Name, About: b.Summary})
		}
		if resolve.Index(members, b.Name) >= 0 {
			ticked = append(ticked, b.Name)
		}
	}
	if len(choices) == 0 {
		return members, nil
	}
	chosen, err := c.prompter().MultiSelect("Which coding agents does the team use, besides Claude Code?", choices, ticked)
	if err != nil {
		return nil, err
	}
	for _, choice := range choices {
		switch wanted, has := slices.Contains(chosen, choice.Value), slices.Contains(ticked, choice.Value); {
		case wanted && !has:
			recipe.With = append(recipe.With, choice.Value)
		case has && !wanted:
			recipe.Without = append(recipe.Without, choice.Value)
		}
	}
	return resolve.Preset(env.Catalog, recipe.Preset, recipe.With, recipe.Without)
}

// tellLeftOut names each ticked battery that the other choices have removed.
func (c *creation) tellLeftOut(ticked []string, members []resolve.Member) {
	for _, name := range ticked {
		if resolve.Index(members, name) < 0 {
			c.ui.Progress("  " + name + " is left out: your other choices replace it, or no longer need it.")
		}
	}
}

// askOptions asks for the options that --set does not give. Unless all is true, it asks only
// for those that are required and have no value in kept, the battery's current values.
func (w *writer) askOptions(b *catalog.Battery, kept map[string]string, all bool) (err error) {
	for _, name := range slices.Sorted(maps.Keys(b.Options)) {
		key, option := b.Name+"."+name, b.Options[name]
		_, given := w.set[key]
		if _, has := kept[name]; given || (!all && (has || !option.Required)) {
			continue
		}
		question := cmp.Or(option.Prompt, key)
		suggested := option.Spelling(cmp.Or(kept[name], option.Default)) // a question refuses a default that is not a choice
		if len(option.Choices) > 0 {
			w.set[key], err = w.prompter().Select(question, prompt.Plain(option.Choices), cmp.Or(suggested, option.Choices[0]))
		} else {
			w.set[key], err = w.prompter().Input(question, suggested, func(typed string) error {
				if option.Required && strings.TrimSpace(typed) == "" {
					return errors.New("this option needs a value")
				}
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *creation) askManager(repo *host.Repo) (host.Manager, error) {
	var choices []prompt.Choice
	for _, name := range host.OfferedManagers() {
		choice := prompt.Choice{Value: name}
		if !host.Manager(name).Installed() {
			choice.About = "not installed"
		}
		choices = append(choices, choice)
	}
	suggested, _ := repo.ManagerForNew("") // only a choice can be refused
	name, err := c.prompter().Select("Package manager", choices, string(suggested))
	return host.Manager(name), err
}
