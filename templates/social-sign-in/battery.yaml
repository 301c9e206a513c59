format: 1
name: social-sign-in
version: 1.0.0
summary: Continue with Google or GitHub, with a local stand-in for both
description: >-
  Sign-up and sign-in through Google and GitHub, which users connect and remove in Settings. A provider's button shows once
  its keys are set. Until then, on a developer's machine, it leads to a page that plays the provider. Only an address that
  the provider has verified creates or joins an account.
category: auth
order: 41
optional: true
uses: [email]
minimum: {better-auth: 1.3.0, nextjs: 1.3.0}
shared: [docs/onboard.md]
when:
  layer/docs/onboard.md.tmpl: .App
app:
  requires: [nextjs, ui, database, better-auth]
  removal: >-
    Users who sign in only with Google or GitHub are locked out once this is deployed, until they set a password through
    "Forgot your password?", which needs a mailer. Tell them first. Their rows stay in the account table, and work again if you add this battery back.
  slots:
    lintPlugins: [{path: scripts/checks/social-sign-in.grit}]
    signInMethods: [{import: socialSignIn, from: "@/lib/social-sign-in/method", order: 10}]
    signInViews: [{import: socialView, from: "@/components/social-sign-in/view", order: 10}]
    env:
      - name: SOCIAL_STAND_IN
        local: "true"
        standIn: true
        note: While true, a provider that has no keys is played by a local page. A deployed app ignores it.
      - {name: GOOGLE_CLIENT_ID, service: Google sign-in, note: Of an OAuth client at console.cloud.google.com/auth/clients.}
      - {name: GOOGLE_CLIENT_SECRET, service: Google sign-in, note: Of the same client.}
      - {name: GITHUB_CLIENT_ID, service: GitHub sign-in, note: Of an OAuth app at github.com/settings/developers.}
      - {name: GITHUB_CLIENT_SECRET, service: GitHub sign-in, note: Of the same app.}
