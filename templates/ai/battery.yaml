format: 1
name: ai
version: 1.2.0
summary: Streaming chat on the AI SDK, with a scripted model locally
description: >-
  A chat page for signed-in users, with saved conversations, stop and retry, and one example tool. The server owns the
  prompt and the history, and limits each answer, each user and the whole app, so the bill has a ceiling. Production uses
  Anthropic's models. Locally a labelled script answers, so it needs no account and costs nothing.
category: ai
order: 55
minimum: {nextjs: 1.3.0, shadcn: 1.1.0, better-auth: 1.3.0}
detect:
  dependencies: [ai, "@ai-sdk/react"]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/docs: .App
  layer/dot_claude/skills/add-chat-tool: .App
carryOver:
  - version: 1.1.0
    path: src/app/(app)/chat/page.tsx
    step: Take the `key` off <Chat>, or a refresh wipes the draft. On the grid around it, replace items-start with lg:flex-1, so that the chat fills the window.
upgrade:
  "1.2.0": |
    The chat counts each user's messages in a new table. Run `{{.Project.Run}} setup`, commit drizzle/, and run `{{.Project.Run}} db:migrate` on each deployed database before this code goes live.
app:
  requires: [nextjs, ui, database, auth, rate-limit]
  seed:
    - src/app/(app)/chat
    - src/lib/ai/settings.ts
    - src/lib/ai/tools.ts
  slots:
    lintPlugins: [{path: scripts/checks/ai.grit}]
    schema: [{from: "@/lib/ai/schema", order: 40}]
    env:
      - name: AI_SCRIPTED
        local: "true"
        standIn: true
        note: While true, a script answers in the chat and no model is called. A deployed app ignores it.
      - {name: AI_API_KEY, service: Anthropic, note: "An API key from the Claude Console."}
      - {name: AI_MODEL, service: Anthropic, note: "A model's id, such as claude-sonnet-5-5."}
    limitsInUse: [{name: chatMessagesPerDay}]
    nav: [{label: Chat, href: /chat, area: app, order: 20}]
    events: [{import: chatEvents, from: "@/lib/ai/events"}]
