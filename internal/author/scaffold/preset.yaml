# yaml-language-server: $schema=./preset.schema.json
format: 1
name: "NAME"
summary: Our stack and our rules
extends: BASE
batteries: [BATTERIES] # catalog names, paths from this file, or git URLs

# without: [core]
# set: {posthog.region: eu}
# replace:
#   core: {.claude/agents/pr-reviewer.md: ./our-reviewer.md}
# omit:
#   core: [.claude/skills/record-solution]
