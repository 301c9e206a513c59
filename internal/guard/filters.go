package guard

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

// Programs that print what they read: whole lines of it, or changed.
const (
	selectors    = "cat|head|tail|sort|uniq|tee|tac|less|more|bat|batcat|view|vi|vim|nano|most|pv|shuf"
	transformers = "nl|rev|od|xxd|hexdump|hd|strings|base64|base32|tr|paste|column|fold|fmt|pr|expand|diff|sdiff|colordiff|comm|join|" +
		"iconv|envsubst|look|zcat|dd|cut|cmp"
	searchers = "grep|egrep|fgrep|zgrep|ggrep|rg|ag|ack"
	editors   = "sed|gsed|awk|gawk|mawk|jq|yq"
	senders   = "curl|wget|scp|nc|ncat|http|pbcopy|xclip|gh"
)

// filtered returns what a program prints of its files and its input.
func (j *judgement) filtered(c *shell.Command) shell.Value {
	out := shell.Value{Text: shell.Hole, MayBeFlag: true}
	o, files := shell.Options{}, []shell.Value(nil)
	switch {
	case policy.Word(searchers, c.Name):
		o = shell.Parse(c.Args, grepValued)
		if o.Has("-l", "-L", "--files", "--files-with-matches", "--files-without-match") {
			return somePath()
		}
		if o.Has("-q", "-c", "--quiet", "--silent", "--count") {
			return shell.Unknown()
		}
		_, files = programAndFiles(o, "-e", "--regexp")
	case policy.Word(editors, c.Name):
		o = shell.Parse(c.Args, valuedFlags(c))
		if c.Is("sed", "gsed") && o.Has("-i", "--in-place") {
			return shell.Value{}
		}
		_, files = programAndFiles(o, "-e", "--expression")
	case policy.Word(encoders, c.Name):
		out.Secret = j.encoded(c)
		return out
	case policy.Word(senders, c.Name):
		j.sends(c)
		return out
	case policy.Word(selectors+"|"+transformers, c.Name):
		o = shell.Parse(c.Args, valuedFlags(c))
		if !c.Is("tee", "tr") {
			files = o.Operands
		}
		for i, file := range files {
			files[i].Text = strings.TrimPrefix(file.Text, "if=")
		}
	default:
		return out
	}
	return j.passedOn(c, o, files)
}

// passedOn returns the output of a filter, which reads its files or, if it has none, its input.
func (j *judgement) passedOn(c *shell.Command, o shell.Options, files []shell.Value) shell.Value {
	out := shell.Value{Text: shell.Hole, MayBeFlag: true}
	readsInput := c.Stdin != nil && (len(files) == 0 || slices.Contains(shell.Texts(files), "-"))
	switch {
	case c.Is("cat", "tee") && len(o.Flags) == 0 && len(files) == 0 && readsInput:
		return *c.Stdin
	case c.Is("cat") && len(o.Flags) == 0 && len(files) == 1 && !readsInput:
		return j.Read(files[0], c.Dir)
	case showsOnlyNames(c, o):
		return out
	case readsInput && len(files) == 0 && policy.Word(selectors+"|"+searchers, c.Name) && !o.Has("-o", "-r", "--replace"):
		out.Items = c.Stdin.Items
		out.MayBeFlag = c.Stdin.MayBeFlag || (c.Stdin.Items == nil && c.Stdin.Text != shell.Hole)
		if policy.Word("head|tail|"+searchers, c.Name) && !o.Has("-v") {
			out.Items = someOf(out.Items)
		}
	case readsInput && len(files) == 0 && onlyTrims(c, o):
		out.MayBeFlag = c.Stdin.MayBeFlag || strings.Contains(c.Stdin.Text, "-")
		if c.Stdin.Covers == shell.Uncommitted && j.agent == nil { // the names in git status, without their letters
			out.Items = c.Stdin.Items
		}
	}
	switch {
	case readsInput && c.Stdin.Secret == allVariables && policy.Word(searchers, c.Name):
		if name := j.secretSetting(foundLines(c, o, j.likelyEnvironment()), false); name != "" {
			out.Secret = "$" + name
		}
	case readsInput:
		out.Secret = cmp.Or(j.secretAmong(files, c.Dir), c.Stdin.Secret)
	case policy.Word(searchers, c.Name):
		out.Secret = cmp.Or(j.secretAmong(j.matching(c, o, files), c.Dir), j.searchedSecret(c, o, files))
	default:
		out.Secret = j.secretAmong(files, c.Dir)
	}
	return out
}

// onlyTrims reports whether a filter prints parts of its lines, and no text of its own.
func onlyTrims(c *shell.Command, o shell.Options) bool {
	program := o.Operand(0)
	switch {
	case c.Is("sed", "gsed"):
		return len(program) > 3 && program[0] == 's' && strings.Count(program, program[1:2]) == 3 &&
			strings.HasSuffix(program, program[1:2]+program[1:2]) && !o.Has("-e", "--expression")
	case c.Is("awk", "gawk", "mawk"):
		return policy.Word("{print$1}|{print$2}|{print$NF}", strings.ReplaceAll(program, " ", ""))
	}
	return c.Is("cut") && !o.Has("--output-delimiter")
}

// matching narrows the files of a search to those from which it may print a secret.
func (j *judgement) matching(c *shell.Command, o shell.Options, files []shell.Value) (narrowed []shell.Value) {
	for _, file := range files {
		isWholeFolder := file.AnyDepth && path.Base(file.Text) == "*"
		for _, each := range j.expand(file, c.Dir) {
			if !j.mayHoldSecrets(each) {
				continue
			}
			// A search of a named file that finds nothing today was still written to find a secret.
			if found := foundLines(c, o, readSmall(each)); j.secretSetting(found, false) != "" || (!strings.Contains(found, "=") && !isWholeFolder) {
				narrowed = append(narrowed, shell.Literal(each))
			}
		}
		if !isWholeFolder && (file.Glob || !j.mayHoldSecrets(shell.Resolve(c.Dir, file.Text))) && len(j.expand(file, c.Dir)) == 1 {
			narrowed = append(narrowed, file) // it may be a link to a secret file, or a copy of one
		}
	}
	return narrowed
}

// someOf marks a list of all of a folder's files as a list of only some, once a filter has picked from it.
func someOf(items []shell.Value) []shell.Value {
	items = slices.Clone(items)
	for i, item := range items {
		items[i].Covers = shell.Some
		if folder, whole := strings.CutSuffix(item.Text, "/*"); whole && item.Glob {
			items[i] = shell.Value{Text: folder + "/" + shell.Hole, AnyDepth: true}
		}
	}
	return items
}

func valuedFlags(c *shell.Command) string {
	switch {
	case c.Is("sed", "gsed"):
		return sedValued
	case c.Is("awk", "gawk", "mawk"):
		return awkValued
	case c.Is("cut"):
		return "-d -f -c -b --delimiter --fields"
	case c.Is("head", "tail"):
		return "-n -c"
	}
	return ""
}

// showsOnlyNames recognises the usual ways to list an env file's names without its values.
func showsOnlyNames(c *shell.Command, o shell.Options) bool {
	programs, _ := programAndFiles(o, "-e", "--expression", "--regexp")
	program := strings.Join(shell.Texts(programs), ";")
	only := func(flag, long, value string) bool {
		return slices.Equal(shell.Texts(o.Values(flag, long)), []string{value})
	}
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(program) }
	switch {
	case c.Is("cut"):
		return only("-d", "--delimiter", "=") && only("-f", "--fields", "1") && !o.Has("--complement")
	case c.Is("cmp"):
		return len(o.Flags) == 0 || o.Has("-s")
	case c.Is("diff"):
		return o.Has("-q", "--brief")
	case c.Is("awk", "gawk", "mawk"):
		return only("-F", "--field-separator", "=") && matches(`print\s*\$1\b`) && !matches(`print[^}]*\$([02-9]|NF)|}\s*[^\s}]`)
	case c.Is("sed", "gsed"):
		return matches(`(^|;)\s*s.=\.(\*|\+|\\\+)\$?[/|#][^&\\]*$`) ||
			matches(`^s.\^?\\?\((\[\^=\]|\[[A-Za-z0-9_-]+\])(\*|\\?\+)=?\\?\)=?\.\*\$?[/|#]\\1[^&\\]*$`)
	case policy.Word(searchers, c.Name):
		return o.Has("-o", "--only-matching") && matches(`^\^(\[\^#?=#?\]|\[[A-Za-z0-9_-]+\]|\\w|\w|\*|\\?\+|[()|])+=?$`)
	}
	return false
}

// searchedSecret returns an env file in which a recursive search would find, and so print, a line.
func (j *judgement) searchedSecret(c *shell.Command, o shell.Options, folders []shell.Value) string {
	unrestricted := len(o.Values("-u", "--unrestricted"))
	switch {
	case c.Is("rg") && (unrestricted > 1 || (o.Has("--hidden", "-.") && (unrestricted > 0 || o.Has("--no-ignore")))):
	case c.Is("rg") && slices.ContainsFunc(o.Values("-g", "--glob"), func(v shell.Value) bool { return !strings.HasPrefix(v.Text, "!") }): // a glob overrides .gitignore
	case c.Is("git") && (o.Has("--no-exclude-standard") || (o.Has("--no-index") && !o.Has("--exclude-standard"))):
	case c.Is("git", "rg", "ag", "ack") || !o.Has("-r", "-R", "--recursive"):
		return ""
	}
	if len(folders) == 0 {
		folders = []shell.Value{shell.Literal(".")}
	}
	for _, folder := range folders[:min(len(folders), maxMatches)] {
		for _, place := range []string{"/.env*", "/*/.env*", "/apps/*/.env*"} {
			for _, name := range j.expand(shell.Value{Text: folder.Text + place, Glob: true}, c.Dir)[1:] {
				if j.isSecret(name) && isSearched(path.Base(name), o) &&
					j.secretSetting(foundLines(c, o, readSmall(name)), false) != "" && j.holdsSecrets(name) {
					return j.short(j.locate(name, c.Dir))
				}
			}
		}
	}
	return ""
}

func isSearched(name string, o shell.Options) bool {
	var patterns []string
	includes := false
	for _, f := range o.Flags {
		switch pattern := strings.Replace(f.Value.Text, "**/", "", 1); f.Name {
		case "--exclude":
			patterns = append(patterns, "!"+pattern)
		case "--include", "-g", "--glob":
			patterns = append(patterns, pattern)
			includes = includes || !strings.HasPrefix(pattern, "!")
		case "-t", "--type":
			return false
		}
	}
	if !includes {
		patterns = append(patterns, "*")
	}
	return policy.Paths(patterns, name)
}

// foundLines returns the lines of content that a search would print. One that shows context may print any line.
func foundLines(c *shell.Command, o shell.Options, content string) string {
	patterns, _ := programAndFiles(o, "-e", "--regexp")
	expression := strings.Join(shell.Texts(patterns), "|")
	if o.Has("-F", "--fixed-strings") || c.Is("fgrep") {
		expression = regexp.QuoteMeta(expression)
	} else if !o.Has("-E", "-P") && c.Is("grep", "ggrep", "git") {
		expression = strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", `\+`, "+", "|", `\|`, "(", `\(`, ")", `\)`, "+", `\+`, "?",
			`\?`).Replace(expression)
	}
	if o.Has("-i", "--ignore-case") {
		expression = "(?i)" + expression
	}
	search, err := regexp.Compile(expression)
	var found strings.Builder
	for line := range strings.Lines(content) {
		if err == nil && search.MatchString(strings.TrimRight(line, "\r\n")) != o.Has("-v", "--invert-match") {
			found.WriteString(line)
		}
	}
	if found.Len() > 0 && o.Has("-A", "-B", "-C", "-z", "--context", "--after-context", "--before-context") {
		return content
	}
	return found.String()
}

// sends stops a secret file from being sent elsewhere. A key in a request's header is routine.
func (j *judgement) sends(c *shell.Command) {
	var files []shell.Value
	for i, arg := range c.Args {
		before := c.Args[max(0, i-1)].Text
		switch _, file, attached := strings.Cut(arg.Text, "@"); {
		case c.Is("scp") && i < len(c.Args)-1 && before != "-i", c.Is("gh") && c.Args[0].Text == "gist",
			policy.Word("-T|--upload-file|--post-file", before):
			files = append(files, arg)
		case attached && !c.Is("scp"):
			files = append(files, arg.With(file))
		}
	}
	secret := j.secretAmong(files, c.Dir)
	if c.Stdin != nil && !c.Is("gh") && (c.Stdin.Secret == allVariables || !strings.HasPrefix(c.Stdin.Secret, "$")) {
		secret = cmp.Or(secret, c.Stdin.Secret)
	}
	if secret != "" {
		j.stop(Verdict{Ask, "secret-sent", "`" + c.Name + "` would send " + secret + ", which holds secrets, elsewhere",
			"tell the user which keys to set there, and let them do it."}, j.absolute(secret))
	}
}
