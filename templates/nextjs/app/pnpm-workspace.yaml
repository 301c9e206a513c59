# pnpm refuses to install until each install script is allowed or denied. This one is not needed.
allowBuilds:
  esbuild: false

# core-js has one too. PostHog's SDK, if you use it, needs that package only to build its ES5 bundle.
overrides:
  posthog-js>core-js: "-"
