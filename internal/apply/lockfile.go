package apply

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"loadout/internal/catalog/lockfiles"
	"loadout/internal/host"
	"loadout/internal/plan"
	"loadout/internal/repofs"
	"loadout/internal/text"
)

// Lockfile is the lockfile of an app that Loadout created, through which an install gets the versions that we tested.
type Lockfile struct {
	root     string
	manager  host.Manager
	format   lockfiles.Format
	file     repofs.File // as it was before the plan
	manifest plan.Change // of package.json
	had, all []string    // the packages that the app depends on before the plan, and after it
}

// OpenLockfile returns nil if the plan leaves the packages alone, or if the lockfile is a workspace's or another manager's.
func OpenLockfile(repo *host.Repo, manager host.Manager, p *plan.Plan) *Lockfile {
	format, known := lockfiles.For(string(manager))
	at := slices.IndexFunc(p.Changes, func(c plan.Change) bool { return c.Path == host.PackageFile })
	if !known || at < 0 || repo.InWorkspace() {
		return nil
	}
	name := manager.Lockfiles()[0]
	file, err := repo.Files.Read(name)
	if err != nil || file.Path != name || slices.ContainsFunc(host.AllLockfiles(), func(other string) bool { return other != name && repo.Files.Has(other) }) {
		return nil
	}
	return &Lockfile{repo.Root, manager, format, file, p.Changes[at], host.DependenciesOf(p.Changes[at].Old), host.DependenciesOf(p.Changes[at].New)}
}

// isUsers reports whether a lockfile is anything but the starter for this package.json.
func (l *Lockfile) isUsers(file repofs.File, manifest []byte) bool {
	return file.Exists && (!l.format.IsStarter(file.Data) || !bytes.Equal(text.Clean(file.Data), l.format.ForProject(manifest)))
}

// AddTo returns the plan with a starter lockfile, unless the user has a lockfile or has chosen to have none.
// So whoever runs the first install, and however often it fails first, it gets the tested versions.
func (l *Lockfile) AddTo(p *plan.Plan) *plan.Plan {
	if l.isUsers(l.file, l.manifest.Old) || (!l.file.Exists && (len(l.had) > 0 || len(l.all) == 0)) {
		return p
	}
	change := replacing(l.file, text.StyleOf(l.file.Data).Apply(l.format.ForProject(l.manifest.New)))
	change.Delete = len(l.all) == 0
	with := *p
	with.Changes = append([]plan.Change{change}, p.Changes...)
	return &with
}

func replacing(file repofs.File, data []byte) plan.Change {
	return plan.Change{Path: file.Path, Old: file.Data, New: data, Existed: file.Exists, Mode: cmp.Or(file.Mode, 0o644)}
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
	if l.isUsers(before, l.manifest.New) {
		added := slices.DeleteFunc(slices.Clone(l.all), func(name string) bool { return slices.Contains(l.had, name) })
		offered = l.format.Extend(before.Data, added, registry)
	} else {
		offered = l.format.Starter(l.all, registry) // without the project's entry, so the manager writes the file in its own style
	}
	if bytes.Equal(offered, before.Data) {
		return install()
	}
	if err := l.write(replacing(before, offered)); err != nil {
		return err
	}
	err = install()
	path := filepath.Join(l.root, before.Path)
	switch now, _ := os.ReadFile(path); {
	case !bytes.Equal(now, offered):
		return err
	case before.Exists:
		return errors.Join(err, l.write(replacing(before, before.Data)))
	}
	return errors.Join(err, os.Remove(path))
}

// write replaces the file in one rename.
func (l *Lockfile) write(c plan.Change) error {
	root, err := os.OpenRoot(l.root)
	if err != nil {
		return err
	}
	defer root.Close()
	c.HasUserBytes = c.Existed
	s, temporary := Session{root: root}, c.Path+stagingName
	_ = root.Remove(temporary) // a killed run may have left it
	if err := s.writeFile(temporary, c); err != nil {
		_ = root.Remove(temporary)
		return err
	}
	return s.rename(temporary, c.Path)
}

// npmRegistry asks npm which registries the project uses. Without an answer, the install is only slower.
func npmRegistry(ctx context.Context, dir string) lockfiles.Registry {
	// With --json, npm leaves out an address that has a login or an id, and its scope would seem to have no registry.
	cmd := exec.CommandContext(ctx, string(host.NPM), "config", "list", "--long", "--json=false")
	cmd.Dir = dir
	out, _ := cmd.Output()
	return registryFrom(string(out))
}

// registryFrom reads the lines of `npm config list`, in which a setting that another overrides is a comment.
func registryFrom(list string) lockfiles.Registry {
	list, _, _ = strings.Cut(list, `; "publishConfig"`)
	settings := map[string]string{}
	for line := range strings.Lines(list) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		settings[key], _ = strconv.Unquote(value) // a protected one has no quotes
	}
	return func(name string) string {
		scope, _, _ := strings.Cut(name, "/")
		address, isScoped := settings[scope+":registry"]
		if !isScoped {
			address = settings["registry"]
		}
		// A login or a token in the address must not reach a file that is committed.
		if parsed, err := url.Parse(address); err != nil || parsed.User != nil || parsed.RawQuery != "" || strings.Contains(address, "***") {
			return ""
		}
		return address
	}
}
