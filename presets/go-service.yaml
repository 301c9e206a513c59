format: 1
name: go-service
summary: A Go HTTP service on the standard library, with CI and agents for daily work
batteries: [core, go, github-actions, dev-agents]
