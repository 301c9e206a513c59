format: 1
name: two-factor
version: 1.0.0
summary: A code from an authenticator app at each sign-in, with backup codes
description: >-
  Users turn it on in Settings by scanning a QR code. From then on every way of signing in asks for a code, except a passkey
  that checked their fingerprint, face or PIN. A code works once, guesses are limited for each account, and ten backup codes
  are stored hashed. A script turns it off for a user who has lost both.
category: auth
order: 43
optional: true
requires: [guard]
minimum: {better-auth: 1.3.0, nextjs: 1.3.0}
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
  layer/dot_claude/guard: .App
  layer/dot_claude/settings.json.tmpl: .App
app:
  requires: [nextjs, scripts, ui, database, better-auth]
  removal: >-
    Once this is deployed, users who turned on two-factor authentication get in without a code. Tell them first: they are listed in the
    two_factor table, which keeps its rows. If you add this battery back, they are asked for codes again.
  slots:
    schema: [{from: "@/lib/two-factor/schema", order: 11}]
    signInMethods: [{import: twoFactorSignIn, from: "@/lib/two-factor/method", order: 40}]
    signInViews: [{import: twoFactorView, from: "@/components/two-factor/view", order: 40}]
    events: [{import: twoFactorEvents, from: "@/lib/two-factor/events"}]
