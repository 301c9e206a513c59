package host

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/git"
	"loadout/internal/host/survey"
	"loadout/internal/host/tasks"
	"loadout/internal/lock"
	"loadout/internal/plan/merge"
	"loadout/internal/text"
)

// Survey returns what the repo is made of. The first call lists every file, which only
// `init`, a repo that has run it, and an `add` with no names need.
func (r *Repo) Survey() (*survey.Survey, error) { return r.survey() }

func (r *Repo) readSurvey(ctx context.Context) (*survey.Survey, error) {
	listed := make(chan []string, 1)
	var notice string
	go func() {
		names, err := []string(nil), error(nil)
		if r.GitRoot == "" {
			notice = "This folder is not in a git repo, so files that git would ignore are counted too."
		} else if names, err = git.Files(ctx, r.Root); err != nil {
			notice = "git cannot list this repo's files, so those that it ignores are counted too: " + text.FirstLine(err.Error())
		}
		if notice != "" {
			names = survey.Walk(r.Files)
		}
		listed <- names
	}()
	batteries, err := r.catalog.All()
	names := r.withoutOurFiles(<-listed)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	s := survey.New(survey.Input{FS: r.Files, Names: names, Batteries: batteries, ScriptManager: r.scriptManager, IsOurs: r.batteryAdded})
	if notice != "" {
		s.Notices = append(s.Notices, notice)
	}
	return s, nil
}

// withoutOurFiles drops what batteries wrote. Otherwise adding one battery could make another seem to fit.
func (r *Repo) withoutOurFiles(names []string) []string {
	ours := map[string]bool{}
	for _, record := range r.Lock.Records {
		for name, file := range record.Files {
			ours[name] = !r.Created() && !file.UserOwned
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return ours[name] })
}

// scriptManager returns the manager that the nearest folder names, from dir upward. The root of a workspace decides for its packages.
func (r *Repo) scriptManager(dir string) string {
	if tasks.Includes(r.workspacePatterns(), dir) {
		dir = "."
	}
	for ; ; dir = path.Dir(dir) {
		p, _ := ReadPackage(r.Files, dir) // the survey reports one that does not parse
		if manager := managerOf(r.Files, dir, p, ""); manager != "" {
			return string(manager)
		}
		if dir == "." && r.InWorkspace() {
			return string(r.Workspace.Manager)
		} else if dir == "." {
			return string(NPM)
		}
	}
}

// batteryAdded reports whether a script came from a battery. If such scripts counted
// as the repo's own, adding one battery would make the text of the others out of date.
func (r *Repo) batteryAdded(file, script string) bool {
	return slices.ContainsFunc(r.Lock.Records, func(record *lock.Record) bool {
		part, id := record.Shared[file], "/scripts/"+script
		return part.Entries[id] != "" && !slices.Contains(part.UserOwned, id)
	})
}

// InstructionFiles lists the files in which a team tells agents about its repo.
func InstructionFiles() []string {
	return append([]string{claude.InstructionsFile, claude.NestedInstructionsFile}, claude.FallbackFiles.All()...)
}

// OwnInstructions returns what the team itself has written in those files.
func (r *Repo) OwnInstructions() string {
	var all strings.Builder
	for _, name := range InstructionFiles() {
		data, _ := fs.ReadFile(r.Files, name) // planning reports one that is there and cannot be read
		all.WriteString(merge.OutsideBlocks(name, string(text.Clean(data))) + "\n")
	}
	return all.String()
}
