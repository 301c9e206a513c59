format: 1
name: resend
version: 1.0.0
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
app:
  requires: [nextjs]
