format: 1
name: opencode
version: 1.0.0
summary: The same instructions, agents, servers and guard in OpenCode
description: >-
  Derives entries in opencode.json from .claude/ and .mcp.json, your own agents and edits included, and keeps them
  current. One plugin calls the guard. Your own settings and comments keep every byte.
category: clients
order: 94
client: opencode
requires: [guard]
minimum: {guard: 1.3.0}
detect:
  files: [opencode.json, opencode.jsonc, ".opencode/*", ".opencode/*/*", ".opencode/*/*/SKILL.md"]
