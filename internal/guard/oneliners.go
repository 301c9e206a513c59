package guard

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/guard/shell"
)

const interpreters = "python|python2*|python3*|node|nodejs|bun|deno|tsx|ts-node|ruby|perl|php"

// oneLiner judges code that an interpreter gets on its command line or its
// input, and returns the secret that it would print. It reads the code's strings
// and the names that it calls: enough for a slip, not for a disguise.
func (j *judgement) oneLiner(c *shell.Command) (secret string) {
	if !policy.Word(interpreters, c.Name) {
		return ""
	}
	code, files := inlineCode(c)
	if o := shell.ParseLeading(c.Args, "-e -E -I -M"); c.Is("perl", "ruby") && o.Has("-p") && !o.Has("-i") {
		return j.secretAmong(files, c.Dir) // -p prints each line
	}
	if code == "" {
		return ""
	}
	literals, paths, calls := splitCode(code)
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(calls) }
	if has(`\b(system|exec|execSync|spawnSync|popen|subprocess|shell_exec)\b`) {
		for _, line := range append(literals, shell.Join(" ", literals...)) {
			secret = cmp.Or(secret, shell.Follow(line.Text, c.Dir, j).Secret)
		}
		j.command = c
	}
	if has(`\b(rmtree|remove_tree|rm_rf?|rimraf)\b|\b(rm|rmSync|rmdirSync|remove|removeSync)\b.*\brecursive\b`) {
		j.deletedInCode(c, literals, has)
	}
	if has(`\.(query|execute|exec|unsafe)\(|\bsql\b`) {
		for _, literal := range literals {
			j.sql(literal)
		}
	}
	if has(`\b(write|writeFile|writeFileSync|appendFileSync|write_text)\(`) && j.liveKey(code) != "" {
		for _, name := range paths {
			if path.Ext(name.Text) != "" && !strings.ContainsAny(name.Text, " \n") {
				j.leaks(j.locate(name.Text, c.Dir), shell.Literal(code))
			}
		}
	}
	return cmp.Or(secret, j.printedInCode(c, code, append(paths, files...), has))
}

// printedInCode returns the secret file or variable that code reads and prints.
func (j *judgement) printedInCode(c *shell.Command, code string, files []shell.Value, has func(string) bool) (secret string) {
	if !has(`\b(print|println|printf|pprint|puts|p|echo|say|log|console|stdout|stderr|readfile|var_dump|print_r)\b`) &&
		!shell.Parse(c.Args, "").Has("-p", "--print") {
		return ""
	}
	if has(`\b(keys|length|len|Boolean|bool)\b|!!`) && !has(`\b(open|readFileSync|read_text)\b`) {
		return ""
	}
	if has(`\bdotenv_values\(\)|\bconfig\(\)\.parsed\b`) && len(files) <= strings.Count(code, "require(") {
		return ".env" // the default, where the only strings are the names of modules
	}
	if has(`\b(open|read\w*|file|file_get_contents|dotenv_values|parse|slurp)\b|\.parsed\b`) || c.Is("perl", "ruby") {
		secret = j.secretAmong(files, c.Dir)
	}
	return cmp.Or(secret, j.printedVariable(c, code))
}

func inlineCode(c *shell.Command) (code string, files []shell.Value) {
	valued := "-e -p --eval --print -r --require --import --env-file"
	switch {
	case strings.HasPrefix(c.Name, "python"):
		valued = "-c -m -W -X"
	case c.Is("perl", "ruby"):
		valued = "-e -E -I -M -r"
	case c.Is("php"):
		valued = "-r"
	}
	o := shell.ParseLeading(c.Args, valued)
	pieces := o.Values("-e", "-E", "-c", "--eval", "--print", "-p")
	switch {
	case c.Is("php"):
		pieces = o.Values("-r")
	case c.Is("deno") && o.Operand(0) == "eval":
		pieces = o.After(1)
	case len(pieces) == 0 && c.Stdin != nil && !o.Has("-m") && (len(o.Operands) == 0 || o.Operand(0) == "-"):
		pieces = []shell.Value{*c.Stdin}
	case len(pieces) == 1 && pieces[0].Text == "e": // node -pe
		pieces = o.Operands
	}
	return strings.TrimSpace(shell.Join("\n", pieces...).Text), o.Operands
}

// textCalls are the functions whose string arguments are never files that they read.
const textCalls = "replace|replaceAll|sub|write|write_text|append|push|includes|startswith|startsWith|endswith|endsWith|index|indexOf|" +
	"count|split|print|log|exists|existsSync|isfile"

// splitCode returns the string literals in code, those of them that may name a file, and the code without them.
func splitCode(code string) (literals, paths []shell.Value, rest string) {
	var outside strings.Builder
	inText := []bool{false} // for each parenthesis that is open
	for i := 0; i < len(code); i++ {
		quote := code[i]
		if quote != '"' && quote != '\'' && quote != '`' {
			if quote == '(' {
				name := code[len(strings.TrimRightFunc(code[:i], isKeyLetter)):i]
				inText = append(inText, policy.Word(textCalls, name))
			} else if quote == ')' && len(inText) > 1 {
				inText = inText[:len(inText)-1]
			}
			outside.WriteByte(quote)
			continue
		}
		start := i + 1
		for i++; i < len(code) && code[i] != quote; i++ {
			if code[i] == '\\' {
				i++
			}
		}
		if len(literals) == maxMatches {
			continue
		}
		literal := shell.Literal(code[start:min(i, len(code))])
		literals = append(literals, literal)
		if !inText[len(inText)-1] {
			paths = append(paths, literal)
		}
	}
	return literals, paths, outside.String()
}

func (j *judgement) deletedInCode(c *shell.Command, literals []shell.Value, has func(string) bool) {
	dir := c.Dir
	inHome := has(`\b(homedir|home|HOME)\b`)
	if inHome {
		dir = j.home
	}
	named := false
	for _, literal := range literals {
		if policy.Word("fs|node:*|fs/promises|os|path|fileutils|HOME|rimraf", literal.Text) {
			inHome = inHome || literal.Text == "HOME"
			continue
		}
		named = true
		if strings.HasPrefix(literal.Text, "~") {
			literal.Text = j.home + literal.Text[1:]
		}
		j.delete(literal, dir, true, c.Remote)
	}
	if !named && inHome {
		j.delete(shell.Literal(j.home), dir, true, c.Remote)
	} else if !named && has(`\b(cwd|getcwd|pwd)\b`) {
		j.delete(shell.Literal("."), dir, true, c.Remote)
	}
}

// printedVariable finds a secret variable, or all of a loaded env file, handed straight to a printing call.
func (j *judgement) printedVariable(c *shell.Command, code string) string {
	printed := regexp.MustCompile(`(?:^|\b(?:print|log|puts|table|dir|stringify|dict)\b[ (]*)(?:process\.env|os\.environ(?:\.get)?|os\.getenv|Bun\.env)[.\[('"]*(\w*)['"\])]*\s*(?:[);]|$)`)
	for _, match := range printed.FindAllStringSubmatch(code, maxMatches) {
		if match[1] != "" {
			return j.Variable(match[1]).Secret
		}
		if c.Is("bun") || strings.Contains(code, "dotenv") || strings.Contains(shell.Join(" ", c.Args...).Text, "--env-file") {
			return cmp.Or(j.loadedSecrets, ".env")
		}
		if j.loadedSecrets != "" {
			return j.loadedSecrets
		}
	}
	return ""
}
