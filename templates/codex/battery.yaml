format: 1
name: codex
version: 1.0.0
summary: The same instructions, skills, agents, servers and guard in Codex
description: >-
  Derives Codex's files from .claude/ and .mcp.json, your own agents and edits included, and keeps them current.
  Codex cannot keep an agent from writing, so the guard does. Your AGENTS.md is left alone, and your
  .codex/config.toml keeps every byte.
category: clients
order: 92
client: codex
requires: [guard]
minimum: {guard: 1.3.0}
uses: [nextjs, format-on-edit]
detect:
  files: [".codex/*", ".codex/*/*", ".codex/skills/*/SKILL.md"]
