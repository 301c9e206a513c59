package guard

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"loadout/internal/git"
	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// Write is part of shell.Observer.
func (j *judgement) Write(name shell.Value, dir string, content shell.Value) {
	if policy.Word("/dev/null|/dev/stdout|/dev/stderr|/dev/tty", name.Text) {
		return
	}
	if !name.Known() || name.Glob || slices.Contains(strings.Split(name.Text, "/"), "..") {
		j.restrict("agent-write", "cannot write to "+name.Text+": the guard cannot tell where that leads")
	}
	// A replacement across many files is not aimed at the generated ones among them, unless its wildcard is.
	isAimed := !name.Glob || j.isGeneratedPath(j.short(shell.Resolve(dir, name.Text)))
	byHand := isAimed && strings.Trim(content.Text, shell.Hole+"\n") != ""
	for _, full := range j.expand(name, dir) {
		j.protect(j.write(full, content, nil), byHand)
		j.remember(full, content)
	}
}

// remember keeps what goes into a file, for a later command that reads it. Each write counts as an append.
func (j *judgement) remember(full string, content shell.Value) {
	for _, source := range content.Sources {
		j.copied[source] = j.copied[source] || source != full
	}
	if old := j.written[full]; len(old.Text)+len(content.Text) <= MaxCommand {
		j.written[full] = shell.Join("", old, content)
	}
}

// write applies a restricted agent's limits to a change, and keeps the guard's own files and secrets safe.
// apply, which may be nil, returns the file's new text from its old text. The result is the file's real path.
func (j *judgement) write(full string, content shell.Value, apply func(string) (string, bool)) (name string) {
	name = j.locate(full, j.root)
	relative, inside := j.inRepo(name)
	if j.agent != nil &&
		(!inside || !policy.Paths(j.agent.Write, relative) || strings.Contains(strings.ToLower("/"+relative+"/"), "/.git/")) {
		j.restrict("agent-write", "cannot write to "+j.short(name))
	}
	// Where .claude is a link, the guard's files have two names.
	asTyped, _ := j.inRepo(full)
	if j.loosensGuard(name, asTyped, apply) || j.loosensGuard(name, j.short(name), apply) {
		j.stop(Verdict{Ask, "guard-edit", "this changes " + j.short(name) + ", which the guard depends on",
			"show the user the change and why it is needed, and wait for their approval."}, name)
	}
	if v := j.permission(Write, name); v.Decision != Pass && !j.inTask() {
		j.stop(v, name)
	}
	j.leaks(name, content)
	return name
}

// leaks stops a secret from going into a file that git tracks.
func (j *judgement) leaks(name string, content shell.Value) {
	relative, inside := j.inRepo(name)
	if !inside {
		return
	}
	what, decision := content.Secret, Deny
	if prefix := j.liveKey(content.Text); prefix != "" {
		what = "a live key (" + prefix + "…)"
	} else if j.guessed[what] || strings.HasPrefix(what, "$(") {
		decision = Ask
	}
	if what == "" || (j.isSecret(name) && !j.isTracked(name)) {
		return
	}
	if j.isSecret(name) || !git.Ignored(j.ctx, j.root, []string{relative})[relative] {
		j.stop(Verdict{decision, "secret-in-repo", "this writes " + what + " into " + relative + ", which git does not ignore",
			"read it from an environment variable, and let the user put the value in the ignored env file."}, name)
	}
}

// changes finds the files that a program changes by its arguments.
func (j *judgement) changes(c *shell.Command) {
	o := shell.Parse(c.Args, "-m -s --mode --size")
	switch {
	case c.Remote && j.agent == nil:
	case c.Is("test", "["):
		for _, arg := range c.Args {
			j.tested[shell.Resolve(c.Dir, arg.Text)] = true
		}
	case c.Is("mkdir", "touch"):
		j.creates(c, o.Operands)
	case c.Is("chmod", "chown", "chgrp"):
		j.permissions(c)
	case c.Is("tee", "sponge"):
		content := *cmp.Or(c.Stdin, new(shell.Value))
		j.writeEach(c, o.Operands, content, c.Is("tee") && !o.Has("-a", "--append"))
	case c.Is("rm", "rmdir", "unlink", "shred", "rimraf", "truncate"):
		j.writeEach(c, o.Operands, shell.Value{}, c.Is("truncate"))
	case c.Is("git") && o.Operand(0) == "mv" && o.Has("-f", "--force") && j.agent == nil:
		j.copies(&shell.Command{Name: "mv", Args: c.Args[1:], Dir: c.Dir})
	case c.Is("git") && policy.Word("rm|mv", o.Operand(0)) && !o.Has("-n", "--dry-run"):
		j.writeEach(c, o.After(1), shell.Value{}, false)
	case c.Is("cp", "mv", "ln", "install", "rsync"):
		j.copies(c)
	case c.Is("sed", "gsed", "perl") && slices.ContainsFunc(c.Args, isInPlace):
		j.editsInPlace(c)
	case c.Is("apply_patch", "applypatch"): // Codex puts it on PATH
		for _, edit := range PatchEdits(shell.Join("\n", append(c.Args, *cmp.Or(c.Stdin, new(shell.Value)))...).Text) {
			j.edit(c.Dir, edit)
		}
	case c.Is("tar", "gtar", "bsdtar", "unzip"):
		j.unpacks(c)
	case c.Is("wget") && !shell.Parse(c.Args, "-O").Has("-O", "--output-document"): // it numbers the new file if the name is taken
		j.remember(shell.Resolve(c.Dir, downloadName(c).Text), shell.Value{Origin: downloadAddress(c)})
	default:
		j.writeEach(c, outputFiles(c), shell.Value{Origin: downloadAddress(c)}, true)
	}
}

func (j *judgement) writeEach(c *shell.Command, targets []shell.Value, content shell.Value, overwrites bool) {
	for _, target := range targets {
		if overwrites {
			j.Overwrite(target, c.Dir)
		}
		j.Write(target, c.Dir, content)
	}
}

// creates handles mkdir and touch, which lose nothing, and so matter only to a restricted agent and to a later cd.
func (j *judgement) creates(c *shell.Command, targets []shell.Value) {
	for _, target := range targets {
		for dir := shell.Resolve(c.Dir, target.Text); c.Is("mkdir") && dir != path.Dir(dir); dir = path.Dir(dir) {
			j.folders[dir] = true
		}
	}
	if j.agent != nil {
		j.writeEach(c, targets, shell.Value{}, false)
	}
}

// permissions judges chmod, chown and chgrp. One file's mode is easy to put back; a whole tree's modes and owners are not.
func (j *judgement) permissions(c *shell.Command) {
	o := shell.Parse(c.Args, "")
	for _, target := range o.Operands {
		if j.agent != nil {
			j.Write(target, c.Dir, shell.Value{})
		}
		j.write(shell.Resolve(c.Dir, target.Text), shell.Value{}, nil)
	}
	for _, target := range o.After(1) {
		name := j.locate(strings.TrimSuffix(target.Text, "*"), c.Dir)
		_, inside := j.inRepo(name)
		broad := !inside || name == j.root || isGitFile(name) || !c.Is("chmod") || policy.Word("777|0777|666|000|a+rwx|*o+w*", o.Operand(0))
		isTree := o.Has("-R", "--recursive") || target.AnyDepth
		if j.isScratch(name) || isBuildOutput(j.short(name)) || (target.AnyDepth && inside && c.Is("chmod")) {
			continue
		}
		if (isTree && broad) || (!inside && (isSystemFile(name+"/") || path.Dir(name) == "/")) {
			j.stop(Verdict{Ask, "system-change", "`" + c.String() + "` changes permissions or owners that are hard to put back",
				"change only the files that need it, or give the user the command."}, name)
		}
	}
}

func isInPlace(arg shell.Value) bool {
	flags, _, _ := strings.Cut(arg.Text, ".")
	return strings.HasPrefix(flags, "--in-place") ||
		(len(flags) <= 5 && strings.HasPrefix(flags, "-") && !strings.HasPrefix(flags, "--") && strings.Contains(flags, "i"))
}

func (j *judgement) editsInPlace(c *shell.Command) {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(v shell.Value) bool { return v.Text == "" }) // as in BSD's -i ''
	programs, targets := programAndFiles(shell.Parse(args, "-e --expression"), "-e", "--expression")
	j.writeEach(c, targets, shell.Join("\n", programs...), false)
	for _, target := range targets {
		full := shell.Resolve(c.Dir, target.Text)
		if name := j.locate(full, c.Dir); j.isPersonal(full) || (exists(name) && j.isUsersFile(name)) {
			j.changesUsersFile("rewrites", name)
		}
	}
}

// outputFiles returns the files that a program is told to write its output to, in place of what they hold.
func outputFiles(c *shell.Command) (files []shell.Value) {
	switch c.Name {
	case "curl":
		o := shell.Parse(c.Args, curlValued)
		files = o.Values("-o", "--output")
		if o.Has("-O", "--remote-name") {
			files = append(files, downloadName(c))
		}
	case "wget":
		files = shell.Parse(c.Args, "-O --output-document").Values("-O", "--output-document")
	case "dd", "openssl":
		for i, arg := range c.Args {
			if name, found := strings.CutPrefix(arg.Text, "of="); found {
				files = append(files, arg.With(name))
			} else if i > 0 && policy.Word("-out|-keyout", c.Args[i-1].Text) {
				files = append(files, arg)
			}
		}
	case "scp":
		if last := c.Args[max(0, len(c.Args)-1):]; len(last) == 1 && !strings.Contains(last[0].Text, ":") {
			files = slices.Clone(last)
		}
	case "ssh-keygen":
		if o := shell.Parse(c.Args, "-f -t -b -C -N -P -R -F"); !o.Has("-l", "-y", "-R", "-F", "-e", "-L", "-Y") {
			files = o.Values("-f")
		}
	}
	return slices.DeleteFunc(files, func(v shell.Value) bool { return v.Text == "-" })
}

const curlValued = "-o -H -X -d -u -A -e -F -T -w -m -b -c -x --output --header --request --data --data-raw --data-binary --user " +
	"--user-agent --referer --form --upload-file --write-out --max-time --connect-timeout --retry --proto --proxy"

// downloadAddress returns the address that curl or its like fetches, or "" for any other program.
func downloadAddress(c *shell.Command) string {
	if !c.Is("curl", "wget", "http", "https", "xh", "fetch") && (!c.Is("gh", "glab") || shell.Parse(c.Args, "").Operand(0) != "api") {
		return ""
	}
	operands := shell.Texts(shell.Parse(c.Args, curlValued).Operands)
	if i := slices.IndexFunc(operands, func(s string) bool { return strings.Contains(s, "://") }); i >= 0 {
		return operands[i]
	}
	return append([]string{shell.Hole}, operands...)[len(operands)]
}

// downloadName returns the name under which a download is saved when the command gives none.
func downloadName(c *shell.Command) shell.Value {
	address, err := url.Parse(downloadAddress(c))
	if err != nil {
		return shell.Unknown()
	}
	return shell.Literal(path.Base(address.Path))
}
