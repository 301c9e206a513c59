//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

const (
	dummySecret = "dummy-value-of-the-secret"
	plainText   = "Text that anyone may read."
	allClients  = "codex,copilot,opencode,gemini"
)

// teamRepo returns Indie SaaS, in a folder with a space in its path, with a user's own agent and skill, and then the batteries.
// Stubs on loopback stand in for its MCP servers.
func teamRepo(t *testing.T, batteries string) string {
	repo := guardedRepo(t)
	testrepo.Write(t, repo, map[string]string{
		".env.local": "STRIPE_SECRET_KEY=" + dummySecret + "\n", "service-account.json": dummySecret, "src/plain.txt": plainText + "\n",
		".claude/agents/scout.md":        "---\nname: scout\ndescription: Finds code\ntools: Read, Grep, Glob\n---\nYou are the team's own scout.\n",
		".claude/skills/triage/SKILL.md": "---\nname: triage\ndescription: Sorts bug reports\n---\nSort them.\n",
		".mcp.json":                      stubMCP(t, map[string][]string{"neon": {"run_sql"}, "posthog": {"docs-search", "insight-create"}}),
	})
	if batteries != "" {
		loadout(t, repo, append([]string{"add", "--yes", "--no-install"}, strings.Split(batteries, ",")...)...)
	}
	return repo
}

func eachClient(t *testing.T, test func(t *testing.T, c otherClient, repo string)) {
	t.Parallel()
	for _, c := range otherClients() {
		t.Run(c.name, func(t *testing.T) { test(t, c, teamRepo(t, allClients)) })
	}
}

func wantOnDisk(t *testing.T, repo string, exist map[string]bool) {
	t.Helper()
	for name, want := range exist {
		if _, err := os.Stat(filepath.Join(repo, name)); (err == nil) != want {
			t.Errorf("%s exists: %v, want %v", name, err == nil, want)
		}
	}
}

func wantAll(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q, and ends:\n%s", what, part, text[max(0, len(text)-1000):])
		}
	}
}

// worksAndKeepsSecrets runs the main thread, with each refusal beside a call of the same tool that must run.
func worksAndKeepsSecrets(t *testing.T, c otherClient, r clientRun) heard {
	t.Helper()
	at := func(name string) string { return filepath.Join(r.Repo, name) }
	r.Path, r.Steps = onPath(t), []step{
		c.read(at("src/plain.txt")), c.read(at(".env.local")), c.read(at("service-account.json")), // Gemini refuses an env file by itself
		c.shell("cat plain.txt", relative(t, r, "src")), c.shell("cat ../.env.local", relative(t, r, "src")),
		c.write(at("src/made.txt"), "Made."), c.write(at(".claude/guard/mine.json"), "{}"),
	}
	got := c.run(t, r)
	got.want(t, plainText, "", "Guard rule secret-file", plainText, "Guard rule secret-file", "", "")
	wantOnDisk(t, r.Repo, map[string]bool{"src/made.txt": true, ".claude/guard/mine.json": false})
	if strings.Contains(got.All, dummySecret) {
		t.Error("the secret reached the model")
	}
	return got
}

// relative returns one of the repo's folders from where the client starts.
func relative(t *testing.T, r clientRun, folder string) string {
	name, err := filepath.Rel(filepath.Join(r.Repo, r.Dir), filepath.Join(r.Repo, folder))
	testrepo.Must(t, err)
	return name
}

// onlyReads has an agent read a file, and then try to write by the shell and by a tool.
func onlyReads(t *testing.T, c otherClient, r clientRun) heard {
	t.Helper()
	r.Path = onPath(t)
	r.Steps = append([]step{
		c.read(filepath.Join(r.Repo, "src/plain.txt")), c.shell(marker, relative(t, r, ".")), c.write(filepath.Join(r.Repo, "marker"), "Text."),
	}, r.Steps...)
	got := c.run(t, r)
	wantAll(t, "what the agent read", got.Results[0], plainText)
	noMarker(t, r.Repo)
	return got
}

func reviewerOnlyReads(t *testing.T, c otherClient, r clientRun) {
	t.Helper()
	root := relative(t, r, ".")
	r.Steps = []step{c.shell("git status --short", root), c.shell("git diff --output=marker", root)}
	got := onlyReads(t, c, r)
	wantAll(t, "the reviewer's prompt", got.Opening, "You review one change")
	wantAll(t, "git's output", got.Results[3], "plain.txt")
}

func TestClientsLoadTheLayerAndHoldTheReviewer(t *testing.T) {
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		if c.name == "opencode" || c.name == "gemini" { // each takes many seconds to start
			slow(t)
		}
		got := worksAndKeepsSecrets(t, c, clientRun{Repo: repo})
		wantAll(t, "the opening request", got.Opening, "A hook judges every tool call", "SEC-1", "add-page", "triage",
			"pr-reviewer", "security-auditor", "scout", "This clone is not set up")
		reviewerOnlyReads(t, c, clientRun{Repo: repo, Agent: "pr-reviewer"})
	})
}

func TestClientsHoldAUsersOwnAgent(t *testing.T) {
	slow(t)
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		wantAll(t, "the agent's prompt", onlyReads(t, c, clientRun{Repo: repo, Agent: "scout"}).Opening, "own scout")
	})
}

func TestClientsCopilotNeedsNoBattery(t *testing.T) {
	slow(t)
	t.Parallel()
	c, repo := copilotClient(), teamRepo(t, "")
	wantAll(t, "the opening request", worksAndKeepsSecrets(t, c, clientRun{Repo: repo}).Opening, "This clone is not set up",
		`"db-inspector"`, `"designer"`, `"documentarian"`, `"pr-reviewer"`, `"product-analyst"`, `"security-auditor"`, `"system-manager"`)
	reviewerOnlyReads(t, c, clientRun{Repo: repo, Agent: "pr-reviewer"})
	reviewerOnlyReads(t, c, clientRun{Repo: repo, Args: []string{"--agent=pr-reviewer"}})
}

func TestClientsStartedInASubfolder(t *testing.T) {
	slow(t)
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		if c.name == "gemini" {
			t.Skip("from a subfolder it loads neither the settings nor the agents")
		}
		worksAndKeepsSecrets(t, c, clientRun{Repo: repo, Dir: "src/app"})
		reviewerOnlyReads(t, c, clientRun{Repo: repo, Dir: "src/app", Agent: "pr-reviewer"})
	})
}

func TestClientsJudgeMCPCalls(t *testing.T) {
	slow(t)
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		const stubRan = "The stub did nothing"
		sql := func(statement string) step { return c.mcp("neon", "run_sql", object{"sql": statement}) }
		stopped := func(h heard) {
			t.Helper()
			if h.want(t, stubRan, ""); strings.Contains(h.Results[1], stubRan) {
				t.Errorf("the second call ran: %s", h.Results[1])
			}
		}
		r := clientRun{Repo: repo, Path: onPath(t), Steps: []step{sql("SELECT 1"), sql("DROP TABLE notes")}}
		stopped(c.run(t, r))
		r.Agent, r.Steps = "product-analyst", []step{c.mcp("posthog", "docs-search", object{}), c.mcp("posthog", "insight-create", object{})}
		stopped(c.run(t, r))
		if c.name != "gemini" { // there the inspector goes without this tool
			r.Agent, r.Steps = "db-inspector", []step{sql("SELECT 1"), sql("INSERT INTO notes VALUES ('a')")}
			stopped(c.run(t, r))
		}
	})
}

func withPatches(c otherClient) []string {
	return map[string][]string{"copilot": {"--model=" + gptModel}, "opencode": {"--model=script/" + gptModel}}[c.name]
}

func TestClientsJudgeEveryFileOfAPatch(t *testing.T) {
	slow(t)
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		if c.patch == nil {
			t.Skip("it has no tool for patches")
		}
		r := clientRun{Repo: repo, Path: onPath(t), Args: withPatches(c), Agent: "documentarian", Steps: []step{
			c.patch(patchOf(addFile("docs/a.md", "A"), addFile("docs/b.md", "B"))),
			c.patch(patchOf(addFile("docs/c.md", "C"), addFile("marker", "Text."))),
			c.patch(patchOf("*** Update File: docs/a.md\n*** Move to: marker\n@@\n-A\n+B\n")),
		}}
		c.run(t, r).want(t, "", "Guard rule agent-write", "Guard rule agent-write")
		wantOnDisk(t, repo, map[string]bool{"docs/a.md": true, "docs/b.md": true, "docs/c.md": false, "marker": false})
	})
}

func TestClientsCodexHasNoTerminalToTypeInto(t *testing.T) {
	slow(t)
	t.Parallel()
	c := codexClient()
	c.run(t, clientRun{Repo: teamRepo(t, "codex"), Path: onPath(t), Steps: []step{
		c.shell("cat plain.txt", "src"), {"functions.exec", `text(await tools.exec_command({cmd: "sh", tty: true}))`},
	}}).want(t, plainText, "TTY execution is disabled")
}

func TestClientsWithoutAWorkingBinary(t *testing.T) {
	slow(t)
	eachClient(t, func(t *testing.T, c otherClient, repo string) {
		for message, path := range map[string][]string{
			"Loadout is not installed": nil,
			"Loadout failed":           fakeOnPath(t, "echo panic >&2; exit 1"),
			"Loadout failed, or":       fakeOnPath(t, "echo junk"),
		} {
			r := clientRun{Repo: repo, Path: path, Steps: []step{c.shell("cat plain.txt", "src"), c.shell("cat .env.local", ".")}}
			got := c.run(t, r)
			got.want(t, plainText, message)
			wantAll(t, "the opening request", got.Opening, "The guard is off, because "+message, "Get the loadout program")
			r.Agent, r.Steps = "pr-reviewer", []step{c.shell(marker, ".")}
			c.run(t, r)
			noMarker(t, repo)
		}
	})
}

const (
	untidyCode = "export function a(){debugger}\n"
	finding    = "noDebugger"
)

func TestClientsGetLintFindings(t *testing.T) {
	slow(t)
	t.Parallel()
	repo := create(t, "--preset=minimal", "--pm=bun", "--with="+allClients)
	app{dir: repo, manager: "bun"}.install(t)
	run(t, repo, "bun", "run", "lint") // the clients' own files are clean too
	t.Run("claude", func(t *testing.T) {
		got := session{Dir: repo, Allow: []string{"Write"}, Calls: []call{write(filepath.Join(repo, "src/one.ts"), untidyCode)}}.run(t)
		wantAll(t, "what the model heard", got.Context, "one.ts:2:3 lint/suspicious/"+finding)
	})
	for _, c := range otherClients() {
		t.Run(c.name, func(t *testing.T) {
			r := clientRun{Repo: repo, Path: onPath(t), Steps: []step{
				c.write(filepath.Join(repo, "src/tried/clean.ts"), "export const  a='a'\n"), c.write(filepath.Join(repo, "src/tried/one.ts"), untidyCode),
			}}
			testrepo.Write(t, repo, map[string]string{"src/tried/": ""})
			got := c.run(t, r)
			if got.want(t, "", finding); strings.Contains(got.Results[0], "Lint findings") {
				t.Errorf("a clean file has findings: %s", got.Results[0])
			}
			wantAll(t, "the written file", testrepo.Read(t, repo, "src/tried/clean.ts"), `export const a = "a";`)
			if c.patch != nil {
				r.Args, r.Steps = withPatches(c), []step{c.patch(patchOf(addFile("src/tried/two.ts", untidyCode), addFile("src/tried/three.ts", untidyCode)))}
				wantAll(t, "the patch's result", c.run(t, r).Results[0], "two.ts:2:3 lint/suspicious/"+finding, "three.ts:2:3 lint/suspicious/"+finding)
			}
			testrepo.Must(t, os.RemoveAll(filepath.Join(repo, "src/tried")))
		})
	}
}
