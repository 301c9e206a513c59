// Package pins finds the npm packages that batteries pin.
package pins

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/catalog"
)

// Pin is a package at one version.
type Pin struct{ Name, Version string }

// The files that hold pins.
const (
	Dependencies = "package.json"
	Servers      = ".mcp.json"
)

// Find returns the batteries behind each pin in these files. It reads the templates as text, to find those under a condition too.
func Find(batteries fs.FS, files ...string) (map[Pin][]string, error) {
	const name, version = `((?:@[\w.-]+/)?[\w.-]+)`, `(\d+\.\d+\.\d+[\w.-]*)`
	patterns := map[string]*regexp.Regexp{
		Dependencies: regexp.MustCompile(`"` + name + `":\s*"` + version + `"`),
		Servers:      regexp.MustCompile(`"` + name + `@` + version + `"`),
	}
	pins := map[Pin][]string{}
	err := fs.WalkDir(batteries, ".", func(file string, _ fs.DirEntry, err error) error {
		battery, inside, _ := strings.Cut(file, "/")
		target, _ := catalog.Target(inside)
		if err != nil || !slices.Contains(files, target) {
			return err
		}
		data, err := fs.ReadFile(batteries, file)
		for _, match := range patterns[target].FindAllStringSubmatch(string(data), -1) {
			if p := (Pin{match[1], match[2]}); p.Name != "version" {
				pins[p] = append(pins[p], battery)
			}
		}
		return err
	})
	return pins, err
}
