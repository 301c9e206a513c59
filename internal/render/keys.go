package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/lock"
)

// keySlot is the slot in which a stack gathers the declarations of environment keys.
const keySlot = "env"

// Key is an environment variable that the app reads.
type Key struct {
	Name    string `json:"name"`
	Battery string `json:"battery"`
	Note    string `json:"note"`
	// Required means that a deployed server does not start without it, or without the key in Unless.
	Required bool   `json:"required"`
	Unless   string `json:"unless"`
	// RequiredWith lists settings, each NAME or NAME=value, any of which makes it required.
	RequiredWith []string `json:"requiredWith"`
	// Service is the vendor that counts as not set up without it.
	Service string `json:"service"`
	// StandIn means that it chooses a local stand-in for a vendor.
	StandIn bool `json:"standIn"`
	// Need says in words what the fields above mean for a deployed app.
	Need string `json:"need"`
}

// keysOf lists the keys that the batteries declare, and then those that only their .env.example has.
func keysOf(batteries []Battery) []Key {
	keys := []Key{}
	for _, b := range batteries {
		keys = append(keys, declaredKeys(b.Record)...)
	}
	for _, b := range batteries {
		for _, e := range b.Fragments[".env.example"].Entries {
			if i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == e.ID }); i >= 0 {
				keys[i].Note = cmp.Or(keys[i].Note, comment(e.Value))
			} else if e.ID != "" {
				keys = append(keys, declaredKey(b.Record.Name, catalog.Entry{"name": e.ID, "note": comment(e.Value)}))
			}
		}
	}
	return keys
}

func declaredKeys(r *lock.Record) (keys []Key) {
	for _, entry := range r.Slots[keySlot] {
		keys = append(keys, declaredKey(r.Name, entry))
	}
	return keys
}

func declaredKey(battery string, entry catalog.Entry) Key {
	k := Key{
		Name: field[string](entry, "name"), Battery: battery, Note: field[string](entry, "note"),
		Required: field[bool](entry, "required") || field[string](entry, "deployed") == "required",
		Unless:   field[string](entry, "unless"), RequiredWith: []string{},
		Service: field[string](entry, "service"), StandIn: field[bool](entry, "standIn"),
	}
	for _, setting := range field[[]any](entry, "requiredWith") {
		k.RequiredWith = append(k.RequiredWith, fmt.Sprint(setting))
	}
	k.Need = k.need()
	return k
}

func (k Key) need() string {
	unless := ""
	if k.Unless != "" {
		unless = ", unless `" + k.Unless + "` is set"
	}
	switch {
	case k.Required:
		return "required" + unless
	case len(k.RequiredWith) > 0:
		return "required with `" + strings.Join(k.RequiredWith, "` or `") + "`" + unless
	case k.StandIn:
		return "for local work only, so leave it out"
	case k.Service != "":
		return "needed to turn on " + k.Service + unless
	}
	return "optional"
}

func field[T any](entry catalog.Entry, name string) T {
	value, _ := entry[name].(T)
	return value
}

// comment returns the comment lines of an env entry as one line.
func comment(entry string) string {
	var words []string
	for line := range strings.Lines(entry) {
		if rest, isComment := strings.CutPrefix(strings.TrimSpace(line), "#"); isComment {
			words = append(words, strings.Fields(rest)...)
		}
	}
	return strings.Join(words, " ")
}

// keyList says in Markdown what a deployed app needs of each key, with a line for each kind of need.
func keyList(keys []Key) string {
	if len(keys) == 0 {
		return ""
	}
	list := "In a deployed app:\n"
	names, needs := map[string][]string{}, []string{}
	for _, k := range keys {
		if names[k.Need] == nil {
			needs = append(needs, k.Need)
		}
		names[k.Need] = append(names[k.Need], k.Name)
	}
	for _, need := range needs {
		list += "\n- `" + strings.Join(names[need], "`, `") + "`: " + need + "."
	}
	return list
}
