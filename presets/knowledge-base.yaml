format: 1
name: knowledge-base
summary: Docs and a blog in MDX, with editorial agents and browser tests
extends: minimal
batteries: [paper, content, playwright, github-actions]
