format: 1
name: core
version: 1.3.0
summary: Review, security and documentation agents, with the rules they judge by
description: >-
  Four agents for any repo in any language: pr-reviewer, security-auditor, documentarian and system-manager.
  They work from written rules with stable ids, so a review cites SEC-2 instead of stating an opinion, and a
  correction that you give twice becomes a rule. Solved problems go into docs/solutions, where the next session
  finds them.
category: agents
order: 0
requires: [guard]
detect:
  always: true
uses: [stack, nextjs, go, design, database, auth, payments, postgres, better-auth]
seed: [docs/solutions]
when:
  layer/dot_claude/settings.json.tmpl: or .Has.stack .Project.Checks
