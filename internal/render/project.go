package render

import (
	"maps"
	"strings"
)

// Project is what templates know of the repo. docs/batteries.md explains each field.
type Project struct {
	Name, Title      string
	PM, Run, Exec    string
	Commands         map[string]string
	App, Src, Routes string
}

// OwnSrc is the folder behind "@/" in a battery's app/ and in an app of ours.
const OwnSrc = "src/"

// CommandNames lists the keys of Project.Commands.
func CommandNames() []string {
	return []string{"install", "setup", "dev", "build", "start", "typecheck", "lint", "test"}
}

// WithCommands returns p with the commands that a stack declares.
func (r *Renderer) WithCommands(p Project, declared map[string]string) (Project, error) {
	s, commands := r.scope(), maps.Clone(p.Commands)
	for name, source := range declared {
		var err error
		if commands[name], err = s.expand("app.commands."+name, source, struct{ Project Project }{p}); err != nil {
			return p, err
		}
	}
	p.Commands = commands
	return p, nil
}

// place maps a path in a battery's app/ to its place in the repo.
func (p Project) place(name string) string {
	if rest, inSrc := strings.CutPrefix(name, OwnSrc); inSrc {
		return p.Src + rest
	}
	return p.App + name
}
