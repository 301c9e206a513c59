format: 1
name: magic-link
version: 1.0.0
summary: Sign in with an emailed link, which a mail scanner cannot use up
description: >-
  Sign-up and sign-in without a password. The link works once, for 15 minutes. In the browser that asked for it, it signs in
  at once; anywhere else it first asks for the address, so a scanner that opens it and presses its buttons changes nothing.
  Users can turn it off for their account.
category: auth
order: 42
requires: [email]
minimum: {better-auth: 1.3.0, nextjs: 1.3.0}
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
app:
  requires: [nextjs, ui, database, better-auth]
  seed: [src/lib/magic-link/email.ts]
  removal: >-
    Users who sign in only by emailed link have no password. Once this is deployed they must set one through
    "Forgot your password?", so keep a mailer, and tell them first.
  slots:
    signInMethods: [{import: magicLinkSignIn, from: "@/lib/magic-link/method", order: 20}]
    signInViews: [{import: magicLinkView, from: "@/components/magic-link/view", order: 20}]
