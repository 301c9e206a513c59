package templatetest

import (
	"cmp"
	"strings"
	"testing"

	"loadout/internal/client/hook"
	"loadout/internal/dev/testrepo"
)

func TestEachLanguageStopsWhatTheGuardAloneLetsThrough(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	files := map[string]string{
		"config/application.yml": "api_secret: Zx81kQp0Lm47Vb2nR5t\n",
		".kamal/secrets":         "KAMAL_REGISTRY_PASSWORD=$KAMAL_REGISTRY_PASSWORD\nRAILS_MASTER_KEY=$(cat config/master.key)\n",
		"keystore.properties":    "storePassword=Zx81kQp0Lm47Vb2nR5t\n",
		"shop/local_settings.py": "SECRET_KEY = \"Zx81kQp0Lm47Vb2nR5t\"\n",
	}
	repos := map[string]string{}
	ruleFor := func(battery, line string) string {
		if repos[battery] == "" {
			repos[battery] = add(t, files, "guard", battery)
		}
		t.Setenv("CLAUDE_PROJECT_DIR", repos[battery])
		g := hook.OpenGuard(repos[battery])
		if len(g.Policy.Faults) > 0 {
			t.Fatalf("%s: %v", battery, g.Policy.Faults)
		}
		return cmp.Or(g.Judge(t.Context(), hook.ToolCall("Bash", map[string]any{"command": line})).Rule, "pass")
	}
	var battery, want string
	for line := range strings.Lines(testrepo.Read(t, "testdata", "language-commands.txt")) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			battery, want, _ = strings.Cut(strings.Trim(line, "[]"), " ")
		default:
			if got := ruleFor(battery, line); got != want {
				t.Errorf("%s: %s: got %s, want %s", battery, line, got, want)
			}
			if got := ruleFor("guard", line); got != "pass" {
				t.Errorf("%s: the guard alone stops it, by %s", line, got)
			}
		}
	}
}
