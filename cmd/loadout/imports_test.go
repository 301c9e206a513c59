package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// layers is the order of docs/architecture.md. A package imports only from its own layer and those below it.
var layers = []string{
	"loadout npm outdated relock",
	"pins",
	"cli",
	"builder ui prompt",
	"author",
	"project",
	"apply",
	"trust doctor",
	"plan derive",
	"render",
	"resolve",
	"host",
	"survey",
	"lock",
	"catalog lockfiles",
	"hook",
	"client",
	"claude",
	"guard",
	"source merge tasks policy shell sql install",
	"git text tree repofs yamlfile suggest quote cachedir version templates presets",
}

// soleImporters keeps each library that would be hard to replace behind one package.
var soleImporters = map[string]string{
	"github.com/spf13/cobra":         "cli",
	"github.com/AlecAivazis/survey/": "prompt",
	"github.com/Masterminds/sprig/":  "render",
	"gopkg.in/yaml.v3":               "yamlfile",
	"github.com/pelletier/go-toml/":  "merge",
	"mvdan.cc/sh/":                   "shell",
	"net/http":                       "builder",
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), pkg) })
}

func TestImportRules(t *testing.T) {
	for file, imports := range productImports(t) {
		pkg := path.Base(path.Dir(file))
		if layerOf(pkg) < 0 {
			t.Errorf("%s: give the package %s a layer", file, pkg)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "loadout/") && layerOf(path.Base(imported)) < layerOf(pkg) {
				t.Errorf("%s imports %s, which is in no layer below it", file, imported)
			}
			for library, importer := range soleImporters {
				if strings.HasPrefix(imported, library) && pkg != importer {
					t.Errorf("%s imports %s, which only %s may", file, imported, importer)
				}
			}
		}
	}
}

// productImports returns the imports of each file that is neither a test nor a helper of tests.
func productImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "testrepo", "projecttest"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imports[name] = append(imports[name], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	}
	for _, root := range []string{"cmd", "internal"} {
		testrepo.Must(t, fs.WalkDir(os.DirFS("../.."), root, visit))
	}
	return imports
}
