// Package presets holds the built-in presets, one file each.
package presets

import (
	"embed"
	"io/fs"
)

// Default names the preset that applies when none is chosen.
const Default = "indie-saas"

// Smallest names the least preset that makes an app. New presets start from it, and batteries are checked on it.
const Smallest = "minimal"

//go:embed *.yaml
var files embed.FS

// FS returns the built-in presets.
func FS() fs.FS { return files }
