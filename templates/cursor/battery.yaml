format: 1
name: cursor
version: 1.0.0
summary: The same rules, read-only agents and servers in Cursor
description: >-
  Derives Cursor's rules, agents and MCP servers from .claude/ and .mcp.json, your own included, and keeps them current.
  Cursor has no tool lists, so an agent with limits becomes read-only. It follows Cursor's documentation, and has
  not been run in Cursor.
category: clients
order: 95
client: cursor
requires: [guard]
minimum: {guard: 1.3.0}
detect:
  files: [.cursorrules, .cursorignore, ".cursor/*", ".cursor/*/*", ".cursor/*/*/*"]
