package author

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"loadout/internal/catalog"
	"loadout/internal/doctor"
	"loadout/internal/host"
	"loadout/internal/suggest"
	"loadout/internal/text"
)

// likelyMistakes finds what renders without an error but is probably not what the author meant.
func likelyMistakes(b *catalog.Battery, content catalog.Content, others []*catalog.Battery) (findings []Finding) {
	add := func(severity doctor.Severity, err error) {
		findings = append(findings, Finding{Subject: b.Name, Severity: severity, Message: err.Error()})
	}
	if folder, err := b.Location.Open(); err == nil {
		entries, _ := fs.ReadDir(folder, ".") // its manifest has been read
		for _, entry := range entries {
			name := entry.Name()
			if hint := suggest.Hint(name, []string{"layer", "app"}); entry.IsDir() && name != "layer" && name != "app" && hint != "" {
				add(doctor.Error, fmt.Errorf("%s: this folder is not installed%s", b.File(name), hint))
			} else if strings.HasPrefix(name, "dot_") || slices.Contains([]string{"agents", "rules", "skills", "hooks", "src"}, name) {
				add(doctor.Warning, fmt.Errorf("%s: this is not installed; only layer/ and app/ are", b.File(name)))
			}
		}
	}
	if len(content.Files) == 0 && !b.HasApp() && len(b.Requires) == 0 {
		add(doctor.Warning, b.Fault(fmt.Errorf("%s installs nothing; put its files in layer/ or app/", b.Name)))
	}
	action := regexp.MustCompile(`\{\{[^{}]*\.(Options|Project|Has)\.\w`)
	for _, file := range content.Files {
		if at := action.FindIndex(file.Data); at != nil && !strings.HasSuffix(file.Path, ".tmpl") {
			add(doctor.Error, fmt.Errorf("%s:%d: this is copied as it is, braces and all; add .tmpl to the file's name", b.File(file.Path),
				text.LineAt(file.Data, at[0])))
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(b.App.Slots)) {
		for _, entry := range b.App.Slots[slot] {
			from, _ := entry["from"].(string)
			module, aliased := strings.CutPrefix(from, "@/")
			if aliased && !strings.Contains(from, "{{") && !ships(others, host.OwnSrc+module) {
				add(doctor.Error, b.Fault(fmt.Errorf("no battery ships %s; add it as app/%s%s.ts", from, host.OwnSrc, module), "app", "slots", slot))
			}
		}
	}
	return findings
}

func ships(batteries []*catalog.Battery, module string) bool {
	for _, b := range batteries {
		content, _ := b.Content() // one that cannot be read is reported by itself
		for _, target := range slices.AppendSeq(targetsOf(content), maps.Keys(b.Moved)) {
			if target == module || strings.HasPrefix(target, module+".") || strings.HasPrefix(target, module+"/index.") {
				return true
			}
		}
	}
	return false
}
