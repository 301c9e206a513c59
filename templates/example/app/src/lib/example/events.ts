export const exampleEvents = {
  example_project_created: {
    description: "A user saved a new project in the example. A refused one does not count.",
    properties: { has_description: "boolean" },
  },
} as const;
