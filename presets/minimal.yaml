format: 1
name: minimal
summary: Next.js, the Daylight design and the core agents
batteries: [core, nextjs, shadcn, daylight]
