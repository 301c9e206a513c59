// Package cachedir locates Loadout's per-user cache, by the same rule as the guard's shim.
package cachedir

import (
	"os"
	"path/filepath"
)

// Join returns a path in $XDG_CACHE_HOME/loadout, else in ~/.cache/loadout.
func Join(parts ...string) (string, error) {
	dir := os.Getenv("XDG_CACHE_HOME")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(home, ".cache")
	}
	return filepath.Join(dir, "loadout", filepath.Join(parts...)), nil
}
