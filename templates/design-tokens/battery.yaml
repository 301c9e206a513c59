format: 1
name: design-tokens
version: 1.2.0
summary: The token names, tests and rules that every built-in design shares
description: >-
  It comes with a design, and stays when you swap one for another. It turns a design's tokens into Tailwind classes, holds
  them to WCAG AA contrast in light and dark, and refuses raw colours in pages. Your own tokens go in
  src/styles/custom.css. If you added some to a design's stylesheet instead, `setup` copies them there after a swap.
category: ui
order: 24
requires: [design]
takenFrom:
  daylight: [.claude/rules/design.md, scripts/checks, src/styles/contrast.test.ts]
when:
  layer/docs: .App
minimum: {nextjs: 1.3.0}
app:
  requires: [nextjs, ui]
  seed: [src/styles/custom.css]
  slots:
    lintPlugins:
      - {path: scripts/checks/design.grit}
      - {path: scripts/checks/design-css.grit, files: "src/**/*.css !src/styles/**"}
    styles:
      - {from: ../styles/base.css, order: 15}
      - {from: ../styles/custom.css, order: 90}
    setupSteps: [{import: settleDesignSwap, from: ../../scripts/design/swap, order: 10}]
