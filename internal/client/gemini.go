package client

import "strings"

// GeminiMCPTool returns the name by which an agent's file gives a server's tool, or with "*" all of them.
func GeminiMCPTool(server, tool string) string {
	name := "mcp_" + strings.TrimPrefix(strings.ReplaceAll(server, " ", "_")+"_"+tool, "mcp_")
	if len(name) > 63 && tool != "*" { // Gemini shortens it in this way
		return name[:30] + "..." + name[len(name)-30:]
	}
	return name
}

// GeminiRejects reports whether an MCP entry in a tool list makes Gemini reject the whole agent.
// Gemini takes the server's name to end at the first underscore, and allows a star only in place of all the rest.
func GeminiRejects(entry string) bool {
	rest, isMCP := strings.CutPrefix(entry, "mcp_")
	server, tool, _ := strings.Cut(rest, "_")
	return isMCP && rest != "*" && (server == "" || tool == "" || (tool != "*" && strings.Contains(rest, "*")))
}
