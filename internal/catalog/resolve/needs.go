package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/host"
	"loadout/internal/suggest"
)

// ErrAmbiguous means that the catalog has several providers of a capability, and the selection none.
var ErrAmbiguous = errors.New("there are several")

// ErrRivals means that a selection has two batteries of which a project can have one.
var ErrRivals = errors.New("choose between them")

// needs brings in the batteries that a selection's members need.
type needs struct {
	catalog *catalog.Catalog
	// repo is nil where a selection is resolved for no repo.
	repo *host.Repo
	// foreign is the repo, if Loadout did not create it.
	foreign *host.Repo
	appCode appCodeRule
	dropped []Member // these must not come back in
}

// appCodeRule says which batteries get their app code.
type appCodeRule int

const (
	whereItFits appCodeRule = iota
	never
	always
	// whereNeeded is whereItFits, except for a battery that only layer-only members need.
	whereNeeded
)

func (r Resolver) needs() needs {
	if r.Repo.Created() {
		return needs{catalog: r.Catalog, repo: r.Repo}
	}
	return needs{catalog: r.Catalog, repo: r.Repo, foreign: r.Repo}
}

// member makes a member of b, with its app code if it can have that beside the others.
func (n needs) member(others []Member, b *catalog.Battery, chosen bool, cause string) Member {
	if n.appCode == always || n.appCode == never || !b.HasApp() {
		return NewMember(b, n.appCode != never, chosen, cause)
	}
	why := n.whyNoAppCode(others, b)
	unwanted := n.appCode == whereNeeded && !chosen && onlyLayersNeed(others, b.Name)
	m := NewMember(b, why == "" && !unwanted, chosen, cause)
	m.WhyLayerOnly = why
	return m
}

// onlyLayersNeed reports whether a battery is needed, and only by members whose app code is left out.
func onlyLayersNeed(members []Member, name string) bool {
	needing := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !slices.Contains(m.Needs, name) })
	return len(needing) > 0 && !slices.ContainsFunc(needing, func(m Member) bool { return !m.LayerOnly })
}

// complete adds what the members need, and refuses rivals.
func (n needs) complete(members []Member) ([]Member, error) {
	members = slices.Clone(members)
	for {
		if err := n.checkDropped(members); err != nil {
			return nil, err
		}
		by, need, found := n.firstUnmet(members)
		if !found {
			return members, checkRivals(members)
		}
		b, err := provider(n.catalog, by, need)
		if err != nil {
			return nil, err
		}
		members = append(members, n.member(members, b, false, "needed by "+by.Name))
	}
}

// isMet reports whether by's need is met. When one built-in battery names another, such as
// the guard, an outside battery cannot stand in for it by listing that name under provides.
func (n needs) isMet(members []Member, by Member, need string) bool {
	i := Find(members, need)
	standsIn := i >= 0 && members[i].Name != need && by.Builtin && n.catalog.Has(need)
	return n.isOwnStack(need) || (i >= 0 && !standsIn)
}

// isOwnStack reports whether a need is met by the app that the repo already had.
func (n needs) isOwnStack(need string) bool {
	return n.foreign != nil && n.foreign.App != nil && (need == catalog.Stack || need == n.foreign.App.Stack.Name)
}

// firstUnmet puts needs by name before capabilities, since a battery that comes by name may provide one.
func (n needs) firstUnmet(members []Member) (by Member, need string, found bool) {
	for _, m := range members {
		for _, wanted := range m.Needs {
			switch {
			case m.Battery == nil || n.isMet(members, m, wanted):
			case n.catalog.Has(wanted) || m.Battery.Links[wanted] != "":
				return m, wanted, true
			case !found:
				by, need, found = m, wanted, true
			}
		}
	}
	return by, need, found
}

func provider(cat *catalog.Catalog, by Member, need string) (*catalog.Battery, error) {
	if link := by.Battery.Links[need]; link != "" {
		return cat.Battery(link)
	}
	if cat.Has(need) {
		return cat.Battery(need)
	}
	providers, err := cat.Providers(need)
	if i := slices.IndexFunc(providers, func(b *catalog.Battery) bool { return b.Default }); i >= 0 {
		return providers[i], nil
	}
	switch {
	case err != nil:
		return nil, err
	case len(providers) == 0:
		return nil, fmt.Errorf("%s needs %q, which no battery in the catalog is or provides%s\nName the folder of one that does, beside it",
			by, need, suggest.Hint(need, cat.Names()))
	case len(providers) > 1:
		var names []string
		for _, b := range providers {
			names = append(names, b.Name)
		}
		return nil, fmt.Errorf("%s needs a provider of %q, and %w\nName one beside it: %s", by, need, ErrAmbiguous,
			strings.Join(names, ", "))
	}
	return providers[0], nil
}

func (n needs) checkDropped(members []Member) error {
	for _, dropped := range n.dropped {
		var names, causes []string
		namesByCause := map[string][]string{}
		for _, m := range members {
			if slices.ContainsFunc(m.Needs, func(need string) bool { return dropped.Satisfies(need) && !n.isMet(members, m, need) }) {
				names = append(names, m.Name)
				if namesByCause[m.Cause] = append(namesByCause[m.Cause], m.Name); !slices.Contains(causes, m.Cause) {
					causes = append(causes, m.Cause)
				}
			}
		}
		if len(names) == 0 {
			continue
		}
		for i, cause := range causes {
			causes[i] = strings.Join(namesByCause[cause], ", ") + " (" + cause + ")"
		}
		keep := "Keep " + dropped.Name
		if i := slices.IndexFunc(members, func(m Member) bool { return m.Rivalry(dropped) != "" }); i >= 0 {
			keep += " and leave out " + members[i].Name
		}
		return fmt.Errorf("cannot drop %s: it is needed by %s\n%s, or drop %s as well",
			dropped.Name, strings.Join(causes, "; "), keep, strings.Join(names, ", "))
	}
	return nil
}

func checkRivals(members []Member) error {
	for i, m := range members {
		for _, earlier := range members[:i] {
			if why := earlier.Rivalry(m); why != "" {
				return fmt.Errorf("%s and %s %s\nA project has one: %w", earlier, m, why, ErrRivals)
			}
		}
	}
	return nil
}
