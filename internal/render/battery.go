package render

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/catalog/source"
	"loadout/internal/host"
	"loadout/internal/host/survey"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
)

// Context is all that a battery's templates see.
type Context struct {
	Project Project
	Repo    Repo
	Found   survey.Found
	Options map[string]any  `doc:"This battery's options: .Options.region. Each is text, or a boolean if its values are true and false."`
	App     bool            `doc:"Whether this battery's app/ is installed."`
	KeyList string          `doc:"A Markdown list of what a deployed app needs of each key that this battery puts into the env slot, for its part of docs/onboard.md. Empty if there is none."`
	Has     map[string]bool `doc:"For each name in requires, uses and app.requires, whether Loadout installed it, app code included: .Has.auth, or 'index .Has \"better-auth\"'."`
}

func (r *Renderer) contextOf(b resolve.Battery, facts Project) Context {
	return Context{Project: facts, Repo: r.surveyed.repo, Found: r.surveyed.found[b.Name],
		Options: b.Typed(b.Record.Options), App: b.Record.App, Has: b.Record.Has}
}

// File is a managed file or a seed.
type File struct {
	Path        string
	Data        []byte
	InApp       bool // from app/, and not from layer/
	FormerPaths []string

	Seed, NeverRefresh bool
	// CarryOver is what to tell a user who has edited this seed.
	CarryOver []string
}

// Fragment is a battery's part of a shared file.
type Fragment struct {
	Data    []byte
	Entries []merge.Entry
}

// job is the rendering of one battery.
type job struct {
	*scope
	repo         *host.Repo
	battery      resolve.Battery
	context      Context
	movedModules map[string]string
	out          Battery
}

func (r *Renderer) battery(repo *host.Repo, b resolve.Battery, facts Project, renames map[string]string) (Battery, error) {
	j := &job{scope: r.scope(), repo: repo, battery: b, context: r.contextOf(b, facts), movedModules: movedModules(renames),
		out: Battery{Record: new(*b.Record), Fragments: map[string]Fragment{}}}
	err := j.run()
	return j.out, err
}

func (j *job) run() error {
	content, err := j.battery.Content()
	if err != nil {
		return err
	}
	j.out.Record.Digest = content.Digest
	if err := j.checkMoved(content.Files); err != nil {
		return err
	}
	excluded, err := j.excluded(content.Files)
	if err != nil {
		return err
	}
	if j.context.App {
		if err := j.slotEntries(); err != nil {
			return err
		}
		j.context.KeyList = keyList(declaredKeys(j.out.Record))
	}
	for _, file := range content.Files {
		if repofs.UnderAny(file.Path, excluded...) {
			continue
		}
		if err := j.file(file); err != nil {
			return err
		}
	}
	if err := j.checkEnforced(content.Files); err != nil || !j.context.App {
		return err
	}
	return j.slotDefinitions()
}

// checkEnforced refuses an item that matches nothing, since it would only look like enforcement.
func (j *job) checkEnforced(files []source.File) error {
	for _, item := range j.battery.Enforced {
		path, entry, hasEntry := strings.Cut(item, "#")
		found := slices.ContainsFunc(files, func(f source.File) bool {
			name, _ := catalog.Target(f.Path)
			return repofs.Under(name, path) && !j.battery.IsSeed(name) && (!hasEntry || j.battery.IsShared(name))
		})
		if fragment, rendered := j.out.Fragments[path]; rendered && hasEntry {
			only := lock.Record{Enforced: []string{path + "#" + entry}}
			found = slices.ContainsFunc(fragment.Entries, func(e merge.Entry) bool { return only.Enforces(path, e.ID) })
		}
		if !found {
			return j.battery.Fault(fmt.Errorf("the battery has no managed file or entry %s\nGive a path as the repo has it; a seed cannot be enforced", item), "enforced", item)
		}
	}
	return nil
}

// excluded returns the source paths whose condition does not hold.
func (j *job) excluded(files []source.File) ([]string, error) {
	var paths []string
	if !j.context.App {
		paths = append(paths, "app")
	}
	results := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(j.battery.When)) {
		if !slices.ContainsFunc(files, func(f source.File) bool { return repofs.Under(f.Path, name) }) {
			return nil, j.battery.Fault(fmt.Errorf("the battery has no %s\nGive the path as it is in the battery's folder",
				name), "when", name)
		}
		condition := j.battery.When[name]
		if _, known := results[condition]; !known {
			result, err := j.expand("condition", "{{if "+condition+"}}yes{{end}}", j.context)
			if err != nil {
				return nil, j.battery.Fault(err, "when", name)
			}
			results[condition] = result
		}
		if results[condition] == "" {
			paths = append(paths, name)
		}
	}
	return paths, nil
}

func (j *job) file(file source.File) (err error) {
	name, isTemplate := catalog.Target(file.Path)
	if repofs.UnderAny(name, j.battery.Overrides.Omitted...) {
		return nil
	}
	data, label, delimiters := file.Data, j.battery.File(file.Path), j.delimiters(file.Path)
	replacement, replaced := j.battery.Overrides.Replaced[name]
	if replaced {
		if _, done := j.out.Fragments[name]; done { // the battery has it in both app/ and layer/
			return nil
		}
		data, label, delimiters, isTemplate = replacement.Data, replacement.Path, nil, strings.HasSuffix(replacement.Path, ".tmpl")
	}
	if isTemplate {
		if data, err = j.execute(label, string(data), delimiters, j.context); err != nil {
			return err
		}
	}
	target, inApp := name, repofs.Under(file.Path, "app")
	if inApp {
		target = j.context.Project.place(name)
	}
	if inApp && (replaced || !j.battery.Location.IsBuiltin()) {
		data = j.fixImports(data)
	}
	for _, item := range j.battery.Enforced {
		if path, entry, hasEntry := strings.Cut(item, "#"); repofs.Under(name, path) && hasEntry {
			j.out.Record.Enforced = append(j.out.Record.Enforced, target+"#"+entry)
		} else if repofs.Under(name, path) && !j.battery.IsSeed(name) {
			j.out.Record.Enforced = append(j.out.Record.Enforced, target)
		}
	}
	switch err := repofs.Check(target); {
	case err != nil:
		return fmt.Errorf("%s: %w", label, err)
	case j.battery.IsShared(name):
		return j.fragment(target, label, data)
	case target == host.PnpmWorkspaceFile && j.repo.InWorkspace(): // it would cut the project off from the workspace
		j.out.WorkspaceFile = data
	default:
		j.out.Files = append(j.out.Files, File{Path: target, Data: data, InApp: inApp, FormerPaths: j.formerPaths(inApp, name),
			Seed: j.battery.IsSeed(name), NeverRefresh: repofs.UnderAny(name, j.battery.NeverRefresh...), CarryOver: j.carryOver(name)})
	}
	return nil
}

// fragment takes the battery's part of a shared file. label names its source in an error.
func (j *job) fragment(target, label string, data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if earlier, twice := j.out.Fragments[target]; twice {
		if strings.HasSuffix(target, ".json") {
			return fmt.Errorf("%s is in both app/ and layer/\nKeep one, and put what needs the app inside {{if .App}}", label)
		}
		data = slices.Concat(data, []byte("\n"), earlier.Data)
	}
	entries, err := merge.Entries(target, j.battery.Name, data)
	if err != nil {
		return errors.New(label + strings.TrimPrefix(err.Error(), target))
	}
	if len(entries) > 0 {
		j.out.Fragments[target] = Fragment{data, entries}
	}
	return nil
}

// delimiters returns those of the longest path that covers name, or nil.
func (j *job) delimiters(name string) []string {
	best := ""
	for folder := range j.battery.Delimiters {
		if repofs.Under(name, folder) && len(folder) > len(best) {
			best = folder
		}
	}
	return j.battery.Delimiters[best]
}
