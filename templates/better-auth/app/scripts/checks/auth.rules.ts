import { getTableColumns, is } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import * as schema from "@/generated/schema";
import {
  allCode,
  type Code,
  closingOf,
  flowOf,
  isEndpoint,
  lookUp,
  type Rule,
  START,
  WRITE,
} from "./code";
import { ownedTables } from "./owners";

/** The tables that some function adds to under a plan's limit. */
const limited = allCode
  .filter(({ text }) => text.includes("enforceLimit("))
  .flatMap(({ text }) => text.match(/(?<=\.\$count\()\w+/g) ?? []);

function skipsLimit(code: Code): boolean {
  const flow = flowOf(code);
  const inserted = flow.match(/(?<=\.insert\()\w+/g) ?? [];
  if (/\b(enforceLimit|lockUser|lockTeam)\(/.test(flow) || inserted.length === 0) return false;
  return flow.includes("limitOf(") || inserted.some((table) => limited.includes(table));
}

const exported = Object.entries<unknown>(schema);
const owned = ownedTables(schema);

/** Each column of a table that names a row with an owner, and the table that would prove it. */
function referencesOf(name: string, inputs: string[]): { key: string; proof: string }[] {
  const table = exported.find(([found]) => found === name)?.[1];
  if (!is(table, PgTable)) return [];
  const columns = Object.entries(getTableColumns(table));
  return getTableConfig(table).foreignKeys.flatMap((foreignKey) => {
    const { columns: [column] = [], foreignTable } = foreignKey.reference();
    const key = columns.find(([, found]) => found.name === column?.name)?.[0] ?? "";
    const parent = exported.find(([, found]) => found === foreignTable)?.[0] ?? "";
    if (owned.has(parent)) return [{ key, proof: parent }];
    const isMember =
      parent === "user" && "teamId" in table && (/^assign/.test(key) || inputs.includes(key));
    return isMember ? [{ key, proof: "teamMember" }] : [];
  });
}

/** The fields that an action takes from its caller. A schema that is cut down says nothing certain. */
function inputsOf(code: Code): string[] {
  const start = code.text.search(/(?<=\binput: \[)/);
  const list = start < 0 ? "" : code.text.slice(start, closingOf(code.text, start));
  const schemas = list.replace(/\w+(Input|Schema)\b/g, (name) => lookUp(code, name)?.text ?? "");
  return /\.(pick|omit)\(/.test(schemas) ? [] : (schemas.match(/\w+(?=: )/g) ?? []);
}

/** owners.test.ts reports an insert that the endpoint makes itself. */
function storesUncheckedId(code: Code): boolean {
  const flow = flowOf(code);
  const inputs = inputsOf(code);
  const writes = flow.matchAll(
    /\.(?:insert|update)\((\w+)\)\s*\.(?:values|set)\((\{[^;]*?\}|\w+)\)/g,
  );
  return Array.from(writes).some(([write, table = "", row = ""]) =>
    referencesOf(table, inputs).some(({ key, proof }) => {
      const isNamed =
        !(write.startsWith(".insert") && proof !== "teamMember" && code.text.includes(write)) &&
        new RegExp(`[{,]\\s*${key}\\b(?!: (null|access\\.))`).test(row);
      const isSpread = /^\w+$|\.\.\.\w/.test(row) && !row.includes(key) && inputs.includes(key);
      const lookup = new RegExp(
        `(from|Join|count|update|insert)\\(\\s*${proof}\\b|query\\.${proof}\\b|\\b(findFile|findTeamAccess)\\(`,
      );
      return (isNamed || isSpread) && !lookup.test(flow);
    }),
  );
}

const isCheckedByEndpoint = (feature = "") =>
  allCode.some(
    (code) => (isEndpoint(code) || code.kind === "job") && flowOf(code).includes(`, "${feature}")`),
  );

export const rules: Rule[] = [
  {
    message:
      "AUTH-2: this stores the id of another row, such as a parent or an assignee, which could be anybody's. First look that row up with ownedBy or inTeam.",
    at: START,
    when: (code) => isEndpoint(code) && storesUncheckedId(code),
  },
  {
    message:
      "AUTH-1: this caller lets everybody in. Use requireUser, or say why it is open: anyone(reason).",
    at: /caller: async \(\) => \(\{(?![^;\n]*require[A-Z])/,
  },
  {
    message:
      "AUTH-9: this way in has no session, so it stays open to a suspended user. Ask isLockedOut(ownerId) from @/lib/auth/lockout on each use.",
    at: START,
    when: (code) =>
      (code.kind === "page" || code.kind === "route") &&
      /eq\(\w+\.\w*([tT]oken|[kK]eyHash|[tT]okenHash)\b/.test(flowOf(code)) &&
      !/\b(isLockedOut|require[A-Z]\w*|getUser|withApiKey)\b/.test(flowOf(code)),
  },
  {
    message:
      "AUTH-12: this adds rows past the plan's limit, since a count outside the transaction lets two requests take the last place. Call enforceLimit in the transaction that inserts.",
    at: START,
    when: (code) => isEndpoint(code) && skipsLimit(code),
  },
  {
    message:
      "AUTH-12: this goes by one member's own plan, which must not lift the team's limit. Pass the TeamAccess itself.",
    at: /\b(enforceLimit\(\s*tx,|limitOf\(|checkFeature\()\s*access\.userId/,
  },
  {
    message:
      "AUTH-12: this resolves with the refusal, and stops nothing unless that is returned: if (refusal) return refusal;",
    at: /^ *await (enforceLimit|checkFeature)\(/m,
  },
  {
    message:
      "AUTH-12: only the page asks for this feature, and its action or route can be called without the page. Call checkFeature there too.",
    at: /checkFeature\([^,]+, "(\w+)"\)/,
    when: (code, [, feature]) =>
      code.path.endsWith(".tsx") &&
      // A page that shows the feature itself, and stops on a refusal, has checked it.
      !(
        /if \(\w*[rR]efus\w*\)\s*\{?\s*return/.test(code.text) &&
        !/\b(action|href)=/.test(code.text)
      ) &&
      !isCheckedByEndpoint(feature),
  },
  {
    message:
      "AUTH-1: a link, an image or a mail scanner on another site can send this GET, and it deletes rows. Use an action or a POST.",
    at: /^export async function GET/,
    when: (code) =>
      WRITE.exec(flowOf(code))?.[0].includes(".delete(") && !/SECRET/.test(flowOf(code)),
  },
];
