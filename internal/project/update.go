package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/sync/errgroup"

	"loadout/internal/catalog"
	"loadout/internal/lock"
	"loadout/internal/resolve"
	"loadout/internal/source"
)

// Update is the choices of an update.
type Update struct {
	Choices
	Names []string // none means all
	From  string   // a new source, or "" for each battery's own
	// skipMissing passes over a battery whose source is gone, with a notice.
	skipMissing bool
}

// PlanUpdate works out the moving of batteries to the version at their source.
func (p *Project) PlanUpdate(ctx context.Context, u Update) (*Draft, error) {
	names, load, err := p.updateTargets(u)
	if err != nil {
		return nil, err
	}
	s, err := p.survey("")
	if err != nil {
		return nil, err
	}
	batteries, errs := make([]*catalog.Battery, len(p.State.Records)), make([]error, len(p.State.Records))
	var group errgroup.Group
	for i, old := range p.State.Records {
		if slices.Contains(names, old.Name) {
			group.Go(func() error { batteries[i], errs[i] = load(old); return nil })
		}
	}
	_ = group.Wait() // each error is in errs
	takesApp := func(b *catalog.Battery) bool { return s.obstacle(b) == "" }
	members, notices := p.installed(), []string{}
	for i, old := range p.State.Records {
		switch b := batteries[i]; {
		case errs[i] != nil && u.skipMissing:
			notices = append(notices, fmt.Sprintf("%s cannot be compared with its source, %s: %s", old.Name, old.Source, firstLine(errs[i])))
		case errs[i] != nil:
			return nil, fmt.Errorf("cannot update %s: %s\nSay where it is with `loadout update %[1]s --from FOLDER`, or name the other batteries", old.Name, firstLine(errs[i]))
		case b == nil:
		case u.From == "" && isOlder(b.Version, old.Version):
			notices = append(notices, fmt.Sprintf("%s stays at %s: its source (%s) has the older %s.", old.Name, old.Version, old.Source, b.Version))
		default:
			members[i] = resolve.Pick(b, old.App || (!old.LayerOnly && takesApp(b)), old.Chosen, "installed")
		}
	}
	resolver := resolve.Resolver{Catalog: p.env.Catalog, App: takesApp, Satisfied: s.satisfied()}
	if members, err = resolver.Close(members); err != nil {
		return nil, err
	}
	d, err := p.build(ctx, selection{Choices: u.Choices, site: s, members: resolve.Sweep(members), rewire: true})
	if err == nil {
		d.Notices = append(notices, d.Notices...)
	}
	return d, err
}

// updateTargets returns the batteries to update, and how to read each one's new version.
func (p *Project) updateTargets(u Update) ([]string, func(*lock.Record) (*catalog.Battery, error), error) {
	names, err := p.installedNames(u.Names)
	if err != nil {
		return nil, nil, err
	}
	offered, load := p.State.Names(), p.current
	if u.From != "" {
		offered, load = p.env.Catalog.Names(), func(r *lock.Record) (*catalog.Battery, error) { return p.env.Catalog.Battery(r.Name) }
	}
	if u.From != "" && u.From != source.Builtin {
		if offered, err = p.env.Catalog.Overlay(u.From); err != nil {
			return nil, nil, err
		}
	}
	isAbsent := func(name string) bool { return !slices.Contains(offered, name) }
	if len(names) == 0 {
		names = slices.DeleteFunc(p.State.Names(), isAbsent)
	}
	if i := slices.IndexFunc(names, isAbsent); i >= 0 || len(names) == 0 {
		wanted := "none of the installed batteries"
		if i >= 0 {
			wanted = "no battery " + names[i]
		}
		return nil, nil, fmt.Errorf("%s has %s\nIt has: %s", u.From, wanted, strings.Join(offered, ", "))
	}
	return names, load, nil
}

func isOlder(a, b string) bool {
	if a == b {
		return false
	}
	first, errA := semver.NewVersion(a)
	second, errB := semver.NewVersion(b)
	return errA == nil && errB == nil && first.LessThan(second)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
