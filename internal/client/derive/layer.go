package derive

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/guard/policy"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/repofs"
	"loadout/internal/text"
	"loadout/internal/tree"
)

// layer is what Claude Code loads in a repo, without what is personal.
type layer struct {
	Input
	policy *policy.Policy
	// always has the instructions, the rules without paths, and what those import.
	always  []document
	scoped  []rule
	skills  []skill
	agents  []agent
	servers []server
	// serverByID has the servers by their names in tools' names.
	serverByID map[string]*server
	// closedServers are in .mcp.json, but the settings disable them or deny all their tools.
	closedServers []string
	settings      *tree.Node
	notes         []string
}

func readLayer(in Input) *layer {
	l := &layer{Input: in, policy: policy.Load(in.Files), notes: []string{}, serverByID: map[string]*server{}}
	l.settings, _ = merge.ReadJSON(claude.SettingsFile, l.read(claude.SettingsFile)) // Sources has checked it
	l.noteDropped(claude.SettingsFile, l.settings, "env sandbox claudeMdExcludes enabledPlugins")
	l.readInstructions()
	l.readServers()
	l.readSkills()
	l.readAgents()
	return l
}

// Sources lists the files whose text may go into derived files, so that the caller can ask git which of them it ignores.
// It refuses a layer whose limits cannot be read, since the translation would lack them.
func Sources(files *repofs.Tree) ([]string, error) {
	l := &layer{Input: Input{Files: files}}
	l.readInstructions()
	sources := slices.Concat([]string{claude.MCPFile}, l.below(claude.AgentDir), l.below(claude.RuleDir), l.below(claude.SkillDir), l.below(claude.CommandDir))
	for _, d := range l.always {
		sources = append(sources, d.path)
	}
	for _, name := range append(sources, claude.SettingsFile, claude.InstructionsFile) {
		if files.Checkout.Omitted[name] {
			if _, err := files.Locate(name); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range []string{claude.SettingsFile, claude.MCPFile} {
		if data, _ := files.ReadFile(name); len(bytes.TrimSpace(text.Clean(data))) > 0 { // either may be absent
			if err := merge.CheckJSON(name, data); err != nil {
				return nil, err
			}
		}
	}
	return sources, nil
}

// read returns a text file without its BOM and CRLF, or nil. doctor reports one that cannot be read.
func (l *layer) read(name string) []byte {
	data, _ := l.Files.ReadFile(name)
	if text.IsBinary(data) {
		return nil
	}
	return text.Clean(data)
}

// target returns a file's path with links followed. A derived file points there, since git may check a link out as text.
func (l *layer) target(name string) string {
	target, _ := l.Files.Resolve(name) // links that lead in a circle give an empty path, where nothing can be read
	return target
}

// isShared reports whether everyone who clones the repo has a file. Only then may its text go into one that is committed.
func (l *layer) isShared(name string) bool {
	target, err := l.Files.Resolve(name)
	return err == nil && repofs.Check(target) == nil &&
		(!l.Ignored[target] || slices.ContainsFunc(l.Records, func(r *lock.Record) bool { return r.Writes(name) }))
}

// takes is isShared, with a note for a file that is not.
func (l *layer) takes(name string) bool {
	shared := l.isShared(name)
	if !shared {
		l.notes = append(l.notes, name+" is left out as personal: git ignores it, or it lies outside the repo.")
	}
	return shared
}

func (l *layer) leaveOut(what, why string) { l.notes = append(l.notes, what+" is left out: "+why+".") }

// noteDropped names those of some fields that a definition has. They bear on what it does, and have no counterpart.
func (l *layer) noteDropped(what string, fields *tree.Node, names claude.Names) {
	if given := slices.DeleteFunc(names.All(), func(name string) bool { return !fields.Get(name).Given() }); len(given) > 0 {
		l.notes = append(l.notes, "Not translated from "+what+": "+strings.Join(given, ", ")+".")
	}
}

// below lists the files in a folder, at any depth and through links, whose names every system can store.
func (l *layer) below(top string) (names []string) {
	var visit func(dir string, above []string)
	visit = func(dir string, above []string) {
		target, err := l.Files.Resolve(dir)
		if err != nil || slices.Contains(above, target) { // a link that leads back up
			return
		}
		entries, _ := l.Files.ReadDir(dir)
		for _, entry := range entries {
			name, mode := dir+"/"+entry.Name(), entry.Type()
			if mode&fs.ModeSymlink != 0 || l.Files.Checkout.TextLinks[path.Join(target, entry.Name())] {
				if info, err := l.Files.Stat(name); err == nil {
					mode = info.Mode().Type()
				}
			}
			switch err := repofs.Check(name); {
			case claude.Names(".DS_Store .git node_modules").Has(entry.Name()):
			case err != nil:
				l.leaveOut(name, err.Error())
			case mode.IsRegular():
				names = append(names, name)
			case mode.IsDir() && fs.ValidPath(target): // outside the repo, the first level is enough to name what is left out
				visit(name, append(slices.Clip(above), target))
			}
		}
	}
	visit(top, nil)
	return names
}

func (l *layer) markdownBelow(dir string) []string {
	return slices.DeleteFunc(l.below(dir), func(name string) bool { return path.Ext(name) != ".md" })
}
