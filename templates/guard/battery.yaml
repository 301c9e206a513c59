format: 1
name: guard
version: 1.0.0
summary: Permission rules that keep Claude Code away from secret files and the worst commands
description: >-
  Deny and ask rules in .claude/settings.json, which Claude Code enforces by itself. They refuse reads of env files,
  SSH keys and credential stores, and ask before a command discards uncommitted work or skips git hooks.
  They match the text of a command, so they stop accidents and are not a sandbox.
category: agents
order: 90
