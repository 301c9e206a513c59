//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loadout/internal/dev/testrepo"
	"loadout/internal/repofs"
)

// refuses runs a command that must fail with these words, and leave the folder as it was.
func refuses(t *testing.T, dir, want string, args ...string) {
	t.Helper()
	before, _ := os.ReadDir(dir)
	out, err := loadout(t, dir, args...).CombinedOutput()
	if after, _ := os.ReadDir(dir); err == nil || !strings.Contains(string(out), want) || len(after) != len(before) {
		t.Errorf("%v: want a refusal with %q, got %v:\n%.600s", args, want, err, out)
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"package.json", "CLAUDE.md", ".loadout/project.json"} {
		dir := testrepo.Dir(t, map[string]string{name: ""})
		testrepo.Must(t, os.Truncate(filepath.Join(dir, name), 50*repofs.MaxFileSize))
		refuses(t, dir, name+" is larger than 64 MiB", "add", "core")
	}
}

func TestAManifestWithTooManyKeysIsRefused(t *testing.T) {
	t.Parallel()
	var manifest strings.Builder
	manifest.WriteString("format: 1\nname: kit\nversion: 1.0.0\nsummary: A kit\noptions:\n")
	for i := range 40000 {
		fmt.Fprintf(&manifest, "  o%d: {default: x}\n", i)
	}
	dir := testrepo.Dir(t, map[string]string{"kit/battery.yaml": manifest.String()})
	refuses(t, dir, "battery.yaml:6: more than 2000 keys", "add", "./kit")
}

func TestAFragmentWithTooManyVariablesIsRefused(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"kit/battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: A kit}",
		"kit/layer/dot_env.example": strings.Repeat("KEY=\n", 2001)})
	refuses(t, dir, "more than 2000 variables", "add", "./kit", "--trust")
}

func TestLinesThatEndInALoneCRAreRefused(t *testing.T) {
	t.Parallel()
	kit := testrepo.Dir(t, map[string]string{"battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: A kit}",
		"layer/dot_env.example": "KEY=\n", "layer/dot_gitignore": "/out\n"})
	refuses(t, testrepo.Dir(t, map[string]string{".env.example": "A=1\n# Ours\rKEY=mine\r"}), ".env.example: lines end in a lone CR", "add", kit, "--trust")
	refuses(t, testrepo.Dir(t, map[string]string{".gitignore": "a\rb\r"}), ".gitignore: lines end in a lone CR", "add", kit, "--trust")
	// This CR is part of a file's name.
	testrepo.Must(t, loadout(t, testrepo.Dir(t, map[string]string{".gitignore": "Icon[\r]\n/tmp\n"}), "add", kit, "--trust").Run())
}

func TestJSONInUTF16IsRefusedAsSuch(t *testing.T) {
	t.Parallel()
	refuses(t, testrepo.Dir(t, map[string]string{"package.json": "\xff\xfe{\x00}\x00"}), "package.json:1: the file is not UTF-8", "add", "core")
}

func TestRootLeavesTheFilesToTheirOwner(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	const folderOwner, fileOwner = 4321, 4322
	dir := testrepo.Dir(t, map[string]string{"CLAUDE.md": "Mine.\n"})
	testrepo.Must(t, os.Chown(dir, folderOwner, folderOwner))
	testrepo.Must(t, os.Chown(filepath.Join(dir, "CLAUDE.md"), fileOwner, fileOwner))
	testrepo.Must(t, loadout(t, dir, "add", "core").Run())
	testrepo.Must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		want := uint32(folderOwner)
		if entry.Name() == "CLAUDE.md" {
			want = fileOwner
		}
		var stat syscall.Stat_t
		if testrepo.Must(t, syscall.Lstat(name, &stat)); stat.Uid != want || stat.Gid != want {
			t.Errorf("%s belongs to %d:%d, want %d", name, stat.Uid, stat.Gid, want)
		}
		return err
	}))
}

func TestARequiredOptionIsAskedForInATerminal(t *testing.T) {
	t.Parallel()
	dir := testrepo.Dir(t, map[string]string{"kit/layer/a.md.tmpl": "{{.Options.team}}",
		"kit/battery.yaml": "{format: 1, name: kit, version: 1.0.0, summary: A kit, options: {team: {prompt: Which team}}}"})
	cmd := loadout(t, dir, "create", "shop", "--preset", "minimal", "--with", "./kit", "--name", "Shop", "--pm", "npm", "--no-git", "--no-install")
	screen, exit := testrepo.Converse(t, cmd, "(y/N) ", enter, "gemini - ", enter, "Which team", enter, "needs a value", "", "Which team", "blue"+enter, "(Y/n) ", enter)
	if exit != 0 || testrepo.Read(t, dir, "shop/a.md") != "blue" {
		t.Errorf("exit %d:\n%s", exit, screen)
	}
}
