// Package resolve turns what the user chose into the batteries that it takes,
// each with its reason.
package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/suggest"
)

// ErrAmbiguous means that the catalog has several providers of a capability, and the selection none.
var ErrAmbiguous = errors.New("there are several")

// ErrRivals means that a selection has two batteries of which a project can have one.
var ErrRivals = errors.New("choose between them")

// Member is a battery in a selection, installed already or about to be.
type Member struct {
	Name      string
	Builtin   bool
	Provides  []string
	Conflicts []string
	Needs     []string // what it cannot do without, as it is installed
	AppNeeds  []string // those of Needs whose app code it relies on
	Chosen    bool     // asked for, and not only needed by another
	Whole     bool     // nothing of it is left out
	Cause     string   // such as "from the preset minimal" or "needed by stripe"
	// Battery is what to render. It is nil for a member that stays as it is.
	Battery *catalog.Battery
}

// Offers reports whether the member is, or provides, what need names.
func (m Member) Offers(need string) bool { return m.Name == need || slices.Contains(m.Provides, need) }

// Rivalry says why a project cannot have both members, as in `both provide "design"`, or returns "".
func (m Member) Rivalry(other Member) string {
	// A repo can be in two languages: a stack without its app is only rules for one of them.
	if m.Name == other.Name || (m.Offers(Stack) && other.Offers(Stack) && (!m.Whole || !other.Whole)) {
		return ""
	}
	for _, capability := range m.Provides {
		if slices.Contains(other.Provides, capability) {
			return fmt.Sprintf("both provide %q", capability)
		}
	}
	for _, pair := range [][2]Member{{m, other}, {other, m}} {
		if i := slices.IndexFunc(pair[0].Conflicts, pair[1].Offers); i >= 0 {
			return fmt.Sprintf("are rivals for %q", pair[0].Conflicts[i])
		}
	}
	return ""
}

func (m Member) String() string { return fmt.Sprintf("%s (%s)", m.Name, m.Cause) }

// Pick makes a member of b, with or without its app code.
func Pick(b *catalog.Battery, app, chosen bool, cause string) Member {
	m := Member{Name: b.Name, Builtin: b.Location.IsBuiltin(), Provides: b.Provides, Conflicts: b.Conflicts,
		Needs: b.Needs(app), Chosen: chosen, Whole: app || !b.HasApp(), Cause: cause, Battery: b}
	if app {
		m.AppNeeds = b.App.Requires
	}
	return m
}

// Resolver completes selections.
type Resolver struct {
	Catalog *catalog.Catalog
	// App reports whether a battery that is brought in gets its app code.
	App func(*catalog.Battery) bool
	// Dropped members must not come back in.
	Dropped []Member
	// Satisfied lists needs that the repo meets by itself, such as its own stack.
	Satisfied []string
}

// Close adds what the members need, and refuses rivals.
func (r Resolver) Close(members []Member) ([]Member, error) {
	members = slices.Clone(members)
	if err := r.checkDropped(members); err != nil {
		return nil, err
	}
	for {
		by, need, found := r.nextNeed(members)
		if !found {
			return members, checkRivals(members)
		}
		b, err := r.provider(by, need)
		if err != nil {
			return nil, err
		}
		members = append(members, Pick(b, r.App(b), false, "needed by "+by.Name))
		if err := r.checkDropped(members); err != nil {
			return nil, err
		}
	}
}

// met reports whether by's need is met. When one built-in battery names another, such as
// the guard, a battery that only says it provides that word does not stand in for it.
func (r Resolver) met(members []Member, by Member, need string) bool {
	i := Find(members, need)
	standsIn := i >= 0 && members[i].Name != need && by.Builtin && r.Catalog.Has(need)
	return slices.Contains(r.Satisfied, need) || (i >= 0 && !standsIn)
}

// Find returns the index of the member that has need as its name, else of one that provides it, or -1.
func Find(members []Member, need string) int {
	if i := slices.IndexFunc(members, func(m Member) bool { return m.Name == need }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(members, func(m Member) bool { return m.Whole && m.Offers(need) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(members, func(m Member) bool { return m.Offers(need) })
}

// nextNeed puts needs by name first: what they bring in may provide a capability.
func (r Resolver) nextNeed(members []Member) (by Member, need string, found bool) {
	for _, m := range members {
		if m.Battery == nil {
			continue
		}
		for _, n := range m.Needs {
			switch {
			case r.met(members, m, n):
			case r.Catalog.Has(n) || m.Battery.Links[n] != "":
				return m, n, true
			case !found:
				by, need, found = m, n, true
			}
		}
	}
	return by, need, found
}

func (r Resolver) provider(by Member, need string) (*catalog.Battery, error) {
	if link := by.Battery.Links[need]; link != "" {
		return r.Catalog.Battery(link)
	}
	if r.Catalog.Has(need) {
		return r.Catalog.Battery(need)
	}
	providers, err := r.Catalog.Providers(need)
	if i := slices.IndexFunc(providers, func(b *catalog.Battery) bool { return b.Default }); i >= 0 {
		return providers[i], nil
	}
	switch {
	case err != nil:
		return nil, err
	case len(providers) == 0:
		return nil, fmt.Errorf("%s needs %q, which no battery in the catalog is or provides%s\nName the folder of one that does, beside it",
			by, need, suggest.Hint(need, r.Catalog.Names()))
	case len(providers) > 1:
		var names []string
		for _, b := range providers {
			names = append(names, b.Name)
		}
		return nil, fmt.Errorf("%s needs a provider of %q, and %w\nName one beside it: %s", by, need, ErrAmbiguous, strings.Join(names, ", "))
	}
	return providers[0], nil
}

func (r Resolver) checkDropped(members []Member) error {
	for _, dropped := range r.Dropped {
		var names, causes []string
		for _, m := range members {
			if slices.ContainsFunc(m.Needs, func(need string) bool { return dropped.Offers(need) && !r.met(members, m, need) }) {
				names, causes = append(names, m.Name), append(causes, m.String())
			}
		}
		if len(names) > 0 {
			return fmt.Errorf("cannot drop %s: it is needed by %s\nKeep %[1]s, or drop %[3]s as well",
				dropped.Name, strings.Join(causes, ", "), strings.Join(names, ", "))
		}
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

// Sweep drops the members that were not chosen and that no chosen one needs.
func Sweep(members []Member) []Member {
	kept := map[string]bool{}
	var keep func(Member)
	keep = func(m Member) {
		if kept[m.Name] {
			return
		}
		kept[m.Name] = true
		for _, need := range m.Needs {
			if i := Find(members, need); i >= 0 {
				keep(members[i])
			}
		}
	}
	for _, m := range members {
		if m.Chosen {
			keep(m)
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !kept[m.Name] })
}
