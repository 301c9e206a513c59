package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"loadout/internal/catalog"
)

// Upgrade returns the steps of b's versions after since, oldest first.
func (r *Renderer) Upgrade(b *catalog.Battery, context Context, since string) ([]string, error) {
	return r.scope().upgrade(b, context, since)
}

func (s *scope) upgrade(b *catalog.Battery, context Context, since string) (steps []string, err error) {
	// The manifest's versions have been validated.
	byAge := func(a, b string) int { return semver.MustParse(a).Compare(semver.MustParse(b)) }
	for _, version := range slices.SortedFunc(maps.Keys(b.Upgrade), byAge) {
		if !catalog.IsOlder(since, version) {
			continue
		}
		step, err := s.expand("upgrade", b.Upgrade[version], context)
		if err != nil {
			return nil, b.Fault(err, "upgrade", version)
		}
		if step = strings.TrimSpace(step); step != "" {
			steps = append(steps, b.Name+" "+version+": "+step)
		}
	}
	return steps, nil
}
