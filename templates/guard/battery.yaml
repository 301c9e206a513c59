format: 1
name: guard
version: 1.3.0
summary: Holds read-only agents to reading, and stops everyone's worst accidents
description: >-
  A hook that has `loadout guard` judge each tool call by its parsed command, its real paths and the agent that makes it.
  Restricted agents get an allow list; everyone is stopped before losing work, printing a secret, resetting a database,
  destroying cloud resources or publishing. A few deny rules in settings.json still apply where Loadout is not installed.
  It is a guardrail against accidents, not a sandbox.
category: agents
order: 90
uses: [stack]
shared: [docs/onboard.md]
detect:
  always: true
