format: 1
name: shadcn
version: 1.2.0
summary: Accessible components on Radix, with shadcn/ui's API
description: >-
  The buttons, fields, cards, tables, menus and dialogs that the pages need, as source in src/components/ui. They have
  shadcn/ui's exports and props, and components.json is set up so that `shadcn add` puts more beside them. They take
  every colour, shape and shadow from the design's tokens, so swapping the design restyles them.
category: ui
order: 20
provides: [ui]
detect:
  files: [components.json]
seed: [docs/solutions]
when:
  layer/docs/solutions: .App
minimum: {nextjs: 1.3.0}
app:
  requires: [nextjs, design]
  slots:
    lintPlugins: [{path: scripts/checks/components.grit}]
    styles: [{from: tw-animate-css, order: 10}]
