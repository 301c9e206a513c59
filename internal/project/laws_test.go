package project_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/client"
	"loadout/internal/dev/testrepo"
	"loadout/internal/lock"
	"loadout/internal/plan"
	"loadout/internal/project"
	"loadout/internal/project/projecttest"
	"loadout/internal/text"
	"loadout/presets"
	"loadout/templates"
)

const seeds = 20

// forSeeds runs a property on fixed seeds, which cover each kind of starting repo several times.
func forSeeds(t *testing.T, property func(t *testing.T, seed uint64)) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			property(t, seed)
		})
	}
}

func random(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

// presetOf returns the preset that a seed's repo starts from, or "" for a repo that Loadout did not create.
func presetOf(seed uint64) string {
	return map[uint64]string{0: "minimal", 1: "minimal", 2: "minimal", 3: "go-service"}[seed%7]
}

// draws returns, for each seed, two to four batteries from the whole catalog that can be added to its repo in any order.
// It prefers those that have been drawn least, so that every battery has its turn.
func draws(t *testing.T) (all [seeds][]string) {
	cat, drawn := projecttest.Env(t, ".").Catalog, map[string]int{}
	for seed := range uint64(seeds) {
		base, err := catalog.PresetOf(), error(nil)
		if presetOf(seed) != "" {
			base, err = cat.Preset(presetOf(seed))
			testrepo.Must(t, err)
		}
		inBase, err := resolve.Preset(cat, base, nil, nil)
		testrepo.Must(t, err)
		r, names, together := random(seed, 1), cat.Names(), inBase
		r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		slices.SortStableFunc(names, func(a, b string) int { return drawn[a] - drawn[b] })
		for wanted := 2 + r.IntN(3); len(all[seed]) < wanted; names = names[1:] {
			brought, err := resolve.Preset(cat, base, names[:1], nil)
			hasRival := slices.ContainsFunc(brought, func(m resolve.Member) bool {
				return slices.ContainsFunc(together, func(other resolve.Member) bool { return m.Rivalry(other) != "" })
			})
			if err == nil && !hasRival && resolve.Index(inBase, names[0]) < 0 {
				all[seed], together = append(all[seed], names[0]), slices.Concat(together, brought)
			}
		}
		// Clients depend on all else in the repo, so every other seed has one more, and the last has them all.
		for i, name := range client.Names() {
			if (seed == seeds-1 || (seed%2 == 0 && int(seed/2)%len(client.Names()) == i)) && !slices.Contains(all[seed], name) {
				all[seed] = slices.Insert(all[seed], r.IntN(len(all[seed])+1), name)
			}
		}
		for _, m := range together {
			drawn[m.Name]++
		}
	}
	for _, name := range cat.Names() {
		if drawn[name] == 0 {
			t.Fatalf("no seed draws %s; raise the number of seeds", name)
		}
	}
	return all
}

// start returns a repo that people have worked in. The same seed gives the same bytes.
func start(t *testing.T, seed uint64) repo {
	var r repo
	switch {
	case presetOf(seed) != "":
		r = created(t, presetOf(seed), nil)
	case seed%7 == 4:
		r = existing(t, map[string]string{"go.mod": "module shop\n", "AGENTS.md": "# Mine", ".claude/agents/": "", ".mcp.json": "{}"})
	case seed%7 == 5:
		r = existing(t, nextApp("", ""))
		testrepo.Write(t, r.dir, map[string]string{"AGENTS.md": "# Mine\n", "CLAUDE.md": "-> AGENTS.md", ".env.example": "NEXT_PUBLIC_SENTRY_DSN=mine\n",
			".claude/settings.json": "{\n\t\"permissions\": {\"deny\": [\"Read(.env)\", \"B\"], \"ask\": [ ]},\n\t\"env\": {}\n}"})
	default:
		r = existing(t, nextApp("apps/web/", "src/"))
		testrepo.Write(t, r.dir, map[string]string{"package.json": `{"workspaces": ["apps/*"]}`, "bun.lock": "", ".agents/skills/": "",
			".claude/skills": "-> ../.agents/skills", ".claude/rules/neon.md": "Mine.\n", ".mcp.json": `{"mcpServers": {"posthog": {"command": "mine"}}}`})
	}
	if seed%4 > 1 {
		testrepo.Write(t, r.dir, map[string]string{
			client.CodexConfig:    "# Mine\nmodel = 'x'\n\n[mcp_servers.posthog] # mine\ncommand = 'mine'",
			client.OpenCodeJSONC:  "{\n\t// Mine\n\t\"permission\": \"ask\", // all\n}\n",
			client.GeminiSettings: `{"context": {"fileName": "AGENTS.md"}, "mcpServers": { }}`,
			".cursor/rules/":      "",
		})
	}
	r.edit(random(seed, 2))
	return r
}

// putBackEdited undoes the moving aside of the generated files that the user had edited.
func (r repo) putBackEdited() {
	for name := range r.snapshot() {
		if generated, wasMoved := strings.CutSuffix(name, ".edited"); wasMoved {
			testrepo.Write(r.t, r.dir, map[string]string{generated: testrepo.Read(r.t, r.dir, name)})
			testrepo.Must(r.t, os.Remove(filepath.Join(r.dir, name)))
		}
	}
}

// edit changes about a third of the files as a user would, and returns a mark left in each.
// Only the lock is left alone.
func (r repo) edit(rng *rand.Rand) (marks map[string]string) {
	marks = map[string]string{}
	tree := r.snapshot()
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		mode, content, _ := strings.Cut(tree[name], "\n")
		if mode[0] != '-' || strings.HasPrefix(name, lock.Dir) || rng.IntN(3) > 0 {
			continue
		}
		mark, style := fmt.Sprint("mine-", rng.Uint64()), text.StyleOf([]byte(content))
		content = string(text.Clean([]byte(content)))
		switch kind := rng.IntN(6); {
		case kind == 0:
			style.EOL = "\r\n"
		case kind == 1:
			style.BOM = text.BOM
		case kind == 2:
			testrepo.Must(r.t, os.Chmod(filepath.Join(r.dir, name), 0o600))
		case kind == 3 && strings.HasPrefix(name, ".claude/rules/"):
			testrepo.Must(r.t, os.Remove(filepath.Join(r.dir, name)))
			testrepo.Write(r.t, r.dir, map[string]string{path.Join(path.Dir(name), mark+".md"): mark})
			continue
		case kind == 3 && strings.Contains(name, "generated/"):
			_, content, _ = strings.Cut(content, "\n") // an edit that only deletes
		case path.Ext(name) == ".json" && strings.Contains(content, `"`):
			content, marks[name] = strings.Replace(strings.ReplaceAll(content, "  ", "\t"), "{", `{"`+mark+`": 1,`, 1), mark
		case path.Ext(name) == ".jsonc":
			content, marks[name] = content+"\n// "+mark, mark
		case path.Ext(name) != ".json":
			content, marks[name] = content+"\n# "+mark, mark
		}
		testrepo.Write(r.t, r.dir, map[string]string{name: string(style.Apply([]byte(content)))})
	}
	return marks
}

// isWrittenByHand reports whether a change is to anything but the lock, a slot's file or a file for another client.
func isWrittenByHand(c plan.Change) bool {
	return !c.IsLock() && !strings.Contains(c.Path, "generated/") &&
		!slices.ContainsFunc(client.All(), func(other client.Client) bool { return other.Reads(c.Path) })
}

func TestASecondApplyChangesNothing(t *testing.T) {
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		r := start(t, seed)
		for i, name := range picks[seed] {
			r.add(name)
			r.edit(random(seed, uint64(10+i)))
			if d := r.update(); slices.ContainsFunc(d.Plan.Changes, isWrittenByHand) {
				t.Errorf("after adding %s, an update does more than rebuild generated files", name)
			}
			before := r.snapshot()
			if again, update := r.add(name), r.update(); !again.Plan.Empty() || !update.Plan.Empty() {
				t.Errorf("a plan is not empty after adding %s", name)
			}
			testrepo.Same(t, before, r.dir, "after adding "+name+" again and updating")
		}
	})
}

func TestCreateThenAddEqualsCreateWith(t *testing.T) {
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		// A seed for a repo that Loadout did not create starts from a project with no stack.
		preset, first := presetOf(seed), []string(nil)
		if preset == "" {
			first = picks[seed][:1]
		}
		stepwise, atOnce := created(t, preset, first), created(t, preset, picks[seed])
		for _, name := range picks[seed] {
			stepwise.add(name)
		}
		testrepo.Same(t, atOnce.snapshot(), stepwise.dir, fmt.Sprint("with ", picks[seed]))
	})
}

func TestTheOrderOfAddsDoesNotMatter(t *testing.T) {
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		forward, backward, together := start(t, seed), start(t, seed), start(t, seed)
		for _, name := range picks[seed] {
			forward.add(name)
		}
		for _, name := range slices.Backward(picks[seed]) {
			backward.add(name)
		}
		together.add(picks[seed]...)
		testrepo.Same(t, forward.snapshot(), backward.dir, fmt.Sprint(picks[seed], " backward"))
		testrepo.Same(t, forward.snapshot(), together.dir, fmt.Sprint(picks[seed], " together"))
	})
}

func TestAddThenRemoveRestoresTheBytes(t *testing.T) {
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		r := start(t, seed)
		for i, name := range picks[seed] {
			before := r.snapshot()
			if before[lock.RecordFile(name)] == "" {
				r.add(name)
				r.remove(name)
				r.putBackEdited()
				testrepo.Same(t, before, r.dir, "after adding and removing "+name)
			}
			r.add(name)
			r.putBackEdited()
			r.edit(random(seed, uint64(10+i)))
			if r.snapshot()[lock.DerivedFile] != "" { // any command would bring these edits to the other clients
				r.update()
				r.putBackEdited()
			}
		}
	})
}

func TestNoEditIsEverLost(t *testing.T) {
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		r, marks := start(t, seed), map[string]string{}
		steps := []func(){func() { r.add(picks[seed][0]) }, func() { r.add(picks[seed][1:]...) }, func() { r.update() }, func() { r.remove(picks[seed]...) }}
		for i, step := range steps {
			maps.Copy(marks, r.edit(random(seed, uint64(10+i))))
			before := r.snapshot()
			step()
			after := r.snapshot()
			for name, mark := range marks {
				kept := after[name]
				for other, content := range after {
					if strings.HasPrefix(other, name+".edited") {
						kept += content
					}
				}
				if strings.Contains(before[name], mark) && !strings.Contains(kept, mark) {
					t.Fatalf("step %d lost the edit to %s", i, name)
				}
			}
		}
	})
}

// newerCatalog is the built-in catalog with every battery at a later version, and every rule changed.
func newerCatalog(t *testing.T) string {
	dir := testrepo.Dir(t, nil)
	testrepo.Must(t, os.CopyFS(dir, templates.FS()))
	for name, content := range testrepo.Snapshot(t, dir) {
		_, content, _ = strings.Cut(content, "\n")
		if path.Base(name) == "battery.yaml" {
			testrepo.Write(t, dir, map[string]string{name: strings.Replace(content, "\nversion: ", "\nversion: 9", 1)})
		} else if strings.Contains(name, "/rules/") {
			testrepo.Write(t, dir, map[string]string{name: content + "\nNewer.\n"})
		}
	}
	return dir
}

func TestANewerBinarysAddLeavesOtherBatteriesAlone(t *testing.T) {
	newer := newerCatalog(t)
	picks := draws(t)
	forSeeds(t, func(t *testing.T, seed uint64) {
		r, names := start(t, seed), picks[seed]
		r.add(names[1:]...)
		r.edit(random(seed, 10))
		before, env := r.snapshot(), projecttest.Env(t, r.dir)
		var err error
		env.Catalog, err = catalog.New(os.DirFS(newer), presets.FS(), r.dir)
		testrepo.Must(t, err)
		p, err := project.Open(t.Context(), env)
		testrepo.Must(t, err)
		defer p.Close()
		d, err := p.Add(t.Context(), resolve.Addition{Refs: names[:1]}, project.Choices{})
		testrepo.Must(t, err)
		projecttest.Apply(t, p, d)
		after := r.snapshot()
		for _, old := range p.Repo.Lock.Records {
			paths := append(slices.Collect(maps.Keys(old.Files)), lock.BaseFile(old.Name))
			if old.Name != names[0] {
				paths = append(paths, lock.RecordFile(old.Name))
			}
			for _, name := range paths {
				if before[name] != after[name] {
					t.Errorf("adding %s changed %s of %s", names[0], name, old.Name)
				}
			}
		}
		if before[lock.RecordFile(names[0])] == "" && !strings.Contains(after[lock.RecordFile(names[0])], `"version": "9`) {
			t.Errorf("%s did not come from the newer catalog", names[0])
		}
	})
}
