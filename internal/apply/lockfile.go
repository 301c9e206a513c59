package apply

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"loadout/internal/catalog/lockfiles"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/repofs"
)

// Lockfile is the lockfile of an app that Loadout created, through which an install gets the versions that we tested.
type Lockfile struct {
	root       string
	manager    host.Manager
	format     lockfiles.Format
	file       repofs.File // as it was before the plan
	all, added []string    // the packages that the app will depend on, and those of them that are new
}

// OpenLockfile returns nil if the plan leaves the packages alone, or if the lockfile is a workspace's or another manager's.
func OpenLockfile(repo *host.Repo, manager host.Manager, p *plan.Plan) *Lockfile {
	format, known := lockfiles.For(string(manager))
	at := slices.IndexFunc(p.Changes, func(c plan.Change) bool { return c.Path == host.PackageFile && !c.Delete })
	if !known || at < 0 || repo.InWorkspace() {
		return nil
	}
	name := manager.Lockfiles()[0]
	file, err := repo.Files.Read(name)
	if err != nil || file.Path != name || slices.ContainsFunc(host.AllLockfiles(), func(other string) bool { return other != name && repo.Files.Has(other) }) {
		return nil
	}
	had, all := host.DependenciesOf(p.Changes[at].Old), host.DependenciesOf(p.Changes[at].New)
	added := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(had, name) })
	return &Lockfile{repo.Root, manager, format, file, all, added}
}

func (l *Lockfile) isUsers() bool { return l.file.Exists && !l.format.IsStarter(l.file.Data) }

// AddTo returns the plan with a starter lockfile, unless the user has a lockfile. So whoever
// runs the first install, and however often it fails first, it gets the tested versions.
func (l *Lockfile) AddTo(p *plan.Plan) *plan.Plan {
	isNewApp := len(l.added) == len(l.all)
	if l.isUsers() || (!l.file.Exists && !isNewApp) {
		return p
	}
	change := plan.Change{Path: l.file.Path, Old: l.file.Data, New: l.format.Starter(l.all, nil), Existed: l.file.Exists, Mode: 0o644}
	with := *p
	with.Changes = append([]plan.Change{change}, p.Changes...)
	return &with
}

// during runs an install with the tested versions in the lockfile. If the manager does not then write the file, it is put back.
func (l *Lockfile) during(ctx context.Context, install func() error) error {
	before, err := repofs.Open(l.root).Read(l.file.Path)
	if err != nil {
		return err
	}
	var registry lockfiles.Registry
	if l.manager == host.NPM {
		registry = npmRegistry(ctx, l.root)
	}
	var offered []byte
	if l.file = before; l.isUsers() {
		offered = l.format.Extend(before.Data, l.added, registry)
	} else {
		offered = l.format.Starter(l.all, registry)
	}
	if slices.Equal(offered, before.Data) {
		return install()
	}
	if err := l.write(offered); err != nil {
		return err
	}
	err = install()
	path := filepath.Join(l.root, l.file.Path)
	switch now, _ := os.ReadFile(path); {
	case !slices.Equal(now, offered):
		return err
	case before.Exists:
		return errors.Join(err, l.write(before.Data))
	}
	return errors.Join(err, os.Remove(path))
}

// write replaces the file in one rename.
func (l *Lockfile) write(data []byte) error {
	root, err := os.OpenRoot(l.root)
	if err != nil {
		return err
	}
	defer root.Close()
	s, temporary := Session{root: root}, l.file.Path+stagingName
	_ = root.Remove(temporary) // a killed run may have left it
	if err := s.writeFile(temporary, plan.Change{Path: l.file.Path, New: data, Existed: l.file.Exists, Mode: l.file.Mode, HasUserBytes: l.isUsers()}); err != nil {
		_ = root.Remove(temporary)
		return err
	}
	return s.rename(temporary, l.file.Path)
}

// npmRegistry asks npm which registries the project uses. Without an answer, the install is only slower.
func npmRegistry(ctx context.Context, dir string) lockfiles.Registry {
	cmd := exec.CommandContext(ctx, string(host.NPM), "config", "list", "--json")
	cmd.Dir = dir
	out, _ := cmd.Output()
	var settings map[string]any
	_ = json.Unmarshal(out, &settings)
	return func(name string) string {
		scope, _, _ := strings.Cut(name, "/")
		setting, isScoped := settings[scope+":registry"]
		if !isScoped {
			setting = settings["registry"]
		}
		address, _ := setting.(string)
		// A login or a token in the address must not reach a file that is committed.
		if parsed, err := url.Parse(address); err != nil || parsed.User != nil || parsed.RawQuery != "" || strings.Contains(address, "***") {
			return ""
		}
		return address
	}
}
