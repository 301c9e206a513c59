format: 1
name: ai-app
summary: Streaming AI chat behind accounts and rate limits
extends: minimal
batteries: [terminal, postgres, neon, better-auth, example, resend, upstash, ai, vercel, github-actions]
