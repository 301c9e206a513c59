/** Why somebody cannot join through a link, as the invitation page and the Join button say it. */
export const joinRefusals = {
  gone: "This invitation has expired, was withdrawn or was already used. Ask for a new one.",
  "inviter-lost-access":
    "This invitation does not work, because the person who sent it can no longer invite you. Ask the team for a new one.",
  "already-member": "You are already a member of this team, so the invitation changes nothing.",
  "other-address":
    "This invitation was sent to another email address. Only the account with that address can accept it.",
  full: "This team has as many members as its plan allows. Ask an owner to make room, and try again.",
  unverified: "Confirm that this email address is yours before you join.",
} as const;

export type JoinRefusal = keyof typeof joinRefusals;
