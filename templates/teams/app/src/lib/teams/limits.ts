export const teamLimits = {
  nameMax: 60,
  noteMax: 500,
  teamsPerUser: 50,
  /** Members and open invitations together, where the team's plan has no `teamMembers` limit. */
  peoplePerTeam: 200,
  /** For each user, over all their teams: anybody can sign up, and each invitation is an email. */
  invitationsPerDay: 30,
  invitationDays: 7,
} as const;

export const sizeLimit = {
  name: "teamMembers",
  fallback: teamLimits.peoplePerTeam,
  hint: "Open invitations count too.",
} as const;
