package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/git"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// maxGitCalls limits the processes that one verdict may start.
const maxGitCalls = 12

// progress is what the earlier commands of a call have done, and what git has been asked about them.
type progress struct {
	loadedSecrets string                 // the secret file that was sourced
	branch        string                 // the branch that was switched to
	savedTracked  bool                   // the changes to tracked files were stashed or committed
	inScript      bool                   // a script file is being followed
	written       map[string]shell.Value // what was put into each file
	copied        map[string]bool        // files whose text was saved elsewhere
	tested        map[string]bool        // files that were tested for, as in `test -f .env || cp .env.example .env`
	guessed       map[string]bool        // secrets that a one-liner seems to print

	status      map[string][]git.Change // by the path that git was asked about; these paths are absolute
	worktrees   []string                // nil until they are needed
	realFolders map[string]string
	askedIn     map[string]bool // a package manager, and the folder whose lockfile it was asked about
	gitCalls    int
	followed    int // scripts and launched commands
}

func newProgress() progress {
	return progress{
		askedIn:     map[string]bool{},
		written:     map[string]shell.Value{},
		copied:      map[string]bool{},
		tested:      map[string]bool{},
		guessed:     map[string]bool{},
		realFolders: map[string]string{},
		status:      map[string][]git.Change{},
	}
}

// mayAskGit counts one more git process, and reports whether it is within the limit.
func (j *judgement) mayAskGit() bool {
	j.gitCalls++
	return j.gitCalls <= maxGitCalls
}

// uncommitted lists the changes at or below a real path, with absolute paths.
func (j *judgement) uncommitted(name string) (found []git.Change) {
	if strings.Contains(name, shell.Hole) {
		return nil
	}
	tree := filepath.ToSlash(git.Root(filepath.FromSlash(name)))
	asked := name
	if _, known := j.status[name]; !known && len(j.status) >= 2 {
		asked = tree // the call names many files, so one answer for all of them is cheaper
	}
	changes, known := j.status[asked]
	if !known && tree != "" && j.mayAskGit() {
		changes = git.Changes(j.ctx, tree, asked)
		for i := range changes {
			changes[i].Path = path.Join(tree, changes[i].Path)
		}
		j.status[asked] = changes
	}
	for _, change := range changes {
		if within(name, change.Path) {
			change.Path = name
		}
		if within(change.Path, name) && (change.Untracked || !j.savedTracked) {
			found = append(found, change)
		}
	}
	return found
}

// hasEdits reports whether a tracked file at or below name has changes.
func (j *judgement) hasEdits(name string) bool {
	return slices.ContainsFunc(j.uncommitted(name), func(c git.Change) bool { return !c.Untracked })
}

// isWork reports whether a change is something that a person wrote, as opposed to a tool's output.
func (j *judgement) isWork(c git.Change) bool {
	name := j.short(c.Path)
	return !j.copied[c.Path] && !j.isGeneratedPath(name) && (!c.Untracked || !isDisposable(name))
}

// hasWork reports whether anything that a person wrote at or below name is not committed, new files included.
func (j *judgement) hasWork(name string) bool {
	return slices.ContainsFunc(j.uncommitted(name), j.isWork)
}

// isTracked reports whether git tracks a file at or below a real path.
func (j *judgement) isTracked(name string) bool {
	_, inside := j.inRepo(name)
	return inside && j.mayAskGit() && git.Tracks(j.ctx, j.root, ":(literal)"+name)
}

// linkedWorktrees lists the folders that `git worktree add` has made for this repo.
func (j *judgement) linkedWorktrees() []string {
	if j.worktrees != nil {
		return j.worktrees
	}
	folders := []string{}
	records, _ := filepath.Glob(git.Root(j.mainRoot) + "/.git/worktrees/*/gitdir") // a root with a "[" in it finds none
	for _, record := range records {
		gitFile := shell.Resolve(path.Dir(filepath.ToSlash(record)), strings.TrimSpace(readSmall(record)))
		folders = append(folders, realPath(path.Dir(gitFile)))
	}
	j.worktrees = folders
	return folders
}

// isProjectFile reports whether a real path is in the repo, or in another of its worktrees.
func (j *judgement) isProjectFile(name string) bool {
	return within(name, j.root) || within(name, j.mainRoot) ||
		slices.ContainsFunc(j.linkedWorktrees(), func(folder string) bool { return within(name, folder) })
}

func isBuildOutput(name string) bool {
	const folders = "node_modules|.next|.nuxt|.svelte-kit|.output|dist|build|out|coverage|target|.turbo|.cache|__pycache__|.venv|venv|tmp|" +
		".pytest_cache|.mypy_cache|.ruff_cache|.tox|.gradle|*.egg-info|test-results|playwright-report"
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return policy.Word(folders, part) })
}

// isDisposable reports whether a path's name says that it holds logs, backups or other output that can be made again.
func isDisposable(name string) bool {
	const names = "*.log|*.out|*.tmp|*.bak|*.orig|*.rej|*.swp|*~|*.pid|*.pyc|*.pyo|*.o|*.class|*.map|*.snap|*.tsbuildinfo|*.prof|.ds_store|" +
		"tmp*|.tmp*|temp|temp-*|temp_*|temp.*|*-tmp|*_tmp|scratch*|logs|output|output.*|*-output*|*_output*|out.*|coverage.*"
	lower := strings.ToLower(name)
	return isBuildOutput(name) || policy.Word(names, path.Base(lower)) || policy.Word(names, path.Base(path.Dir(lower)))
}

// isScratch reports whether a path is inside a temp folder, and not beside a repo or a home folder that is there too.
func (j *judgement) isScratch(name string) bool {
	for _, temp := range []string{j.temp, "/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"} {
		if rest, inTemp := strings.CutPrefix(name, temp+"/"); inTemp {
			first, _, _ := strings.Cut(rest, "/")
			return !within(j.root, temp+"/"+first) && !within(j.home, temp+"/"+first)
		}
	}
	return false
}

// isUsersFile reports whether a real path is outside the project, and is not a temporary file, a cache or a log.
func (j *judgement) isUsersFile(name string) bool {
	return path.IsAbs(strings.TrimPrefix(name, filepath.VolumeName(name))) && !within(name, "/dev") && !j.isScratch(name) &&
		!policy.Word("~/.cache/*|~/Library/Caches/*|~/.claude/plans/*|~/.claude/projects/*/memory/*|*.log|*.pid|*.lock|*.tmp", j.short(name)) &&
		!j.isProjectFile(name)
}
