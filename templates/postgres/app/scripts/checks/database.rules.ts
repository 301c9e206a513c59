import {
  allCode,
  argumentsOf,
  type Code,
  closingOf,
  flowOf,
  lookUp,
  type Rule,
  WRITE,
} from "./code";
import { hasSecretColumn, hasUnusedPersonalColumn, tablesIn } from "./rows";

const isLimitedByPlan = (table = "") =>
  allCode.some(({ text }) => text.includes("enforceLimit(") && text.includes(`(${table}`));

/** The code that an `if` leads to when what it looked for is not there. */
function whenAbsent(match: RegExpExecArray, isNegated: boolean): string {
  const { input, index } = match;
  const rest = input.slice(closingOf(input, index + match[0].length) + 1).trimStart();
  const end = rest.startsWith("{") ? closingOf(rest, 1) : rest.indexOf(";");
  const [branch, after] = [rest.slice(0, end), rest.slice(end + 1)];
  if (isNegated) return branch;
  return /\b(return|throw|redirect)\b/.test(branch) || /^\s*else\b/.test(after) ? after : "";
}

function insertsIfAbsent(code: Code, match: RegExpExecArray): boolean {
  const [, name, stored] = match;
  const condition = argumentsOf(match).join();
  const tested = condition.replace(/^!\(?|(\.length)?( (>|===) (0|undefined))?$/g, "");
  const read = tested === name ? stored : /^await [^<>=&|]+$/.exec(tested)?.[0];
  if (!read) return false;
  const lookup = flowOf(code, read);
  const table = /(?<=\.from\(|\.\$count\(|\.query\.)\w+/.exec(lookup)?.[0];
  // A row that is found by its id, or a refusal, says nothing of whether the new row exists.
  if (!table || WRITE.test(lookup) || lookup.includes(`eq(${table}.id,`) || /\berror:/.test(lookup))
    return false;
  // lint reports these.
  if (/^(existing|duplicate|taken|already)/.test(condition) && lookup === read) return false;
  // With a `tx` that it was given, its caller may hold the lock.
  if (/\btx\b/.test(code.text) && !code.text.includes(".transaction(")) return false;
  if (
    /onConflict|\.for\(|\b(lock[A-Z]\w*|enforceLimit)\(|advisory|serializable|catch/.test(
      flowOf(code),
    )
  )
    return false;
  return flowOf(code, whenAbsent(match, /^!|===/.test(condition))).includes(`.insert(${table})`);
}

export const rules: Rule[] = [
  {
    message:
      "NEXT-3: these are whole rows, with a secret or personal column, and a client component's props are readable in the page's source. A narrower type removes nothing. Select the fields that it shows.",
    at: /<([A-Z]\w*)\s(?:[^<>]|=>)*/,
    when(code, [tag, name = ""]) {
      const component = lookUp(code, name);
      if (!code.text.includes("await ") || !component?.file.includes("use client")) return false;
      // It may hand the row on to the components that it shows.
      const children = (component.file.match(/(?<=<)[A-Z]\w*/g) ?? []).flatMap(
        (child) => lookUp(component, child) ?? [],
      );
      const reader = [component, ...children].map(({ file }) => file).join();
      return (tag.match(/(?<=\{)(\.\.\.)?\w+(?=\})/g) ?? [])
        .flatMap((value) => tablesIn(code, value))
        .some((table) => hasSecretColumn(table) || hasUnusedPersonalColumn(table, reader));
    },
  },
  {
    message:
      "DB-5: two requests can both find no row here, and both insert one. Use a unique constraint with onConflictDoNothing, or read under a lock.",
    at: /(?:const \[?(\w+)\]? = (await [^;]+);\s*)?if \(/,
    when: insertsIfAbsent,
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
