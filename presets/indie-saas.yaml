format: 1
name: indie-saas
summary: A SaaS with accounts, billing, email, analytics and error reports
extends: minimal
batteries: [guard, postgres, neon, better-auth, social-sign-in, example, stripe, resend, posthog, sentry, github-actions]
