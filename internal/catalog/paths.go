package catalog

import (
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/repofs"
)

// Target returns the path, from a repo's root, that a file in a battery's folder stands for.
func Target(file string) (name string, isTemplate bool) {
	_, name, _ = strings.Cut(file, "/")
	return strings.CutSuffix(strings.ReplaceAll("/"+name, "/dot_", "/.")[1:], ".tmpl")
}

// IsSeed reports whether the file at a target path becomes the user's.
func (m *Manifest) IsSeed(name string) bool {
	return repofs.UnderAny(name, m.Seed...) || repofs.UnderAny(name, m.App.Seed...)
}

// IsShared reports whether the battery writes only its own entries in the file at a target path.
func (m *Manifest) IsShared(name string) bool {
	always := []string{claude.SettingsFile, claude.MCPFile, claude.InstructionsFile, "package.json", ".env.example", ".gitignore", ".gitattributes"}
	return slices.Contains(always, name) || slices.Contains(m.Shared, name) || client.IsConfig(name)
}
