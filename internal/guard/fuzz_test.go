package guard_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"loadout/internal/guard"
	"loadout/internal/guard/sql"
)

// judgeAll calls Judge, which does not recover, as each kind of caller.
func judgeAll(t *testing.T, g *guard.Guard, line string) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Fatalf("%q: %v", line, fault)
		}
	}()
	for _, agent := range []string{"", "db-inspector", "pr-reviewer"} {
		call := bash(line)
		call.Agent = agent
		g.Judge(t.Context(), call)
	}
	// Nothing that reads can also be harmful.
	if harm, found := sql.Harms(line); sql.Writes(line, nil) == "" && found && harm.Statement != "SELECT INTO" {
		t.Fatalf("%q passes as a read, and is a %s", line, harm.Statement)
	}
}

// withoutGit keeps a run of many calls from starting a process for each.
func withoutGit(t testing.TB) *guard.Guard {
	g := open(newRepo(t))
	t.Setenv("PATH", "")
	return g
}

func TestSplicedCommandsCauseNoPanic(t *testing.T) {
	g, cases, r := withoutGit(t), commands(t), rand.New(rand.NewPCG(1, 2))
	piece := func() string {
		line := cases[r.IntN(len(cases))].line
		if _, statement, found := strings.Cut(line, `-c "`); found && r.IntN(2) == 0 {
			line = strings.TrimSuffix(statement, `"`)
		}
		words := strings.SplitAfter(line, []string{" ", " ", ""}[r.IntN(3)])
		from, to := r.IntN(len(words)+1), r.IntN(len(words)+1)
		return strings.Join([][]string{words[:to], words[from:], words[min(from, to):max(from, to)]}[r.IntN(3)], "")
	}
	for range 10000 {
		judgeAll(t, g, piece()+piece()+[]string{"", piece()}[r.IntN(2)])
	}
}

func TestDamagedOneLinersCauseNoPanic(t *testing.T) {
	g, r := withoutGit(t), rand.New(rand.NewPCG(3, 4))
	pieces := []string{"process.env", "os.environ", ".get", ".A_KEY", "print", "console.log", "open", "Path", "rmSync", "execSync", "sql", "config",
		".parsed", "(", ")", "[", "]", "{", "}", "${", "f", "'", `"`, "`", `"""`, `\`, "'.env'", "'w'", ",", ".", "=", "a", " ", " for ", " in ", " as ", ";", "\n", "# "}
	for range 1500 {
		var source strings.Builder
		for range 1 + r.IntN(12) {
			source.WriteString(pieces[r.IntN(len(pieces))])
		}
		judgeAll(t, g, "node <<'END'\n"+source.String()+"\nEND")
	}
}

func FuzzJudge(f *testing.F) {
	g := withoutGit(f)
	for _, c := range commands(f) {
		f.Add(c.line)
	}
	f.Fuzz(func(t *testing.T, line string) { judgeAll(t, g, line) })
}

func BenchmarkLargeInput(b *testing.B) {
	newRepo(b)
	for about, call := range map[string]guard.Call{
		"write-1MiB":     tool("Write", map[string]any{"file_path": "a.ts", "content": strings.Repeat("const before_each = 1;\n", 1<<20/23)}),
		"write-10MiB":    tool("Write", map[string]any{"file_path": "a.ts", "content": strings.Repeat("const before_each = 1;\n", 10<<20/23)}),
		"heredoc-1MiB":   bash("cat > a.md <<'END'\n" + strings.Repeat("Some words (and more).\n", 1<<20/23) + "END"),
		"arguments-1MiB": bash("cat " + strings.Repeat("src/a.ts ", 1<<20/9)),
		"rm-19000":       bash("rm -rf " + strings.Repeat("dist/abc ", 19000)),
		"sql-1MiB":       bash("psql -c 'select " + strings.Repeat("lower(a), ", 1<<20/10) + "1'"),
		"chain-5000":     bash(strings.Repeat("a=1 && ls $a && ", 2500) + "ls"),
	} {
		for _, agent := range []string{"", "db-inspector"} {
			payload := payloadOf(agent, call)
			b.Run(about+"/"+agent, func(b *testing.B) {
				for b.Loop() {
					answerOf(b, "", payload)
				}
			})
		}
	}
}
