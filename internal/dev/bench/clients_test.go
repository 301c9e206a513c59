//go:build bench && unix

package bench

import (
	"strings"
	"testing"

	"loadout/internal/client"
)

// BenchmarkClients gives Indie SaaS to five other coding agents. rulesync has dropped Gemini CLI, so it gets that one's successor.
// Its import of the layer is off the clock.
func BenchmarkClients(b *testing.B) {
	s := newBench(b)
	for _, dir := range []string{"ours", "theirs"} {
		s.do("", create(dir)...)
	}
	s.do("theirs", "rulesync", "import", "--targets", "claudecode", "--features", "*")
	side := func(name, dir, command string) runner {
		s.do(dir, "sh", "-c", "git init -q && git add . && sync")
		return runner{name: name, dir: dir, args: strings.Fields(command), reset: func() { s.do(dir, "sh", "-c", "git clean -qfd && git checkout -q .") }}
	}
	ours := side("loadout", "ours", "loadout add "+strings.Join(client.Names(), " "))
	theirs := side("rulesync", "theirs", "rulesync generate --targets codexcli,copilotcli,opencode,cursor,antigravity-cli "+
		"--features rules,mcp,subagents,skills,hooks,permissions")
	for _, r := range []runner{ours, theirs} {
		s.run(r)
		s.do(r.dir, "test", "-s", ".codex/agents/pr-reviewer.toml")
	}
	theirs.slow = true
	s.race(ours, theirs)
}
