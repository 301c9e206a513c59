package derive

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/repofs"
	"loadout/internal/yamlfile"
)

type skill struct {
	source, folder, name, description string
	// file is its SKILL.md, with the frontmatter that the other clients insist on.
	file     string
	original claude.Document
	isManual bool
	agent    string   // that it runs in
	others   []string // its other files, from its folder
}

func (s skill) path(dir, file string) string { return dir + "/" + s.folder + "/" + file }

func (s skill) isCommand() bool { return repofs.Under(s.source, claude.CommandDir) }

func (l *layer) readSkills() {
	files, inFolder := l.below(claude.SkillDir), map[string][]string{}
	folderOf := func(name string) string {
		folder, _, _ := strings.Cut(strings.TrimPrefix(name, claude.SkillDir+"/"), "/")
		return folder
	}
	for _, name := range files {
		inFolder[folderOf(name)] = append(inFolder[folderOf(name)], name)
	}
	isTaken := map[string]bool{}
	for _, name := range files {
		kind, folder := claude.Classify(name)
		if kind != claude.Skill || len(l.read(name)) == 0 || !l.takes(name) {
			continue
		}
		s := l.readSkill(name, folder)
		for _, other := range inFolder[folderOf(name)] {
			file, isInside := strings.CutPrefix(other, s.path(claude.SkillDir, ""))
			// Through a link, a file that was derived for this skill can be in the skill's own folder.
			if copied := s.path(client.SkillDir, file); isInside && other != name && (l.isShared(other) || (!l.Ignored[other] && l.takes(other))) &&
				(file != client.SkillPolicyFile || l.Earlier.Files[copied] == "" || l.target(other) != l.target(copied)) {
				s.others = append(s.others, file)
			}
		}
		l.skills, isTaken[client.Slug(s.folder)], isTaken[s.name] = append(l.skills, s), true, true
	}
	// A command is the older form of a skill. It becomes one that only the user starts.
	for _, name := range l.markdownBelow(claude.CommandDir) {
		folder := client.Slug(strings.TrimSuffix(strings.TrimPrefix(name, claude.CommandDir), ".md"))
		if isTaken[folder] {
			l.leaveOut(name, "another skill or command has the name "+folder)
		} else if len(l.read(name)) > 0 && l.takes(name) {
			l.skills, isTaken[folder] = append(l.skills, l.readSkill(name, folder)), true
		}
	}
}

func (l *layer) readSkill(source, folder string) skill {
	data := l.read(source)
	d := claude.ReadDocument(data)
	l.noteDropped(source, d.Fields, "hooks")
	name, description := d.Fields.Get("name").Scalar(), d.Fields.Get("description").Scalar()
	firstLine, _, _ := strings.Cut(strings.TrimLeft(d.Body, "# \t\n"), "\n")
	s := skill{source: source, folder: folder, name: cmp.Or(name, folder), description: cmp.Or(description, firstLine, folder), file: string(data), original: d,
		isManual: claude.IsTrue(d.Fields.Get("disable-model-invocation"))}
	if s.isCommand() {
		s.name, s.isManual = folder, true
	}
	if d.Fields.Get("context").Scalar() == "fork" {
		s.agent = d.Fields.Get("agent").Scalar()
	}
	// OpenCode takes either this copy or the original, so the two differ only where they have to.
	if s.isCommand() || slices.ContainsFunc(client.Names(), s.isSkippedBy) {
		letters := []rune(s.description)
		fields := []string{"name", strconv.Quote(s.name), "description", strconv.Quote(string(letters[:min(len(letters), client.MaxSkillDescription)])),
			"disable-model-invocation", strconv.FormatBool(s.isManual)}
		if claude.IsFalse(d.Fields.Get("user-invocable")) {
			fields = append(fields, "user-invocable", "false")
		}
		s.file = frontmatter(source, strings.TrimSpace(d.Body), fields...)
	}
	return s
}

func (s skill) isSkippedBy(to string) bool { return client.SkillFault(to, s.original) != "" }

// skillsWhere returns the skills that pass a test.
func (l *layer) skillsWhere(test func(s skill) bool) []skill {
	return slices.DeleteFunc(slices.Clone(l.skills), func(s skill) bool { return !test(s) })
}

// copySkills copies the skills to where Codex and Gemini look. A link would not survive a checkout on Windows.
// It returns those that the client will find there.
func (j *job) copySkills(skills []skill) (found []skill) {
	for _, s := range skills {
		target := s.path(client.SkillDir, claude.SkillFile)
		if why := client.SkillNameFault(j.to.Name, s.name); why != "" {
			j.note("%s is left out: %s.", s.source, why)
			continue
		}
		if j.target(s.source) == j.target(target) {
			found = append(found, s)
			continue
		}
		if client.IsSource(j.Files, target) {
			j.note("%s is left out: a link makes %s a part of the layer itself.", s.source, client.SkillDir)
			continue
		}
		if !j.write(target, s.file) {
			continue
		}
		found = append(found, s)
		for _, file := range s.others {
			f, err := j.Files.Read(s.path(claude.SkillDir, file))
			if err != nil {
				j.note("%s is left out, because it cannot be read.", s.path(claude.SkillDir, file))
			} else if (!s.isManual || file != client.SkillPolicyFile) && j.write(s.path(client.SkillDir, file), string(f.Data)) {
				j.out.Files[len(j.out.Files)-1].IsExecutable = f.Mode&0o100 != 0
			}
		}
	}
	return found
}

// keepManual stops Codex from picking a skill by itself. The skill's own settings for Codex are kept.
func (j *job) keepManual(s skill) {
	var own string
	if slices.Contains(s.others, client.SkillPolicyFile) {
		own = strings.TrimRight(string(j.read(s.path(claude.SkillDir, client.SkillPolicyFile))), "\n") + "\n"
	}
	const manual = "policy:\n  allow_implicit_invocation: false\n"
	isManual := func(source string) bool {
		fields, _ := yamlfile.Tree(source) // nil if it does not parse
		return claude.IsFalse(fields.Get("policy").Get("allow_implicit_invocation"))
	}
	switch fields, _ := yamlfile.Tree(own); {
	case isManual(own):
	case fields.Get("policy") == nil && isManual(own+manual):
		own += manual
	default:
		own = manual
	}
	j.write(path.Join(client.SkillDir, s.folder, client.SkillPolicyFile), own)
}
