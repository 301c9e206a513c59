package version

import (
	"testing"

	"github.com/Masterminds/semver/v3"
)

// The guard's cache keeps the newer of two binaries, so the order matters.
func TestEachKindOfBuildHasAVersionInOrder(t *testing.T) {
	previous := semver.MustParse("0.0.0")
	for _, c := range [][2]string{
		{"(devel)", next + "-dev"},
		{"v0.0.0-20270101090000-ffffffffffff", next + "-dev.20270101090000-ffffffffffff"},
		{"v0.0.0-20270102090000-0123456789ab+dirty", next + "-dev.20270102090000-0123456789ab+dirty"},
		{"v" + next, next},
		{"v9.0.1-0.20270301090000-0123456789ab", "9.0.1-0.20270301090000-0123456789ab"},
	} {
		got, err := semver.StrictNewVersion(ofModule(c[0]))
		if err != nil || got.String() != c[1] || !got.GreaterThan(previous) {
			t.Fatalf("%s gives %v (%v), want %s, after %s", c[0], got, err, c[1], previous)
		}
		previous = got
	}
}
