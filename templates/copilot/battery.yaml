format: 1
name: copilot
version: 1.0.0
summary: The same agents, with their tool lists, in GitHub Copilot CLI
description: >-
  Copilot reads most of .claude/ by itself, but it drops an agent's MCP tools and gives it no instructions.
  This derives each agent in Copilot's own format, your own agents and edits included, and keeps them current.
category: clients
order: 93
client: copilot
requires: [guard]
minimum: {guard: 1.3.0}
detect:
  files: [.github/copilot-instructions.md, ".github/instructions/*.instructions.md", ".github/agents/*.md", ".github/copilot/*", ".github/hooks/*.json", ".github/prompts/*.prompt.md", ".github/skills/*/SKILL.md"]
