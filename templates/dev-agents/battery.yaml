format: 1
name: dev-agents
version: 1.2.0
summary: Agents that run tests, debug, research libraries, document code and carry out migrations
description: >-
  Five agents for any repo in any language, each taking long, noisy work out of the main conversation. test-runner
  runs the suite on a cheap model and reports only what failed. docs-researcher answers from the documentation of the
  version that you have installed. The guard keeps both from writing, and the researcher from reading your code. debugger, doc-writer and migration-implementer
  change code, under the same policy as the main thread.
category: agents
order: 85
requires: [guard]
minimum: {guard: 1.2.0}
uses: [go]
