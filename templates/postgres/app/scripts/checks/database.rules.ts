import { allCode, argumentsOf, flowOf, lookUp, type Rule, WRITE } from "./code";
import { hasSecretColumn, tablesIn } from "./rows";

const isLimitedByPlan = (table = "") =>
  allCode.some(({ text }) => text.includes("enforceLimit(") && text.includes(`(${table}`));

export const rules: Rule[] = [
  {
    message:
      "NEXT-3: these are whole rows, with a secret or personal column, and a client component's props are readable in the page's source. A narrower type removes nothing. Select the fields that it shows.",
    at: /<([A-Z]\w*)\s(?:[^<>]|=>)*/,
    when: (code, [tag, name = ""]) =>
      code.text.includes("await ") &&
      lookUp(code, name)?.file.includes("use client") &&
      (tag.match(/(?<=\{)(\.\.\.)?\w+(?=\})/g) ?? []).some((value) =>
        tablesIn(code, value).some(hasSecretColumn),
      ),
  },
  {
    message:
      "NEXT-3: this sends whole rows, with a secret or personal column, to the caller. Answer with named fields.",
    at: /Response\.json\(|return \{/,
    when: (code, match) =>
      code.kind === (match[0].startsWith("return") ? "action" : "route") &&
      tablesIn(code, argumentsOf(match).join()).some(hasSecretColumn),
  },
  {
    message:
      "DB-6: a function that is called here uses the pool or an outside service, while the transaction holds its connection. Pass it `tx`, or call it before or after.",
    at: /\.transaction\(/,
    when(code, match) {
      const calls =
        argumentsOf(match)
          .join()
          .match(/(?<![.\w])\w+\((?![^()]*\btx\b)/g) ?? [];
      const inside = calls.map((call) => flowOf(code, call).slice(call.length)).join();
      return /(?<!= )getDb\(\)|\b(fetch|fetchPublic|sendMail)\(/.test(inside);
    },
  },
  {
    message: "DB-6: if the second write fails, the first one stays. Put them in one transaction.",
    at: /^( +)(?:const [^=]+= )?await (?:db|getDb\(\))\s*\.(?:insert|update|delete)\([^;]*; *\n(?:\1if [^\n]*;\n|\s*\n)*\1(?:const [^=]+= )?await (?:db|getDb\(\))\s*\.(?:insert|update|delete)\(/m,
    when: ({ path }) => !path.startsWith("src/lib/auth/"),
  },
  {
    message:
      "DB-7: this list grows without bound, and so does the time to load it. Give it a limit and pages, or bound the rows with enforceLimit.",
    at: /\.from\((\w+)\)[^;]*\.orderBy\(\s*desc\([^;]*;|\.query\.(\w+)\.findMany\([^;]*;/,
    when: (_, [query, table, related]) =>
      !/\blimit\b|groupBy/.test(query) && !isLimitedByPlan(table ?? related),
  },
  {
    message:
      "DB-7: this runs one query for each row, and slows as the list grows. Use a join, or one query with inArray.",
    at: /Promise\.all\(\s*\w+\.map\(|for \(const [^)]* of \w+\) \{/,
    when(code, match) {
      const each = argumentsOf(match).join();
      const flow = flowOf(code, each);
      const reads = /\.(select|\$count|findFirst|findMany)\(/;
      // lint reports a query that is written in the loop itself.
      return code.kind !== "job" && !reads.test(each) && reads.test(flow) && !WRITE.test(flow);
    },
  },
];
