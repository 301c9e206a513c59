import { flowOf, isEndpoint, type Rule, START, WRITE } from "./code";
import { hasSecretColumn } from "./rows";

const isAdmins = (path: string) => path.includes("/admin/");

export const rules: Rule[] = [
  {
    message:
      "ADMIN-3: nobody could tell later who made this change. Call record(tx, …) from @/lib/admin/audit in the same transaction.",
    at: START,
    when: (code) =>
      isEndpoint(code) &&
      code.text.includes("requireAdmin") &&
      WRITE.test(flowOf(code)) &&
      !/\brecord\(/.test(flowOf(code)),
  },
  {
    message:
      "ADMIN-5: this reads every column, and one of them is a secret that an admin must not see. Name the columns.",
    at: /\.select\(\)\s*\.from\((\w+)\)/,
    when: ({ path }, [, table = ""]) =>
      isAdmins(path) && table !== "user" && hasSecretColumn(table),
  },
  {
    message:
      "ADMIN-6: a user chose where this leads, and the most powerful accounts follow it. Show the address as text.",
    at: /\b(href|src)=\{\w+(\.\w+)*\.(url|website|link|image|\w+Url)\}/,
    when: ({ path }) => isAdmins(path),
  },
];
