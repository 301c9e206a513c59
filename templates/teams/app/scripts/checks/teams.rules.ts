import type { Rule } from "./code";

const isOutside = ({ path }: { path: string }) => !/^src\/lib\/teams\/[\w-]+\.ts$/.test(path);

export const rules: Rule[] = [
  {
    message:
      "TEAM-1: with a current team in a cookie, a form in an older tab writes to the wrong one. Put the team's id in the address, and bind it to the action.",
    at: /[cC]ookie\w*(\(\)\))?\.(get|set)\("\w*[tT]eam/,
  },
  {
    message:
      "TEAM-5: a query string reaches logs and analytics, and this token lets its holder in. Put it after the #.",
    at: /\/(invit|join)[\w/-]*(\?\w+=|\/)\$\{\w*[tT]oken\}/,
  },
  {
    message:
      "TEAM-6: without the team's lock, this can leave it with no owner, and its billing is not told. Use the functions in @/lib/teams/members.",
    at: /\.(insert|update|delete)\(teamMember\)/,
    when: isOutside,
  },
  {
    message: "TEAM-7: nobody could cancel this team's subscription afterwards. Call closeTeam.",
    at: /\.delete\(team\)/,
    when: isOutside,
  },
];
