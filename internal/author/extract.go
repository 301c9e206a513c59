package author

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"loadout/internal/catalog/source"
	"loadout/internal/client/claude"
	"loadout/internal/doctor"
	"loadout/internal/git"
	"loadout/internal/guard/policy"
	"loadout/internal/lock"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// extraction copies a repo's Claude Code layer into a battery's files.
type extraction struct {
	fsys    fs.FS
	state   lock.State
	secrets secrets
	names   []string // of the files that are copied, as the repo has them
	files   files
	size    int
	notices []string
}

func extract(ctx context.Context, repo string) (*extraction, error) {
	fsys, err := source.Location{Path: repo}.Open()
	if err != nil {
		return nil, fmt.Errorf("--from: %w\nGive the root of a repo on this machine", err)
	}
	e := &extraction{fsys: fsys, files: files{}, secrets: newSecrets()}
	if e.state, err = lock.Read(fsys); err != nil {
		return nil, err
	}
	folders := []string{claude.AgentDir, claude.RuleDir, claude.SkillDir, claude.CommandDir, claude.HookDir, claude.OutputStyleDir, policy.Dir}
	for _, folder := range folders {
		if err := e.copyPath(folder, 0); err != nil {
			return nil, err
		}
	}
	e.dropIgnored(ctx, repo)
	if err := errors.Join(e.settings(), e.servers()); err != nil {
		return nil, err
	}
	if len(e.files) == 0 {
		return nil, fmt.Errorf("%s has no agents, rules, skills, hooks or MCP servers of its own\nGive the folder that holds .claude, or leave out --from for an example", repo)
	}
	others, _ := fs.Glob(fsys, claude.Dir+"/*") // the pattern is well formed
	for _, name := range append(others, claude.InstructionsFile) {
		isTaken := slices.ContainsFunc(e.names, func(taken string) bool { return repofs.Under(taken, name) })
		if _, err := fs.Stat(fsys, name); err == nil && !isTaken && !slices.Contains(folders, name) && name != claude.SettingsFile && e.owner(name) == "" {
			e.notef("%s is left out: it belongs to that repo or to one person, or Claude Code does not load it.", name)
		}
	}
	return e, nil
}

func (e *extraction) notef(format string, args ...any) {
	e.notices = append(e.notices, fmt.Sprintf(format, args...))
}

// owner returns the installed battery that a file comes from, or "".
func (e *extraction) owner(name string) string {
	for _, r := range e.state.Records {
		if file, has := r.Files[name]; has && !file.UserOwned {
			return r.Name
		}
	}
	return ""
}

// copyPath copies a file or a whole folder. Links are followed while they stay in the repo.
func (e *extraction) copyPath(name string, depth int) error {
	info, err := fs.Stat(e.fsys, name)
	switch base := strings.ToLower(path.Base(name)); {
	case errors.Is(err, fs.ErrNotExist) || source.IsStray(path.Base(name)) || e.owner(name) != "":
		return nil
	case err != nil || depth > 20 || repofs.Check(name) != nil || strings.Contains("/"+name, "/dot_") ||
		(!info.IsDir() && !info.Mode().IsRegular()):
		e.notef("%s is left out: it leads out of the repo, or a battery cannot have a file of that name or kind.", name)
		return nil
	case isPrivate(base):
		e.notef("%s is left out: it is local, or may hold secrets.", name)
		return nil
	case info.IsDir():
		entries, err := fs.ReadDir(e.fsys, name)
		for i := 0; err == nil && i < len(entries); i++ {
			err = e.copyPath(name+"/"+entries[i].Name(), depth+1)
		}
		return err
	}
	e.size += int(info.Size())
	if e.size > source.MaxBytes || len(e.files) >= source.MaxFiles {
		return fmt.Errorf("%s: a battery holds at most %d files and %d MiB\nUse a copy of the repo that has less", name, source.MaxFiles,
			source.MaxBytes>>20)
	}
	data, err := fs.ReadFile(e.fsys, name)
	if data = text.Clean(data); !text.IsBinary(data) {
		if clean := e.redact(name, string(data)); clean != string(data) {
			data = []byte(clean)
			e.notef("%s held what may be a secret, which now reads [secret]: have it come from the environment.", name)
		}
	}
	e.files[inLayer(name)] = data
	e.names = append(e.names, name)
	return err
}

func isPrivate(base string) bool {
	return policy.Paths([]string{
		".env", ".env.*", "*.env", "*.local", "*.local.*", "*.{pem,key,p12,pfx,log}",
		"id_*", "*credentials*.json", ".npmrc", ".netrc", "!*.example",
	}, base)
}

// redact is strict in data files and frontmatter. Prose and code are full of examples, so there it hides only what doctor would.
func (e *extraction) redact(name, content string) string {
	if policy.Word(".json|.yaml|.yml|.toml|.ini|.conf", path.Ext(name)) && !repofs.Under(name, policy.Dir) {
		return e.secrets.redact(content)
	}
	head := claude.ReadDocument([]byte(content)).Head
	lines := strings.SplitAfter(head, "\n")
	for i, line := range lines {
		if !policy.Word("description:*|argument-hint:*|when_to_use:*", line) {
			lines[i] = e.secrets.redact(line)
		}
	}
	return doctor.Redact(strings.Replace(content, head, strings.Join(lines, ""), 1))
}

// dropIgnored leaves out a file that git ignores, since it is personal, unless git ignores its whole folder.
func (e *extraction) dropIgnored(ctx context.Context, repo string) {
	sibling := func(name string) string { return strings.Join(strings.SplitN(name, "/", 3)[:2], "/") + "/any.md" }
	asked := slices.Clone(e.names)
	for _, name := range e.names {
		asked = append(asked, sibling(name))
	}
	ignored := git.Ignored(ctx, repo, asked)
	for _, name := range e.names {
		if ignored[name] && !ignored[sibling(name)] {
			delete(e.files, inLayer(name))
			e.notices = slices.DeleteFunc(e.notices, func(notice string) bool { return strings.HasPrefix(notice, name+" ") })
			e.notef("%s is left out: git ignores it.", name)
		}
	}
}

// inLayer returns where a battery keeps a repo's file.
func inLayer(name string) string {
	file := "layer" + strings.ReplaceAll("/"+name, "/.", "/dot_")
	if strings.HasSuffix(file, ".tmpl") {
		file += ".tmpl"
	}
	return file
}

// manifest returns the lines of battery.yaml that the copied files need.
func (e *extraction) manifest() []byte {
	requires := map[string]bool{}
	for _, r := range e.state.Records {
		for name := range r.Files {
			for _, data := range e.files {
				if repofs.Under(name, claude.HookDir) && r.Source == source.Builtin && bytes.Contains(data, []byte(name)) {
					requires[r.Name] = true
				}
			}
		}
	}
	var out bytes.Buffer
	if len(requires) > 0 {
		fmt.Fprintf(&out, "requires: [%s]\n", strings.Join(slices.Sorted(maps.Keys(requires)), ", "))
	}
	templates := slices.DeleteFunc(slices.Sorted(maps.Keys(e.files)), func(file string) bool { return path.Ext(file) != ".tmpl" })
	if len(templates) > 0 {
		out.WriteString("delimiters: # these files do not contain them, so they are copied as they are\n")
	}
	for _, file := range templates {
		fmt.Fprintf(&out, "  %q: [\"<<loadout\", \"loadout>>\"]\n", file)
	}
	return out.Bytes()
}
