# pnpm refuses to install until each install script is allowed or denied. Neither is needed.
allowBuilds:
  core-js: false
  esbuild: false
