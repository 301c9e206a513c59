import { argumentsOf, type Code, flowOf, type Rule } from "./code";
import { tablesIn } from "./rows";

const isApi = ({ file, path }: Code) => file.includes("withApiKey") && path.endsWith("/route.ts");

export const rules: Rule[] = [
  {
    message:
      "KEY-4: a leaked key could do this too, and revoking it would not end the damage. Leave it to an action, which needs a session.",
    at: /\b(issueKey|deleteUser|changePassword|changeEmail|isAdmin|closeTeam)\(/,
    when: isApi,
  },
  {
    message:
      "KEY-5: whole rows publish every column, now and later, and none can then be renamed. Answer with named fields.",
    at: /Response\.json\(/,
    when: (code, match) => isApi(code) && tablesIn(code, argumentsOf(match)[0] ?? "").length > 0,
  },
  {
    message:
      "KEY-6: this list has no maximum, and a program will ask for all of it. Give it a limit and a cursor.",
    at: /^export const GET/,
    when: (code) =>
      isApi(code) &&
      /\.orderBy\(|\.findMany\(/.test(flowOf(code)) &&
      !/\blimit[(:]/.test(flowOf(code)),
  },
  {
    message:
      "KEY-6: Next does not bound a route's body, and a malformed one throws here. Read it with readBody from @/lib/read-body, and answer 4xx through apiError.",
    at: /\b(request|req)\.(json|text)\(\)/,
    when: isApi,
  },
  {
    message:
      "KEY-6: bad input throws here and is answered with 500, which clients retry. Use safeParse, and answer 400 through apiError.",
    at: /(?<!JSON|Date|URL)\.parse\(/,
    when: (code) => isApi(code) && !code.text.includes("try {"),
  },
];
