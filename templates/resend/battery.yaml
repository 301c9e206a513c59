format: 1
name: resend
version: 1.1.0
summary: Transactional email through Resend, with a local outbox
description: >-
  Sends the app's email through Resend and turns every refusal into an error, where the SDK only returns one.
  On a developer's machine messages go to files in .data/outbox instead, so password reset works with no account.
  One small template builds the text and HTML parts and escapes whatever users typed.
category: email
order: 50
provides: [email]
detect:
  dependencies: [resend]
shared: [docs/onboard.md]
seed: [docs/solutions]
when:
  layer/dot_claude/skills/add-email: .App
  layer/docs/solutions: .App
  app/dot_gitignore: not .Has.nextjs
  app/src/lib/resend/mailer.test.ts: .Has.nextjs
  app/src/lib/resend/template.test.ts: .Has.nextjs
app:
  requires: [nextjs]
  slots:
    mailers: [{import: resendMailer, from: "@/lib/resend/mailer"}]
    env:
      - name: EMAIL_OUTBOX
        local: "true"
        note: While true, email is saved in .data/outbox and not sent. Never set it on a host.
      - name: RESEND_API_KEY
        service: Resend
        note: A key with sending access, from resend.com/api-keys.
      - name: EMAIL_FROM
        service: Resend
        note: The sender, at a domain that Resend has verified.
