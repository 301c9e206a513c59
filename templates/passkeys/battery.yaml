format: 1
name: passkeys
version: 1.0.0
summary: Sign in with a fingerprint, a face, a PIN or a security key
description: >-
  Users add passkeys in Settings, and then sign in without typing anything. A passkey works only on your domain, so it cannot
  be phished, and it needs no vendor. One that verified its user also counts as the second factor.
category: auth
order: 44
minimum: {better-auth: 1.3.0, nextjs: 1.3.0}
detect:
  dependencies: ["@better-auth/passkey"]
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
app:
  requires: [nextjs, ui, database, better-auth]
  removal: >-
    Users who sign in only with a passkey are locked out once this is deployed, until they set a password through
    "Forgot your password?", which needs a mailer. Tell them first: they are listed in the passkey table, which keeps its rows.
  slots:
    schema: [{from: "@/lib/passkeys/schema", order: 12}]
    signInMethods: [{import: passkeySignIn, from: "@/lib/passkeys/method", order: 30}]
    signInViews: [{import: passkeyView, from: "@/components/passkeys/view", order: 30}]
