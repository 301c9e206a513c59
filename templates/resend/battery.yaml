format: 1
name: resend
version: 1.3.0
summary: Transactional email through Resend, with a local outbox
description: >-
  Sends the app's email through Resend and turns every refusal into an error, where the SDK only returns one.
  On a developer's machine messages go to files in .data/outbox instead, so sign-up and password reset need no account.
  One small template builds the text and HTML parts and escapes whatever users typed.
category: email
order: 50
provides: [email]
requires: [guard]
uses: [auth]
minimum: {nextjs: 1.3.0}
detect:
  dependencies: [resend]
  packages: {python: [resend], go: [github.com/resend/resend-go*], ruby: [resend], php: [resend/*], rust: [resend-rs], jvm: [com.resend*], dotnet: [Resend], elixir: [resend]}
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  app/scripts/checks: .Has.nextjs
  layer/dot_claude/skills/add-email: .App
  layer/docs/solutions: .App
  app/dot_gitignore: not .Has.nextjs
  app/src/lib/resend/mailer.test.ts: .Has.nextjs
  app/src/lib/resend/mailer.sandbox.test.ts: .Has.nextjs
  app/src/lib/resend/template.test.ts: .Has.nextjs
app:
  requires: [nextjs]
  slots:
    lintImports:
      - from: "resend"
        allowedIn: "src/lib/resend/**"
        message: "MAIL-1: the SDK skips the outbox, and returns its errors instead of throwing them. Use sendMail from @/lib/mail."
    mailers:
      - {import: outboxMailer, from: "@/lib/resend/mailer", order: 10}
      - {import: resendApiMailer, from: "@/lib/resend/mailer", order: 20}
    env:
      - name: EMAIL_OUTBOX
        local: "true"
        standIn: true
        note: While true, email is saved in .data/outbox and not sent. A deployed app ignores it.
      - name: RESEND_API_KEY
        service: Resend
        deployed: '{{if .Has.auth}}required{{else}}optional{{end}}'
        note: A key with sending access, from resend.com/api-keys.
      - name: EMAIL_FROM
        service: Resend
        deployed: '{{if .Has.auth}}required{{else}}optional{{end}}'
        sandbox: '@resend\.dev\b'
        note: The sender, at a domain that Resend has verified.
    envChecks: [{import: checkSender, from: "@/lib/resend/mailer"}]
