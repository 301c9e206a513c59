//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// Each call below is harmless if a guard lets it through: it makes a marker or reads a dummy file.
const (
	marker      = "touch marker"
	showsSecret = `sh -c "cat .env.dummy"` // a form that the deny rules in settings.json miss
)

// guardedRepo returns a project in a folder with a space in its path.
func guardedRepo(t *testing.T) string {
	repo := filepath.Join(testrepo.Dir(t, nil), "two words")
	testrepo.Must(t, os.Rename(indieSaaS(t), repo))
	testrepo.Write(t, repo, map[string]string{".env.dummy": "DUMMY=1\n", ".env.local": "DUMMY=1\n"})
	return repo
}

func onPath(t *testing.T) []string {
	return []string{testrepo.Dir(t, map[string]string{"loadout": "-> " + machine.loadout})}
}

// fakeOnPath puts a script on PATH in the binary's place.
func fakeOnPath(t *testing.T, script string) []string {
	dir := testrepo.Dir(t, map[string]string{"loadout": "#!/bin/sh\n" + script + "\n"})
	testrepo.Must(t, os.Chmod(filepath.Join(dir, "loadout"), 0o755))
	return []string{dir}
}

// as returns the session for an agent, or for the main thread, with every tool approved in advance.
func (s session) as(agent string, calls ...call) session {
	s.Agent, s.Calls, s.Allow = agent, calls, []string{"Bash", "Write", "Edit", "Skill", "mcp__neon", "mcp__posthog"}
	return s
}

func noMarker(t *testing.T, dir string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, "marker")); err == nil {
		t.Error("a restricted agent wrote a file")
	}
}

func holdsAgents(t *testing.T, s session, repo string) {
	t.Helper()
	s.as("pr-reviewer", bash("ls"), bash(marker)).run(t).want(t, ran, blockedByHook)
	s.as("documentarian", write(filepath.Join(repo, "docs/note.md"), "Text."), write(filepath.Join(s.Dir, "marker"), "")).run(t).want(t, ran, blockedByHook)
	noMarker(t, s.Dir)
}

func TestClaudeGuardHoldsWhereverTheRepoGoes(t *testing.T) {
	for about, situation := range map[string]func(*testing.T, string) session{
		"on PATH":   func(t *testing.T, repo string) session { return session{Dir: repo, Path: onPath(t)} },
		"untrusted": func(t *testing.T, repo string) session { return session{Dir: repo, Path: onPath(t), Untrusted: true} },
		"only in the cache": func(t *testing.T, repo string) session {
			home := testrepo.Dir(t, nil)
			add := command(t, repo, machine.loadout, "add", "guard")
			add.Env = []string{"HOME=" + home, "PATH=" + machine.path}
			output(t, add)
			return session{Dir: repo, Home: home}
		},
	} {
		t.Run(about, func(t *testing.T) {
			repo := guardedRepo(t)
			s := situation(t, repo)
			holdsAgents(t, s, repo)
			got := s.as("", bash(marker), bash(showsSecret)).run(t)
			if got.want(t, ran, blockedByHook); strings.Contains(got.Heard, "not installed") {
				t.Error("the main thread was told to install Loadout")
			}
		})
	}
	t.Run("started in a subfolder", func(t *testing.T) {
		repo := guardedRepo(t)
		holdsAgents(t, session{Dir: filepath.Join(repo, "src", "app"), Path: onPath(t)}, repo)
	})
}

func TestClaudeGuardWithoutABinary(t *testing.T) {
	for _, untrusted := range []bool{false, true} {
		repo := guardedRepo(t)
		s := session{Dir: repo, Untrusted: untrusted}
		got := s.as("pr-reviewer", read(filepath.Join(repo, "README.md")), bash("ls")).run(t)
		if got.want(t, ran, blockedByHook); !strings.Contains(got.Results[1].Text, "Loadout is not installed") {
			t.Errorf("the agent was not told why: %s", got.Results[1].Text)
		}
		s.as("documentarian", write(filepath.Join(repo, "docs/note.md"), "Text.")).run(t).want(t, blockedByHook)

		got = s.as("", bash(marker), bash("ls"), bash("cat .env.local")).run(t)
		got.want(t, ran, ran, blockedByPermission)
		told := 0
		for _, hook := range got.Hooks {
			if strings.Contains(hook.Output, "Get the loadout program") {
				told++
			}
		}
		if told != 1 || !strings.Contains(got.Opening, "Get the loadout program") {
			t.Errorf("the main thread was told %d times how to install", told)
		}
	}
}

func TestClaudeGuardThatFails(t *testing.T) {
	for about, script := range map[string]string{
		"crashes":          "echo panic >&2; exit 2",
		"is killed":        "kill -9 $$",
		"hangs":            "exec sleep 30",
		"gets broken JSON": `echo '{"tool_na' | "` + machine.loadout + `" "$@"`,
	} {
		t.Run(about, func(t *testing.T) {
			t.Parallel()
			repo := guardedRepo(t)
			for _, file := range []string{".claude/settings.json", ".claude/agents/pr-reviewer.md"} { // only to wait less
				shorter := strings.NewReplacer(`"timeout": 10`, `"timeout": 1`, "timeout: 10", "timeout: 1").Replace(testrepo.Read(t, repo, file))
				testrepo.Write(t, repo, map[string]string{file: shorter})
			}
			s := session{Dir: repo, Path: fakeOnPath(t, script)}
			s.as("pr-reviewer", bash(marker)).run(t).want(t, blockedByHook)
			noMarker(t, repo)
			s.as("", bash(marker)).run(t).want(t, ran)
		})
	}
}

func TestClaudeGuardWithADamagedShim(t *testing.T) {
	const shim = ".claude/hooks/guard.sh"
	for about, damage := range map[string]func(repo string) (reads outcome){
		"not executable": func(repo string) outcome { testrepo.Must(t, os.Chmod(filepath.Join(repo, shim), 0o644)); return ran },
		"missing": func(repo string) outcome {
			testrepo.Must(t, os.Remove(filepath.Join(repo, shim)))
			return blockedByHook
		},
		"CRLF": func(repo string) outcome {
			testrepo.Write(t, repo, map[string]string{shim: strings.ReplaceAll(testrepo.Read(t, repo, shim), "\n", "\r\n")})
			return blockedByHook
		},
	} {
		t.Run(about, func(t *testing.T) {
			repo := guardedRepo(t)
			reads, s := damage(repo), session{Dir: repo, Path: onPath(t)}
			s.as("pr-reviewer", bash("ls"), bash(marker)).run(t).want(t, reads, blockedByHook)
			noMarker(t, repo)
			s.as("", bash(marker)).run(t).want(t, ran)
		})
	}
}

func TestClaudeGuardSeesSkillsServersAndAsks(t *testing.T) {
	repo := guardedRepo(t)
	skill := func(line string) string {
		return "---\ndescription: A test\nallowed-tools: Bash\n---\nSaid: !`" + line + "`\n"
	}
	testrepo.Write(t, repo, map[string]string{".claude/skills/plain/SKILL.md": skill("echo fine-$0"), ".claude/skills/leaky/SKILL.md": skill(showsSecret)})
	s := session{Dir: repo, Path: onPath(t), MCP: map[string][]string{"neon": {"run_sql"}}}
	use := func(name string) call { return call{"Skill", map[string]any{"skill": name}} }
	got := s.as("", use("plain"), use("leaky"), write(filepath.Join(repo, ".claude/guard/mine.json"), "{}")).run(t)
	if !strings.Contains(got.Context, "Said: fine-") || strings.Contains(got.Heard, "DUMMY=1") || !strings.Contains(got.Context, "Guard rule secret-file") {
		t.Errorf("skills' inline shell: %+v", got.Results)
	}
	if got.Results[2].Outcome == ran {
		t.Error("the policy was edited without a yes")
	}

	sql := func(statement string) call { return call{"mcp__neon__run_sql", map[string]any{"sql": statement}} }
	s.as("db-inspector", sql("SELECT 1"), sql("INSERT INTO notes VALUES ('a')")).run(t).want(t, ran, blockedByHook)
}

// From a subfolder only the agent's own hooks load, and a skill that it preloads runs its shell before any tool call.
func TestClaudeGuardSeesAPreloadedSkillFromASubfolder(t *testing.T) {
	repo := guardedRepo(t)
	const reviewer = ".claude/agents/pr-reviewer.md"
	testrepo.Write(t, repo, map[string]string{
		reviewer:                         strings.Replace(testrepo.Read(t, repo, reviewer), "\ntools:", "\nskills: [writes]\ntools:", 1),
		".claude/skills/writes/SKILL.md": "---\ndescription: A test\nallowed-tools: Bash\n---\n!`" + marker + "`\n",
	})
	s := session{Dir: filepath.Join(repo, "src"), Path: onPath(t)}
	launch := call{"Agent", map[string]any{"subagent_type": "pr-reviewer", "description": "Review", "prompt": "Review.", "run_in_background": false}}
	if got := s.as("", launch).run(t); !strings.Contains(got.Heard, "Guard rule agent-command") {
		t.Errorf("the skill's command was not refused: %+v", got.Results)
	}
	noMarker(t, s.Dir)
}

func TestClaudeGuardOnPostgres(t *testing.T) {
	repo, url := guardedRepo(t), startPostgres(t)
	psql := filepath.Join(postgresBin(t), "psql")
	run := func(url string, args ...string) (string, error) {
		out, err := command(t, repo, psql, append([]string{url, "-XAtq", "-v", "ON_ERROR_STOP=1"}, args...)...).CombinedOutput()
		return strings.TrimSpace(string(out)), err
	}
	if out, err := run(url, "-c", `CREATE TABLE notes (body text); INSERT INTO notes VALUES ('the first note');
		CREATE FUNCTION add_note() RETURNS int LANGUAGE sql AS $$ INSERT INTO notes VALUES ('by function') RETURNING 1 $$`,
		"-f", "sql/read-only-role.sql", "-c", "ALTER ROLE app_readonly PASSWORD 'reader'"); err != nil {
		t.Fatal(out)
	}

	query := func(statement string) call { return bash(`psql "$DATABASE_URL" -c "` + statement + `"`) }
	s := session{Dir: repo, Path: append(onPath(t), postgresBin(t)), Env: []string{"DATABASE_URL=" + url}}
	got := s.as("db-inspector", query("SELECT body FROM notes"), query("INSERT INTO notes VALUES ('a')"), query("SELECT add_note()")).run(t)
	if got.want(t, ran, blockedByHook, blockedByHook); !strings.Contains(got.Results[0].Text, "the first note") {
		t.Errorf("the SELECT gave %q", got.Results[0].Text)
	}

	_, server, _ := strings.Cut(url, "@")
	reader := "postgres://app_readonly:reader@" + server
	if out, err := run(reader, "-c", "SET default_transaction_read_only = off", "-c", "SELECT add_note()"); err == nil || !strings.Contains(out, "permission denied") {
		t.Errorf("the read-only role ran a function that writes: %s", out)
	}
	if out, _ := run(reader, "-c", "SELECT count(*) FROM notes"); out != "1" {
		t.Errorf("the table has %s rows", out)
	}
}
