package builder

import (
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/catalog/resolve"
	"loadout/internal/text"
)

// switchState says whether a battery is on, and what switching it would add or remove.
type switchState struct {
	On   bool   `json:"on"`
	Hint string `json:"hint"`
	// Costly means that switching it on removes more than the batteries that it directly replaces.
	Costly bool `json:"costly"`
}

// conflict is a switch that would take away other choices, so it waits for a second click.
type conflict struct {
	Message string `json:"message"`
	Action  string `json:"action"`
	Query   string `json:"query"` // of the selection that resolves it
}

// switches returns the state of each battery's switch, by id.
func (b *Builder) switches(s selection) map[string]switchState {
	states := map[string]switchState{}
	for i, battery := range b.batteries.all {
		if !s.has(battery) {
			states[b.batteries.ids[i]] = b.offState(s, battery)
			continue
		}
		states[b.batteries.ids[i]] = switchState{On: true, Hint: hint("Needed by", dependants(s.members, battery))}
	}
	return states
}

func (b *Builder) offState(s selection, battery *catalog.Battery) switchState {
	next, lost, err := resolve.SwitchOn(b.env.Catalog, s.members, battery)
	if err != nil {
		return switchState{Hint: text.FirstLine(err.Error()), Costly: true}
	}
	brought := slices.DeleteFunc(missing(s.members, next), func(m resolve.Member) bool { return m.Is(battery) })
	gone, verb := missing(next, s.members), "Rules out"
	if len(lost) == 0 {
		verb = "Replaces"
		gone = slices.DeleteFunc(gone, func(m resolve.Member) bool { return !slices.ContainsFunc(next, m.Excludes) })
	}
	hints := []string{hint("Brings", resolve.Names(brought)), hint(verb, resolve.Names(gone))}
	hints = slices.DeleteFunc(hints, func(hint string) bool { return hint == "" })
	return switchState{Hint: strings.Join(hints, " · "), Costly: len(lost) > 0}
}

// flip switches a battery on or off. If that loses other choices, it also returns why.
func (b *Builder) flip(s selection, id string, on bool) (selection, *conflict, error) {
	battery, err := b.batteries.get(id)
	if err != nil || s.has(battery) == on {
		return s, nil, err
	}
	flip := resolve.SwitchOff
	if on {
		flip = resolve.SwitchOn
	}
	members, lost, err := flip(b.env.Catalog, s.members, battery)
	if err != nil {
		return s, nil, err
	}
	next, err := b.withMembers(s, members)
	if err != nil || len(lost) == 0 {
		return next, nil, err
	}
	c := &conflict{Query: b.query(next),
		Message: fmt.Sprintf("%s cannot do without %s.", joinWithAnd(resolve.Names(lost)), battery.Name),
		Action:  "Remove " + namesOrCount(append([]string{battery.Name}, resolve.Names(lost)...))}
	if on {
		gone := missing(next.members, s.members)
		c.Message = whyGone(battery, next.members, gone)
		c.Action = fmt.Sprintf("Add %s, remove %s", battery.Name, namesOrCount(resolve.Names(gone)))
	}
	return next, c, nil
}

// whyGone explains why adding a battery removes others: which are its rivals, and which only came with those.
func whyGone(added *catalog.Battery, next, gone []resolve.Member) string {
	var sentences, replaced, rest []string
	for _, old := range gone {
		i := slices.IndexFunc(next, old.Excludes)
		if i < 0 {
			rest = append(rest, old.Name)
			continue
		}
		rival, why := next[i], next[i].Rivalry(old)
		if why == "" {
			why = "have the same name"
		}
		if !rival.Is(added) {
			sentences = append(sentences, fmt.Sprintf("%s needs %s.", added.Name, rival.Name))
		}
		sentences = append(sentences, fmt.Sprintf("%s and %s %s, and a project has only one.", rival.Name, old.Name, why))
		replaced = append(replaced, old.Name)
	}
	switch {
	case len(rest) > 0 && len(replaced) > 0:
		sentences = append(sentences, fmt.Sprintf("These would leave with %s: %s.", joinWithAnd(replaced), joinWithAnd(rest)))
	case len(rest) > 0:
		sentences = append(sentences, fmt.Sprintf("%s cannot be installed together with %s.", joinWithAnd(rest), added.Name))
	}
	return strings.Join(sentences, " ")
}

// dependants names the members that require the battery, except those that are only selected because it requires them.
func dependants(members []resolve.Member, battery *catalog.Battery) (list []string) {
	for _, m := range resolve.DropUnneeded(slices.DeleteFunc(slices.Clone(members), func(m resolve.Member) bool { return m.Is(battery) })) {
		if slices.ContainsFunc(m.Needs, func(need string) bool {
			i := resolve.Find(members, need)
			return i >= 0 && members[i].Is(battery)
		}) {
			list = append(list, m.Name)
		}
	}
	return list
}

// missing returns those of wanted that are not among members.
func missing(members, wanted []resolve.Member) []resolve.Member {
	return slices.DeleteFunc(slices.Clone(wanted), func(m resolve.Member) bool { return contains(members, m.Battery) })
}

// mostNamed is how many names a hint or a button spells out.
const mostNamed = 3

func hint(verb string, list []string) string {
	if len(list) == 0 {
		return ""
	}
	return verb + " " + text.List(list, "and", mostNamed)
}

func namesOrCount(list []string) string {
	if len(list) > mostNamed {
		return fmt.Sprintf("these %d", len(list))
	}
	return joinWithAnd(list)
}

func joinWithAnd(list []string) string { return text.List(list, "and", len(list)) }
