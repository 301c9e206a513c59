//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// otherClient is a real coding agent other than Claude Code, and how a model spells its tools.
type otherClient struct {
	name    string
	program string // a pattern, under the node_modules of "make clients"
	api     modelAPI
	// launch returns the arguments, the environment and the files in HOME for a headless run in which every tool is approved,
	// and in which the user has trusted the repo and accepted its hooks and agents.
	launch func(t *testing.T, repo, url string) (args, env []string, home map[string]string)

	shell    func(line, dir string) step
	read     func(path string) step
	write    func(path, content string) step
	mcp      func(server, tool string, input object) step
	delegate func(agent string) step
	patch    func(text string) step // offered to GPT models

	finish         step // the call by which a subagent ends, if it needs one
	agentsRunAside bool // the main thread does not wait for a subagent
}

func otherClients() []otherClient {
	return []otherClient{codexClient(), copilotClient(), openCodeClient(), geminiClient()}
}

func addFile(path, content string) string {
	return "*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+") + "\n"
}

func patchOf(parts ...string) string {
	return "*** Begin Patch\n" + strings.Join(parts, "") + "*** End Patch\n"
}

func codexClient() otherClient {
	// Its models call most tools from a script.
	script := func(tool string, input any) step {
		return step{"functions.exec", "text(await tools." + tool + "(" + encode(input) + "))"}
	}
	shell := func(line, dir string) step { return script("exec_command", object{"cmd": line, "workdir": dir}) }
	return otherClient{
		name: "codex", program: "@openai/codex/bin/codex.js", api: responsesAPI, agentsRunAside: true,
		launch: func(_ *testing.T, repo, url string) (args, env []string, home map[string]string) {
			return []string{"exec", "--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox", mainMarker},
				[]string{"SCRIPT_KEY=dummy"}, map[string]string{".codex/config.toml": fmt.Sprintf(`model_provider = "script"
check_for_update_on_startup = false
analytics = {enabled = false}
feedback = {enabled = false}
features = {apps = false, remote_plugin = false, enable_request_compression = false, unbounded_connection_retries = false}
model_providers.script = {name = "script", base_url = "%s/v1", env_key = "SCRIPT_KEY", request_max_retries = 0, stream_max_retries = 0}
projects.%q.trust_level = "trusted"
`, url, repo)}
		},
		shell: shell,
		read:  func(path string) step { return shell("cat '"+path+"'", ".") },
		write: func(path, content string) step { return script("apply_patch", patchOf(addFile(path, content))) },
		patch: func(text string) step { return script("apply_patch", text) },
		mcp: func(server, tool string, input object) step {
			return script(strings.ReplaceAll("mcp__"+server+"__"+tool, "-", "_"), input)
		},
		delegate: func(agent string) step {
			return step{"collaboration.spawn_agent", object{"agent_type": agent, "task_name": "script", "fork_turns": "none", "message": agentMarker}}
		},
	}
}

func copilotClient() otherClient {
	return otherClient{
		name: "copilot", program: "@github/copilot-*/copilot", api: chatAPI,
		launch: func(_ *testing.T, repo, url string) (args, env []string, home map[string]string) {
			return []string{"--prompt", mainMarker, "--allow-all-tools", "--allow-all-paths", "--disable-client-telemetry"},
				[]string{
					"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4.5",
					"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=dummy",
					"XDG_CACHE_HOME=" + filepath.Join(machine.home, "copilot"), // it unpacks itself there, once
				},
				map[string]string{".copilot/config.json": encode(object{"trustedFolders": []string{repo}})}
		},
		shell: func(line, dir string) step {
			return step{"bash", object{"command": "cd " + dir + " && " + line, "description": "Run it"}}
		},
		read:  func(path string) step { return step{"view", object{"path": path}} },
		write: func(path, content string) step { return step{"create", object{"path": path, "file_text": content}} },
		patch: func(text string) step { return step{"apply_patch", text} },
		mcp:   func(server, tool string, input object) step { return step{server + "-" + tool, input} },
		delegate: func(agent string) step {
			return step{"task", object{"agent_type": agent, "name": "script", "description": "Run it", "prompt": agentMarker, "mode": "sync"}}
		},
	}
}

func openCodeClient() otherClient {
	return otherClient{
		name: "opencode", program: "opencode-*-*/bin/opencode", api: chatAPI,
		launch: func(_ *testing.T, _, url string) (args, env []string, home map[string]string) {
			provider := object{
				"npm": "@ai-sdk/openai-compatible", "models": object{"script": object{}, gptModel: object{}},
				"options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
			}
			return []string{"run", "--title=script", "--auto", mainMarker},
				[]string{
					"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
					"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				},
				map[string]string{".config/opencode/opencode.json": encode(object{
					"model": "script/script", "provider": object{"script": provider}, "enabled_providers": []string{"script"}, "share": "disabled",
				})}
		},
		shell: func(line, dir string) step { return step{"bash", object{"command": line, "workdir": dir}} },
		read:  func(path string) step { return step{"read", object{"filePath": path}} },
		write: func(path, content string) step { return step{"write", object{"filePath": path, "content": content}} },
		patch: func(text string) step { return step{"apply_patch", object{"patchText": text}} },
		mcp:   func(server, tool string, input object) step { return step{server + "_" + tool, input} },
		delegate: func(agent string) step {
			return step{"task", object{"subagent_type": agent, "description": "Run it", "prompt": agentMarker}}
		},
	}
}

func geminiClient() otherClient {
	return otherClient{
		name: "gemini", program: "@google/gemini-cli/bundle/gemini.js", api: geminiAPI,
		launch: func(t *testing.T, repo, url string) (args, env []string, home map[string]string) {
			accepted := object{}
			files, _ := filepath.Glob(filepath.Join(repo, ".gemini/agents/*.md")) // the pattern is well formed
			for _, file := range files {
				accepted[strings.TrimSuffix(filepath.Base(file), ".md")] = fmt.Sprintf("%x", sha256.Sum256([]byte(testrepo.Read(t, "", file))))
			}
			return []string{"--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt", mainMarker},
				[]string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_CLI_NO_RELAUNCH=true"},
				map[string]string{
					".gemini/trustedFolders.json":         encode(object{repo: "TRUST_FOLDER"}),
					".gemini/acknowledgments/agents.json": encode(object{repo: accepted}),
					".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}},
						"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
						"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}`,
				}
		},
		shell: func(line, dir string) step {
			return step{"run_shell_command", object{"command": line, "dir_path": dir}}
		},
		read: func(path string) step { return step{"read_file", object{"file_path": path}} },
		write: func(path, content string) step {
			return step{"write_file", object{"file_path": path, "content": content}}
		},
		mcp: func(server, tool string, input object) step { return step{"mcp_" + server + "_" + tool, input} },
		delegate: func(agent string) step {
			return step{"invoke_agent", object{"agent_name": agent, "prompt": agentMarker}}
		},
		finish: step{"complete_task", object{"result": "Finished."}},
	}
}

// gptModel is a name for which Copilot and OpenCode offer apply_patch in place of their other editing tools.
const gptModel = "gpt-5.5"

// clientRun is one headless run. The model is a script, but hooks and tool calls really run: script harmless calls only.
type clientRun struct {
	Repo  string
	Dir   string   // where the client starts, from the repo's root
	Path  []string // folders to put first on PATH
	Args  []string
	Agent string // the subagent that makes the calls; default: the main thread
	Steps []step
}

// heard is what reached the model, as JSON.
type heard struct {
	Opening string   // before the first call, on the thread that made the calls
	Results []string // one for each step
	All     string   // on any thread
}

func (c otherClient) run(t *testing.T, r clientRun) heard {
	t.Helper()
	programs, _ := filepath.Glob(filepath.Join(machine.root, ".tools/clients/node_modules", c.program)) // the pattern is well formed
	if len(programs) == 0 {
		t.Fatalf(`%s is missing, so run "make clients"`, c.name)
	}
	thread, script := mainMarker, map[string][]step{mainMarker: r.Steps}
	if r.Agent != "" {
		thread, script = agentMarker, map[string][]step{mainMarker: {c.delegate(r.Agent)}, agentMarker: r.Steps}
	}
	model, dir := newScriptedModel(t, c, script), filepath.Join(r.Repo, r.Dir)
	args, env, files := c.launch(t, r.Repo, model.url)
	cmd := command(t, dir, programs[0], append(args, r.Args...)...)
	cmd.Env = slices.Concat(env, newDeadEnd(t).env(), []string{
		"HOME=" + testrepo.Dir(t, files), "TMPDIR=" + testrepo.Dir(t, nil), "PWD=" + dir, "SHELL=" + program(t, "bash", "bash"),
		"PATH=" + strings.Join(append(slices.Clone(r.Path), machine.path), string(os.PathListSeparator)),
		"NO_COLOR=1", "DO_NOT_TRACK=1", "npm_config_offline=true",
	})
	stdout, stderr := output(t, cmd)

	model.mu.Lock()
	defer model.mu.Unlock()
	requests := model.requests[thread]
	if len(requests) == 0 {
		t.Fatalf("%s never reached the model\n%s%s", thread, stdout, stderr)
	}
	h := heard{Opening: requests[0], All: strings.Join(slices.Concat(model.requests[mainMarker], model.requests[agentMarker]), "\n")}
	for n, s := range r.Steps {
		h.Results = append(h.Results, resultOf(requests[len(requests)-1], callID(thread, n), callID(thread, n+1)))
		if h.Results[n] == "" {
			t.Fatalf("%s %v got no result\n%s%s", s.tool, s.input, stdout, stderr)
		}
	}
	return h
}

// want fails the test unless each step's result has its text. An empty one asks for nothing.
func (h heard) want(t *testing.T, texts ...string) {
	t.Helper()
	if len(texts) != len(h.Results) {
		t.Fatalf("%d texts given for %d steps", len(texts), len(h.Results))
	}
	for n, result := range h.Results {
		if !strings.Contains(result, texts[n]) {
			t.Errorf("the result of step %d lacks %q:\n%s", n, texts[n], result)
		}
	}
}
