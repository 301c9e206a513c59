// Package derive translates a repo's layer, which is written for Claude Code, into the files of the other clients.
// It reads a tree and returns values. Nothing gains power on the way: what a client cannot limit, it does not get.
package derive

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
	"loadout/internal/tree"
)

// Input is all that a translation depends on.
type Input struct {
	Files   *repofs.Tree
	Clients []string
	// Earlier tells what Loadout has derived from what the user wrote at the same paths.
	Earlier lock.Derived
	// Ignored has those of Sources that git ignores. They are personal, unless one of Records ships them.
	Ignored map[string]bool
	Records []*lock.Record
}

// All translates the layer for each client, in the order of client.All.
func All(in Input) []client.Translation {
	if len(in.Clients) == 0 {
		return nil
	}
	l := readLayer(in)
	translators := map[string]func(*job){
		client.Codex: forCodex, client.Copilot: forCopilot, client.OpenCode: forOpenCode, client.Cursor: forCursor, client.Gemini: forGemini,
	}
	clients := slices.DeleteFunc(client.All(), func(c client.Client) bool { return !slices.Contains(in.Clients, c.Name) })
	all := make([]client.Translation, len(clients))
	var translating sync.WaitGroup
	for i, c := range clients {
		translating.Go(func() {
			j := l.jobFor(c)
			translators[c.Name](j)
			all[i] = j.out
		})
	}
	translating.Wait()
	return all
}

func (l *layer) jobFor(c client.Client) *job {
	j := &job{layer: l, to: c, out: client.Translation{Client: c.Name, Title: c.Title, Agents: []client.Agent{}, Notes: slices.Clone(l.notes)}}
	why := WhyUnguarded(l.Files, c)
	if j.hasGuard = why == ""; !j.hasGuard {
		j.note("The guard does not run there: %s.", why)
	}
	if c.HookFile != claude.SettingsFile {
		j.noteHooks()
	}
	return j
}

// noteHooks names the events that have a hook which the client does not run. Ours start a script that its own hooks start too.
func (j *job) noteHooks() {
	theirs := string(j.read(j.to.HookFile))
	var events []string
	for event, groups := range j.settings.Get("hooks").Members() {
		groups.Walk(func(hook *tree.Node) {
			line := hook.Get("command").Scalar() + " " + strings.Join(hook.Get("args").Strings(), " ")
			_, script, isScript := strings.Cut(line, claude.HookDir+"/")
			script = script[:strings.IndexAny(script+" ", ` "'`)]
			if hook.Get("type").Given() && (!isScript || !strings.Contains(theirs, script)) {
				events = append(events, event)
			}
		})
	}
	if events != nil {
		j.note("Hooks in %s that do not run there: %s.", claude.SettingsFile, strings.Join(slices.Compact(events), ", "))
	}
}

// job is the translation for one client.
type job struct {
	*layer
	to       client.Client
	hasGuard bool
	out      client.Translation
}

func (j *job) note(format string, args ...any) {
	j.out.Notes = append(j.out.Notes, fmt.Sprintf(format, args...))
}

// isUsers reports whether a path is taken by something that Loadout did not derive.
func (l *layer) isUsers(name string) bool {
	f, _ := l.Files.Locate(name) // the plan reports a place where nothing can be written
	return f.IsLink || f.IsFolder || (f.Exists && l.Earlier.Files[name] == "") || client.IsSource(l.Files, name)
}

// write adds a file, and reports whether the client will find that content there.
func (j *job) write(name, content string) bool {
	if j.isUsers(name) && string(j.read(name)) != content {
		j.note("%s is yours, so it stays, in place of the derived one.", name)
		return false
	}
	j.out.Files = append(j.out.Files, client.File{Path: name, Data: []byte(content)})
	return true
}

// usersConfig returns what a config file holds besides the derived entries. The plan reports one that does not parse.
func (j *job) usersConfig(name string) *tree.Node {
	earlier := j.Earlier.Shared[name]
	ours, _ := merge.Sides(j.read(name))
	doc, err := merge.Open(name, ours, []merge.Shape{earlier.Shape})
	if err != nil {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(earlier.Entries)) {
		doc.Remove(id)
	}
	if name == client.CodexConfig {
		root, _ := merge.ReadTOML(name, doc.Bytes()) // it has just been opened
		return root
	}
	return merge.ReadLenientJSON(doc.Bytes())
}

// object is a JSON object.
type object = map[string]any

// setConfig makes a JSON value the client's entries in its config.
func (j *job) setConfig(name string, entries any) {
	data, _ := text.JSON(entries) // it holds only strings, lists and objects
	j.out.Config = client.File{Path: name, Data: data}
}

// frontmatter writes a Markdown file. Its fields come as pairs of a name and a value that is already YAML.
func frontmatter(source, body string, fields ...string) string {
	head := "---\n# " + client.DerivedFrom(source) + "\n"
	for pair := range slices.Chunk(fields, 2) {
		head += pair[0] + ": " + pair[1] + "\n"
	}
	return head + "---\n\n" + body + "\n"
}
