//go:build bench && unix

package bench

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loadout/internal/dev/testrepo"
)

// BenchmarkAppTests runs the tests of a B2B project from the last release, then the same files in today's, then all of today's.
func BenchmarkAppTests(b *testing.B) {
	s := newBench(b).withRegistry()
	archive, err := zip.OpenReader(filepath.Join(s.root, "cmd", "loadout", "testdata", "format-1-b2b-saas.zip"))
	testrepo.Must(b, err)
	defer archive.Close()
	testrepo.Must(b, os.CopyFS(filepath.Join(s.dir, "released"), archive))
	s.do("released", "sh", "-c", "bun install && bun run setup")
	s.do("", "loadout", "create", "today", "--preset", "b2b-saas", "--no-git", "--pm", "bun")

	var inBoth []string
	testrepo.Must(b, fs.WalkDir(archive, ".", func(name string, _ fs.DirEntry, err error) error {
		if _, missing := os.Stat(filepath.Join(s.dir, "today", name)); missing == nil && strings.Contains(name, ".test.ts") {
			inBoth = append(inBoth, name)
		}
		return err
	}))
	testBoth := append([]string{"bun", "run", "test"}, inBoth...)
	s.inSeconds(func(record func(string, time.Duration)) {
		for _, side := range []runner{
			{name: "released", dir: "released", args: testBoth},
			{name: "today", dir: "today", args: testBoth},
			{name: "today-all", dir: "today", args: testBoth[:3]},
		} {
			elapsed, _, _ := s.run(side)
			record(side.name, elapsed)
		}
	})
	b.ReportMetric(float64(len(inBoth)), "files-in-both")
}

// BenchmarkAddWithInstall times what a user waits for when a battery brings packages. The package cache is warm.
func BenchmarkAddWithInstall(b *testing.B) {
	for _, manager := range managers {
		b.Run(manager, func(b *testing.B) {
			s := newBench(b).withRegistry()
			s.do("", "loadout", "create", "app", "--no-git", "--pm", manager)
			s.inSeconds(func(record func(string, time.Duration)) {
				s.do("app", "loadout", "remove", "posthog")
				elapsed, _, _ := s.run(runner{dir: "app", args: []string{"loadout", "add", "posthog"}})
				record("add", elapsed)
			})
		})
	}
}
