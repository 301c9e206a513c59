export const teamEvents = {
  team_created: {
    description: "A user created a team.",
    properties: { team_id: "string" },
  },
  team_invitation_created: {
    description: "A user invited somebody to a team.",
    properties: { team_id: "string", role: "string", emailed: "boolean" },
  },
  team_joined: {
    description: "A user accepted an invitation.",
    properties: { team_id: "string", role: "string" },
  },
} as const;
