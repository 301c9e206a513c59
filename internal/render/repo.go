package render

import (
	"slices"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/host"
	"loadout/internal/host/survey"
)

// Repo is what `loadout init` finds in a repo. The doc tags are the source of docs/reference.md.
type Repo struct {
	Known           bool             `json:"-" doc:"Whether 'loadout init' has run here. If not, the rest of .Repo and all of .Found are empty."`
	Languages       []string         `json:"languages" doc:"In lower case, the most used first. javascript covers TypeScript."`
	PackageManagers []string         `json:"packageManagers" doc:"Those of every language."`
	Technologies    []string         `json:"technologies" doc:"The batteries whose signs were found, and what their detect.technologies found."`
	Scripts         []string         `json:"-" doc:"The name of each script, target and recipe of the repo's own."`
	Commands        []survey.Command `json:"commands" doc:"The repo's commands. Each has a .Role, a .Line to type at the root, and .Writes, .HasTrap, .ReadOnly, .Watches and .Instead."`
	Unsaid          []survey.Command `json:"-" doc:"Those of .Commands that the team's own CLAUDE.md and AGENTS.md do not have, and those with a trap."`
}

// surveyed is the survey's part of what templates see.
type surveyed struct {
	repo  Repo
	found map[string]survey.Found // by battery
}

// DescribeRepo returns what a survey found, with the user's corrections to its commands.
func DescribeRepo(repo *host.Repo, s *survey.Survey, corrections map[string]string) Repo {
	commands := s.Commands(corrections)
	return Repo{Known: true, Scripts: s.Scripts(), Commands: commands, Unsaid: survey.Unmentioned(commands, repo.OwnInstructions()),
		Languages: append([]string{}, s.Languages...), PackageManagers: append([]string{}, s.PackageManagers...),
		Technologies: append([]string{}, s.Technologies...)}
}

func readSurvey(repo *host.Repo, res *resolve.Resolved) (out surveyed, err error) {
	var s *survey.Survey
	if init := res.Project.Init; init != nil && len(res.ToRender) > 0 {
		if s, err = repo.Survey(); err != nil {
			return out, err
		}
		out.repo = DescribeRepo(repo, s, init.Commands)
	}
	out.found = map[string]survey.Found{}
	for _, b := range res.ToRender {
		out.found[b.Name] = s.Find(b.Battery)
	}
	return out, nil
}

// withRepoCommands returns p with the survey's commands in place of the guesses from package.json.
func (p Project) withRepoCommands(commands []survey.Command) Project {
	for _, role := range catalog.Roles() {
		if _, known := p.Commands[role]; !known || (role == catalog.Install && p.PM != "") { // app code is installed with that one
			continue
		}
		p.Commands[role] = ""
		if i := slices.IndexFunc(commands, func(c survey.Command) bool { return c.Role == role }); i >= 0 {
			p.Commands[role] = commands[i].Line()
		}
	}
	for _, role := range []string{catalog.Typecheck, catalog.Lint, catalog.Test} {
		for _, c := range commands {
			if c.Role == role && c.ReadOnly && !slices.Contains(p.Checks, c.Line()) {
				p.Checks = append(p.Checks, c.Line())
			} else if c.Role == role {
				p.Checks = append(p.Checks, c.Instead...)
			}
		}
	}
	return p
}
