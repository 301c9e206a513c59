// Command outdated lists the dates on which vendors stop serving something that
// the built-in batteries use, and the pinned npm packages that have a newer
// version in the user's registry.
package main

import (
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/sync/errgroup"

	"loadout/internal/dev/pins"
	"loadout/templates"
)

func main() {
	log.SetFlags(0)
	if err := run(templates.FS()); err != nil {
		log.Fatal(err)
	}
}

// run prints the end dates first, because they need no registry.
func run(batteries fs.FS) error {
	dates, err := findEndDates(batteries)
	if err != nil {
		return err
	}
	if err := reportEndDates(os.Stdout, dates, time.Now()); err != nil {
		return err
	}
	pinned, err := pins.Find(batteries, pins.Dependencies, pins.Servers)
	if err != nil {
		return err
	}
	return report(os.Stdout, pinned, latestOnRegistry)
}

func latestOnRegistry(name string) (string, error) {
	cmd := exec.Command("npm", "view", name, "dist-tags.latest", "--loglevel=error")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func report(out io.Writer, batteriesOf map[pins.Pin][]string, latestOf func(name string) (string, error)) error {
	sorted := slices.SortedFunc(maps.Keys(batteriesOf), func(a, b pins.Pin) int { return strings.Compare(a.Name+" "+a.Version, b.Name+" "+b.Version) })
	latest := make([]*semver.Version, len(sorted))
	var asking errgroup.Group
	asking.SetLimit(6)
	for i, p := range sorted {
		asking.Go(func() error {
			answer, err := latestOf(p.Name)
			if err == nil {
				latest[i], err = semver.NewVersion(answer)
			}
			if err != nil {
				return fmt.Errorf("cannot find the latest version of %s: %w\nCheck that `npm view %[1]s` works", p.Name, err)
			}
			return nil
		})
	}
	if err := asking.Wait(); err != nil {
		return err
	}
	table, behind := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "Package\tPinned\tLatest\tBatteries")
	for i, p := range sorted {
		if pinned, err := semver.NewVersion(p.Version); err != nil || latest[i].GreaterThan(pinned) {
			behind++
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", p.Name, p.Version, latest[i], strings.Join(batteriesOf[p], ", "))
		}
	}
	fmt.Fprintf(table, "\n%d of %d pinned packages have a newer version.\n", behind, len(sorted))
	return table.Flush()
}
