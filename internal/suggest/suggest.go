// Package suggest words the error for a name that does not exist.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names the nearest valid names, then all of them.
func Unknown(kind, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q: there is none to choose from", kind, name)
	}
	hint := ""
	if near := nearest(strings.ToLower(name), valid); len(near) > 0 {
		hint = "; did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Errorf("unknown %s %q%s\nChoose from: %s", kind, name, hint, strings.Join(valid, ", "))
}

func nearest(name string, valid []string) []string {
	var near []string
	best := max(2, len(name)/3)
	if len(name) > 100 {
		return nil
	}
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if len(name) > 2 && strings.Contains(candidate, name) {
			distance = 1
		}
		if distance < best {
			best, near = distance, nil
		}
		if distance == best {
			near = append(near, candidate)
		}
	}
	return near
}
