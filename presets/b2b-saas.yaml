format: 1
name: b2b-saas
summary: Indie SaaS for companies, with teams, an admin area, API keys and jobs
extends: indie-saas
batteries: [midnight, two-factor, teams, admin, api-keys, jobs]
