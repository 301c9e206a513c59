format: 1
name: gemini
version: 1.0.0
summary: The same instructions, skills, agents, servers and guard in Gemini CLI
description: >-
  Derives Gemini CLI's files from .claude/ and .mcp.json, your own agents and edits included, and keeps them current.
  Gemini does not tell the guard which agent is calling, so a restricted agent gets only the tools that cannot
  write. Your .gemini/settings.json keeps every byte.
category: clients
order: 96
client: gemini
requires: [guard]
minimum: {guard: 1.3.0}
uses: [nextjs, format-on-edit]
detect:
  files: [GEMINI.md, .geminiignore, .gemini/settings.json, ".gemini/*/*", ".gemini/skills/*/SKILL.md"]
