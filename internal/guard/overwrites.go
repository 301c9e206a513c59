package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/git"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// Overwrite is part of shell.Observer. It judges the loss of what a file holds now.
func (j *judgement) Overwrite(target shell.Value, dir string) {
	for _, full := range j.expand(target, dir) {
		name := j.locate(full, dir)
		switch {
		case j.copied[full] || j.copied[name] || j.tested[full] || j.losesSecrets(full):
		case j.isPersonal(full) || (hasContent(name) && j.isUsersFile(name)):
			j.changesUsersFile("overwrites", name)
		case !hasContent(name) || !j.isProjectFile(name):
		case j.isPrecious(name):
			j.stop(Verdict{Ask, "delete-precious", "this overwrites " + j.short(name) + ", which cannot be made again",
				"copy it aside first."}, name)
		case !j.inTask() && !isDisposable(j.short(name)) && j.hasWork(name) && !saysGenerated(name):
			j.overwritesWork(name)
		}
	}
}

func hasContent(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// isPersonal reports whether a path is one of the user's settings files. It need not exist: a new ~/.bash_profile hides ~/.profile.
func (j *judgement) isPersonal(full string) bool {
	return within(full, j.home) && policy.Paths(j.Policy.Personal, strings.ToLower("~"+strings.TrimPrefix(full, j.home)))
}

func (j *judgement) isPrecious(name string) bool {
	relative, inside := j.inRepo(name)
	return inside && policy.Paths(j.Policy.Precious, strings.ToLower(relative))
}

func (j *judgement) changesUsersFile(verb, name string) {
	j.stop(Verdict{Ask, "overwrite-outside", "this " + verb + " " + j.short(name) + ", which is the user's and is outside the repo",
		"keep to the repo, or show the user the change and let them make it."}, name)
}

func (j *judgement) overwritesWork(name string) {
	j.stop(Verdict{Ask, "discard-work", "this overwrites " + j.short(name) + ", which holds changes that are not committed",
		"change it with the Edit tool, write to another file, or commit it first."}, name)
}

// losesSecrets stops the loss of a secret file, which git cannot bring back. It reports whether it did.
func (j *judgement) losesSecrets(full string) bool {
	if !exists(full) || !j.isSecret(full) {
		return false
	}
	name := j.locate(full, j.root)
	if !hasContent(name) || j.copied[full] || j.copied[name] || (!within(name, j.root) && j.isScratch(name)) || j.isTracked(name) {
		return false
	}
	j.stop(Verdict{Ask, "secret-lost", "this destroys " + j.short(name) + ", whose keys may be stored nowhere else",
		"append the lines that are missing with >>, or copy the file aside first."}, name)
	return true
}

// edit judges a client's own tool for changing files. Deleting and moving get the verdicts of rm and mv.
func (j *judgement) edit(dir string, edit Edit) {
	full := shell.Resolve(dir, filepath.ToSlash(edit.Path))
	as := func(program string, args ...string) {
		c := &shell.Command{Name: program, Dir: dir}
		for _, arg := range args {
			c.Args = append(c.Args, shell.Literal(arg))
		}
		j.deletes(c)
		j.changes(c)
	}
	switch {
	case edit.Delete && j.IsFolder(full):
		as("rm", "-r", full)
	case edit.Delete:
		as("rm", full)
	case edit.MoveTo != "":
		target := shell.Resolve(dir, filepath.ToSlash(edit.MoveTo))
		as("mv", full, target)
		j.editFile(target, Edit{Added: edit.Added})
	default:
		j.editFile(full, edit)
	}
}

// editFile judges a change to a file's text. The model is expected to read a file before it replaces it,
// so uncommitted work in the repo is not lost unseen.
func (j *judgement) editFile(full string, edit Edit) {
	// Claude Code edits no file that it may not read. Other clients would replace a secret file, or show the lines around the edit.
	if j.call.Permissions != nil && edit.Whole {
		j.losesSecrets(full)
	} else if j.call.Permissions != nil && hasContent(full) {
		j.readTool(shell.Literal(full))
	}
	name := j.write(full, shell.Literal(edit.Added), edit.Apply)
	j.protect(name, true)
	if relative, inside := j.inRepo(name); inside && isBuildOutput(relative) && !policy.Word("tmp/*|*/tmp/*", relative) && exists(name) &&
		git.Ignored(j.ctx, j.root, []string{relative})[relative] {
		j.editsGenerated(name)
	}
	if j.isPersonal(full) || (edit.Whole && hasContent(name) && j.isUsersFile(name)) {
		j.changesUsersFile("changes", name)
	}
}

// copies judges cp, mv, ln, install and rsync.
func (j *judgement) copies(c *shell.Command) {
	valued := "-t -S --target-directory --suffix"
	switch c.Name {
	case "install":
		valued += " -m -o -g --mode --owner --group"
	case "rsync":
		valued = rsyncValued
	}
	o := shell.Parse(c.Args, valued)
	operands := slices.Concat(o.Operands, o.Values("--target-directory"))
	if c.Name != "rsync" {
		operands = append(operands, o.Values("-t")...)
	}
	if len(operands) < 2 || (c.Is("rsync") && o.Has("-n", "--dry-run") && j.agent == nil) {
		return
	}
	keepsOld := c.Remote || o.Has("-b", "--backup", "--ignore-existing", "--no-clobber") || (c.Is("cp", "mv") && o.Has("-n", "-i")) ||
		(c.Is("ln") && !o.Has("-f", "--force"))
	destination := operands[len(operands)-1]
	for _, source := range operands[:len(operands)-1] {
		for _, each := range j.matches(source, c.Dir) {
			j.copyOne(c, each, destination, keepsOld)
		}
	}
}

// matches returns the files that a wildcard finds, or the word itself if it finds none.
func (j *judgement) matches(word shell.Value, dir string) (found []shell.Value) {
	for _, name := range j.expand(word, dir)[1:] {
		found = append(found, shell.Literal(name))
	}
	if len(found) == 0 || word.AnyDepth {
		return []shell.Value{word}
	}
	return found
}

func (j *judgement) copyOne(c *shell.Command, source, destination shell.Value, keepsOld bool) {
	from, target := shell.Resolve(c.Dir, source.Text), destination
	onlyContents := strings.HasSuffix(source.Text, "/.") || (c.Is("rsync") && strings.HasSuffix(source.Text, "/"))
	if path.Base(from) == "*" && !source.AnyDepth {
		from, onlyContents = path.Dir(from), true
	}
	if !onlyContents && (strings.HasSuffix(target.Text, "/") || j.IsFolder(shell.Resolve(c.Dir, target.Text))) {
		target.Text, target.Glob = path.Join(target.Text, path.Base(source.Text)), false
	}
	to := shell.Resolve(c.Dir, target.Text)
	content := shell.Value{Origin: j.written[from].Origin}
	if !c.Is("ln") {
		content.Secret = j.secretAmong([]shell.Value{source}, c.Dir)
		content.Sources = []string{from}
	}
	if policy.Word("/dev/stdout|/dev/stderr|/dev/tty", destination.Text) {
		j.reveals(content.Secret)
	}
	switch {
	case keepsOld:
	case j.IsFolder(to) && !c.Is("ln"):
		j.copiesOverFolder(from, j.locate(to, c.Dir))
	default:
		j.Overwrite(target, c.Dir)
	}
	if slices.Contains(j.written[from].Sources, to) { // as in `sed … a > tmp && mv tmp a`
		j.protect(j.locate(to, c.Dir), true)
	}
	j.Write(target, c.Dir, content)
	if c.Is("mv") {
		j.Write(source, c.Dir, shell.Value{})
		name := j.locate(from, c.Dir)
		if to == "/dev/null" {
			j.Overwrite(source, c.Dir)
		} else if j.isPersonal(from) || (j.isUsersFile(name) && !j.isProjectFile(j.locate(to, c.Dir))) {
			j.changesUsersFile("moves", name)
		}
	}
}

// copiesOverFolder looks for uncommitted files, or the user's own outside the repo, that a folder's copy would land on.
// If the source is not there yet, an earlier command makes it, and it may hold any file.
func (j *judgement) copiesOverFolder(from, to string) {
	if j.inTask() || isBuildOutput(j.short(to)) {
		return
	}
	if !j.isProjectFile(to) {
		entries, _ := os.ReadDir(from) // a folder that cannot be read cannot be copied
		for _, entry := range entries[:min(len(entries), maxMatches)] {
			j.Overwrite(shell.Literal(path.Join(to, entry.Name())), to)
		}
		return
	}
	for _, change := range j.uncommitted(to) {
		if j.isWork(change) && (!exists(from) || exists(from+strings.TrimPrefix(change.Path, to))) {
			j.overwritesWork(change.Path)
		}
	}
}

// unpacks judges an archive that is told to unpack straight over a folder. The guard does not open it.
func (j *judgement) unpacks(c *shell.Command) {
	var folders []shell.Value
	isForced := true
	switch {
	case c.Is("unzip"):
		o := shell.Parse(c.Args, "-d -x -P")
		if !o.Has("-o") {
			return
		}
		folders = o.Values("-d")
	default:
		o := tarOptions(c)
		fromGit := c.Stdin != nil && c.Stdin.Covers == shell.Everything
		if !o.Has("-x", "--extract") || o.Has("-k", "--keep-old-files", "--skip-old-files") {
			return
		}
		folders = o.Values("-C", "--directory")
		isForced = fromGit || o.Has("--overwrite", "--strip-components")
	}
	folder := j.locate(append(folders, shell.Literal("."))[0].Text, c.Dir)
	if (folder == j.home || folder == "/") && !c.Remote {
		j.changesUsersFile("unpacks an archive over", folder)
	}
	if !isForced || !j.isProjectFile(folder) || isBuildOutput(j.short(folder)) {
		return
	}
	if slices.ContainsFunc(j.uncommitted(folder), func(c git.Change) bool { return !c.Untracked && j.isWork(c) }) {
		j.discards(c)
	}
}
