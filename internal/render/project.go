package render

import (
	"maps"
	"strings"
)

// Project is what templates know of the repo. The doc tags are the source of docs/reference.md.
type Project struct {
	Name     string            `doc:"The package name: lower-case letters, digits and hyphens, safe anywhere."`
	Title    string            `doc:"The name as it was typed. It can hold anything, so write it through toJson or markdown."`
	PM       string            `doc:"npm, bun or pnpm, or empty if the stack has its own install. In a repo that Loadout did not create also yarn, or empty without a package.json."`
	Run      string            `doc:"What goes before a script's name, from the repo's root: 'npm run', 'pnpm -C apps/web run'."`
	Exec     string            `doc:"What goes before a package's command: 'npx', 'bunx', 'pnpm exec'."`
	Commands map[string]string `doc:".install, .setup, .dev, .build, .start, .typecheck, .lint and .test: each a whole command, or empty if the repo has none."`
	App      string            `doc:"The app's folder as a prefix: empty, or 'apps/web/'."`
	Src      string            `doc:"The folder behind @/ as a prefix: 'src/', empty, or 'apps/web/src/'. Files in app/src/ go there."`
	Routes   string            `doc:"The routes folder: 'src/app', 'app', 'apps/web/app'. Empty if the repo has no known app."`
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
