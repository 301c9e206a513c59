// Package version tells which Loadout this is, however it was built.
package version

import (
	"runtime/debug"
	"strings"
)

// next is the release that main is working towards.
const next = "0.1.0"

// stamped is set by the linker in `make dist`, so that binaries, archives and npm packages agree.
var stamped string

// published is set by the linker in a build that goes to npm.
var published string

// InstallCommand returns the command that installs Loadout. It is empty unless this build is published: until then the name is not ours.
func InstallCommand() string {
	if published == "" {
		return ""
	}
	return "npm install --global create-loadout"
}

// String returns a semantic version. Builds of later commits sort after earlier ones, and before their release.
func String() string {
	if stamped != "" {
		return stamped
	}
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return ofModule(module)
}

// ofModule takes what Go records for the main module: a tag, a pseudo-version, or nothing of use.
func ofModule(module string) string {
	if commit, untagged := strings.CutPrefix(module, "v0.0.0-"); untagged {
		return next + "-dev." + commit
	}
	if tag, ok := strings.CutPrefix(module, "v"); ok {
		return tag
	}
	return next + "-dev"
}
