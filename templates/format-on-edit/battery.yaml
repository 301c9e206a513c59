format: 1
name: format-on-edit
version: 1.1.0
summary: Runs the repo's own formatter on each file that an agent has just edited, and hands back its lint findings
description: >-
  One hook for every language. It comes with a language's battery, which lists that language's formatters and how to tell
  that a repo uses one. It runs only what is already installed, and needs only sh. The linters are the quick ones:
  Biome, Oxlint and Ruff. With most
  formatters it also leaves a file alone if its committed version is not formatted, so that a small edit stays a small diff.
category: agents
order: 91
