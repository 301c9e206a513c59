format: 1
name: better-auth
version: 1.0.0
summary: Email and password accounts, with a dashboard and settings
description: >-
  Sign-up, sign-in, password reset, a protected dashboard and account settings, on Better Auth. Users and sessions
  live in your own database, so there is no vendor account and no price per user. Other batteries add dashboard cards
  and clean up after a deleted account through its slots.
category: auth
order: 40
provides: [auth]
detect:
  dependencies: [better-auth]
shared: [docs/onboard.md]
seed: [docs/solutions]
app:
  requires: [nextjs, ui, database]
