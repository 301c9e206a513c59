package hook

import (
	"cmp"
	"slices"
	"strings"

	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/guard"
	"loadout/internal/guard/policy"
)

// Tools that other clients have and Claude Code does not.
const (
	deleteTool  = "Delete"
	typingTool  = "write_stdin" // sends text to a program that is running
	sessionTool = "session"     // keeps notes, waits, or reads what the agent's own command has printed
)

// builtInTools lists a client's own tools, as NAME=THEIRS. NAME is what policies and Claude Code call the tool.
func builtInTools(name string) string {
	switch name {
	case client.Codex:
		return "Bash=Bash Edit=apply_patch Read=view_image Agent=spawn_agent|collaborationspawn_agent write_stdin=write_stdin " +
			"session=update_plan|tool_search|wait|clocksleep|clock__curr_time"
	case client.Copilot: // it gives most of them Claude Code's names
		return "PowerShell=powershell Grep=rg Edit=apply_patch WebFetch=web_fetch WebSearch=web_search Skill=skill " +
			"write_stdin=write_bash|write_powershell session=TodoWrite|sql|report_intent|task_complete|read_bash|list_bash|stop_bash"
	case client.OpenCode:
		return "Bash=bash Read=read Grep=grep Glob=glob|list Write=write Edit=edit|apply_patch MultiEdit=multiedit " +
			"WebFetch=webfetch WebSearch=websearch Agent=task Skill=skill session=todowrite|todoread"
	case client.Gemini:
		return "Bash=run_shell_command Read=read_file Grep=grep_search|search_file_content|read_many_files Glob=glob|list_directory " +
			"Write=write_file Edit=replace WebFetch=web_fetch WebSearch=google_web_search Agent=invoke_agent Skill=activate_skill"
	}
	return "Bash=Shell Edit=StrReplace|ApplyPatch NotebookEdit=EditNotebook Delete=Delete Agent=Task" // Cursor
}

// claudeName returns Claude Code's name for a client's built-in tool, or "" if it has none.
func (p *payload) claudeName() string {
	if p.Event == cursorMCPEvent {
		return ""
	}
	for entry := range strings.FieldsSeq(builtInTools(p.client)) {
		if name, theirs, _ := strings.Cut(entry, "="); policy.Word(theirs, p.Tool) {
			return name
		}
	}
	if claude.Tools.Has(p.Tool) {
		return p.Tool
	}
	return ""
}

// The names that the clients give to one argument.
const (
	fileFields    = "file_path filePath path notebook_path target_notebook"
	folderFields  = "path paths dir_path file_path target_directory"
	workdirFields = "workdir dir_path working_directory cwd"
	oldFields     = "old_string old_str oldString"
	newFields     = "content contents file_text new_string new_str newString new_source insert_text"
	agentFields   = "subagent_type agent_type agent_name"
)

// texts returns every string that the fields hold, alone or in a list.
func texts(input object, fields string) (found []string) {
	for field := range strings.FieldsSeq(fields) {
		list, _ := input[field].([]any)
		for _, value := range append(list, input[field]) {
			if s, _ := value.(string); s != "" {
				found = append(found, s)
			}
		}
	}
	return found
}

func firstText(input object, fields string) string { return cmp.Or(texts(input, fields)...) }

// ToolCall turns the use of a tool into the guard's terms. The tool has its name in Claude Code, and the arguments of any client.
func ToolCall(tool string, input map[string]any) guard.Call {
	call := guard.Call{Tool: tool, Input: input}
	if _, given := input["url"]; given {
		address, _ := input["url"].(string) // anything else is no address that a policy allows
		call.URL = &address
	}
	switch tool {
	case "Bash", "Monitor", "PowerShell":
		call.Kind, call.Command, call.PowerShell = guard.Run, firstText(input, "command"), tool == "PowerShell"
	case typingTool:
		call.Kind, call.Command = guard.Type, firstText(input, "chars input")
	case "Read":
		call.Kind, call.Paths = guard.Read, texts(input, fileFields)
	case "Grep":
		call.Kind, call.Paths, call.Query = guard.Search, texts(input, folderFields), firstText(input, "pattern")
		call.Globs, call.NoIgnore = texts(input, "glob include include_pattern"), input["no_ignore"] == true
		call.NamesOnly = policy.Word("files_with_matches|count", firstText(input, "output_mode")) || input["names_only"] == true
	case "Glob":
		call.Kind, call.Paths, call.NamesOnly = guard.Search, globPaths(input), true
	case "Write", "Edit", "MultiEdit", "NotebookEdit", deleteTool:
		call.Kind, call.Edits = guard.Write, fileEdits(tool, input)
	case "WebFetch", "WebSearch":
		call.Kind, call.Query = guard.Fetch, firstText(input, "query")
	case "Agent", "Task", "Skill":
		call.Kind = guard.Delegate
	default:
		if strings.HasPrefix(tool, claude.MCPPrefix) {
			call.Kind = guard.MCP
		}
	}
	return call
}

func globPaths(input object) []string {
	pattern, paths := firstText(input, "pattern glob_pattern"), texts(input, folderFields)
	if strings.HasPrefix(pattern, "/") {
		return []string{pattern}
	}
	if paths == nil {
		paths = []string{"."}
	}
	for i := range paths {
		paths[i] += "/" + pattern
	}
	return paths
}

func fileEdits(tool string, input object) (edits []guard.Edit) {
	for _, patch := range texts(input, "patchText patch input command") {
		edits = append(edits, guard.PatchEdits(patch)...)
	}
	edit := guard.Edit{Added: firstText(input, newFields), Delete: tool == deleteTool}
	switch tool {
	case "Write":
		edit.Whole = true
		edit.Apply = func(string) (string, bool) { return edit.Added, true }
	case "Edit":
		from, count := firstText(input, oldFields), 1
		if slices.Contains([]any{input["replace_all"], input["replaceAll"], input["allow_multiple"]}, any(true)) {
			count = -1
		}
		edit.Apply = func(old string) (string, bool) {
			old = strings.ReplaceAll(old, "\r\n", "\n")
			return strings.Replace(old, from, edit.Added, count), from != "" && strings.Contains(old, from)
		}
	case "MultiEdit":
		parts, _ := input["edits"].([]any)
		for _, part := range parts {
			fields, _ := part.(object)
			edit.Added += "\n" + firstText(fields, newFields)
		}
	}
	for _, edit.Path = range texts(input, fileFields) {
		edits = append(edits, edit)
	}
	return edits
}
