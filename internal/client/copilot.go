package client

import (
	"strings"

	"loadout/internal/client/claude"
)

// The names by which an agent's file gives Copilot's own tools, those of VS Code included. Letter case does not matter.
const (
	copilotWriters claude.Names = "execute shell bash powershell runcommands runinterminal runcommands-runinterminal " +
		"edit create write multiedit notebookedit apply_patch editfiles edit-editfiles createfile create-createfile createdirectory " +
		"agent custom-agent task runsubagent write_agent"
	copilotOthers claude.Names = "read view readfile notebookread search grep rg glob codebase filesearch textsearch " +
		"web web_fetch web_search webfetch websearch skill sql session_store_sql todo todos todowrite update_todo " +
		"read_bash stop_bash list_bash read_powershell stop_powershell list_powershell read_agent list_agents"
)

// CopilotWrites reports whether an entry of an agent's tool list gives one of Copilot's tools that can change things.
// Copilot takes "server/name" for its own tool of that name whenever no running server has it.
func CopilotWrites(entry string) bool {
	return copilotWriters.Has(strings.ToLower(entry[strings.LastIndex(entry, "/")+1:]))
}

// CopilotMCPTool returns the entry for a server's tool. One that Copilot could take for its own, as it would "db/execute"
// for its shell, is written as the model sees it.
func CopilotMCPTool(server, tool string) string {
	if CopilotWrites(tool) || copilotOthers.Has(strings.ToLower(tool)) {
		return strings.NewReplacer(".", "-", " ", "-").Replace(server) + "-" + tool
	}
	return server + "/" + tool
}
