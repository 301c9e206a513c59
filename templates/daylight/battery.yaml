format: 1
name: daylight
version: 1.0.0
summary: A warm, bright design with one cobalt accent, in light and dark
description: >-
  Warm paper, navy ink and one cobalt accent, with self-hosted fonts and a night mode. One stylesheet holds every token
  and bridges it to shadcn's variables, so pages and components carry no look of their own. Tests read those tokens
  for WCAG AA contrast and refuse raw colours. It brings DESIGN.md and the designer agent, which owns the tokens.
category: design
order: 25
provides: [design]
default: true
app:
  requires: [nextjs, ui]
  seed: [DESIGN.md, src/app/icon.svg]
  slots:
    styles: [{from: ../styles/daylight.css, order: 20}]
