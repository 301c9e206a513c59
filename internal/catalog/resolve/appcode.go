package resolve

import (
	"maps"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/host"
	"loadout/internal/lock"
	"loadout/internal/repofs"
)

// whyNoAppCode says why b's app code cannot go into the repo beside the members, or returns "".
func (n needs) whyNoAppCode(members []Member, b *catalog.Battery) string {
	isStack := slices.Contains(b.Provides, catalog.Stack)
	for _, name := range b.App.Unless {
		if n.repo != nil && isUsersFile(n.repo, name) {
			return "the repo has a " + name + " of its own"
		}
	}
	if n.foreign == nil {
		if other := otherStack(n.catalog, members, b); other != "" && !isStack {
			return "it builds on " + other + ", and this project's stack is " + stackOf(members).Name
		}
		return ""
	}
	app := n.foreign.App
	more := slices.DeleteFunc(slices.Clone(b.App.Requires), n.isOwnStack)
	switch {
	case isStack && app == nil:
		return "only `loadout create` starts a new app"
	case len(n.foreign.Apps) > 1:
		return "the repo has several apps; choose one with --app " + strings.Join(n.foreign.Apps, " or --app ")
	case app == nil:
		return "the repo has no app that Loadout can wire it into"
	case isStack:
		return "the repo has an app of its own"
	case len(more) > 0:
		return "it builds on parts of an app that Loadout creates (" + strings.Join(more, ", ") + ")"
	case app.Routes == "":
		return "the app has no " + strings.Join(app.Stack.Detect.Routes, " or ") + " folder with a " + app.Stack.Detect.Entry
	case app.TooOld:
		return "the app has a version of " + app.Dependency(app.Stack.Detect.Dependencies) + " before " + app.Stack.Detect.Since
	case app.AliasError != nil:
		return app.AliasError.Error()
	case app.Src == "":
		return `the app has no tsconfig.json with an "@/*" path`
	case app.Dependency(b.Detect.Dependencies) != "":
		return "the app depends on " + app.Dependency(b.Detect.Dependencies) + " already"
	}
	if name := takenPath(n.foreign, b); name != "" {
		return "the app has a " + name + " of its own"
	}
	return ""
}

// takenPath returns a file of the user's that is where b's app code would go, or "". A file
// under a condition is not looked for, since only rendering can tell whether it is installed.
func takenPath(repo *host.Repo, b *catalog.Battery) string {
	content, _ := b.Content() // rendering reports a battery that cannot be read
	conditional := slices.Collect(maps.Keys(b.When))
	var names []string
	for _, file := range content.Files {
		if name, _ := catalog.Target(file.Path); repofs.Under(file.Path, "app") && !b.IsShared(name) && !repofs.UnderAny(file.Path, conditional...) {
			names = append(names, name)
		}
	}
	for name, slot := range repo.App.Stack.App.Defines {
		if slot.Wire != nil && b.App.Slots[name] != nil {
			names = append(names, slot.File)
		}
	}
	for _, slot := range b.App.Defines {
		names = append(names, slot.File)
	}
	slices.Sort(names)
	for _, name := range names {
		if name = repo.Place(name); isUsersFile(repo, name) {
			return name
		}
	}
	return ""
}

// isUsersFile reports whether the repo has a file that no battery wrote.
func isUsersFile(repo *host.Repo, name string) bool {
	return repo.Files.Has(name) && !slices.ContainsFunc(repo.Lock.Records, func(r *lock.Record) bool { return r.Writes(name) })
}

// stackOf returns the stack whose app code the members have, or nil.
func stackOf(members []Member) *Member {
	if i := slices.IndexFunc(members, func(m Member) bool { return !m.LayerOnly && m.Satisfies(catalog.Stack) }); i >= 0 {
		return &members[i]
	}
	return nil
}

// otherStack returns the name of a stack that b's app code builds on, directly or
// through what it needs, and that is not the members' own. It returns "" if there is none.
func otherStack(cat *catalog.Catalog, members []Member, b *catalog.Battery) string {
	stack := stackOf(members)
	if stack == nil {
		return ""
	}
	seen := map[string]bool{b.Name: true}
	for queue := []*catalog.Battery{b}; len(queue) > 0; queue = queue[1:] {
		for _, need := range queue[0].App.Requires {
			var needed *catalog.Battery
			switch i := Find(members, need); {
			case stack.Satisfies(need):
			case i >= 0 && !members[i].LayerOnly:
				needed = members[i].Battery // nil if it is installed, and so fits the stack
			default:
				needed, _ = provider(cat, NewMember(queue[0], true, false, ""), need) // complete reports a need that nothing meets
			}
			if needed == nil || seen[needed.Name] {
				continue
			}
			if slices.Contains(needed.Provides, catalog.Stack) {
				return needed.Name
			}
			seen[needed.Name] = true
			queue = append(queue, needed)
		}
	}
	return ""
}

// FitsStack reports whether b can have its app code on the members' stack: it is no other stack, and builds on none.
func FitsStack(cat *catalog.Catalog, members []Member, b *catalog.Battery) bool {
	return stackOf(members) == nil || (!slices.Contains(b.Provides, catalog.Stack) && otherStack(cat, members, b) == "")
}

// NeedsManager reports whether a new project of these batteries has a JavaScript package manager.
func NeedsManager(members []Member) bool {
	return !slices.ContainsFunc(members, func(m Member) bool { return !m.LayerOnly && installsItself(m.Battery.App.Commands) })
}

// installsItself reports whether a stack with these commands has its own install, and so no JavaScript package manager.
func installsItself(commands map[string]string) bool { return commands["install"] != "" }
