// Finds queries that do not filter by their table's owner. A lint rule sees one file at a time,
// and so cannot know which tables have one.
import { getTableColumns, getTableName, is } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import { parseAst } from "vitest/node";

/** The columns that say whose a row is: directly, or through a parent row that has an owner. */
export type Ownership = { isTeams: boolean; owners: string[]; parents: string[] };

/** The tables whose rows belong to a user or a team, by the name that each is exported under. */
export function ownedTables(schema: Record<string, unknown>): Map<string, Ownership> {
  const owned = new Map<string, Ownership>();
  for (const [name, table] of Object.entries(schema)) {
    const ownership = is(table, PgTable) && ownershipOf(table, []);
    if (ownership) owned.set(name, ownership);
  }
  return owned;
}

function ownershipOf(table: PgTable, children: PgTable[]): Ownership | undefined {
  const columns = Object.entries(getTableColumns(table));
  const owners = columns.map(([key]) => key).filter((key) => /^(user|owner|team)Id$/.test(key));
  const isTeams = owners.includes("teamId");
  const parents: string[] = [];
  for (const foreignKey of getTableConfig(table).foreignKeys) {
    const { columns: [column] = [], foreignTable: parent } = foreignKey.reference();
    const key = columns.find(([, { name }]) => name === column?.name)?.[0] ?? "";
    if (getTableName(parent) === "user") {
      if (foreignKey.onDelete === "cascade" && !isTeams) owners.push(key);
    } else if (!children.includes(parent) && ownershipOf(parent, [...children, table])) {
      parents.push(key);
    }
  }
  return owners.length + parents.length > 0 ? { isTeams, owners, parents } : undefined;
}

type Node = { type: string; start: number; end: number; text: string; parent?: Node } & {
  [field in "callee" | "object" | "property" | "id" | "init" | "imported" | "local"]?: Node;
} & { arguments?: Node[]; params?: Node[] };

function nodesOf(path: string, source: string): Node[] {
  const nodes: Node[] = [];
  function visit(value: unknown, parent?: Node): void {
    if (typeof value !== "object" || value === null) return;
    const children = Object.values(value);
    const node = "type" in value && "start" in value ? (value as Node) : undefined;
    if (node) nodes.push(Object.assign(node, { parent, text: source.slice(node.start, node.end) }));
    for (const child of children) visit(child, node ?? parent);
  }
  visit(parseAst(source, { lang: path.endsWith(".ts") ? "ts" : "tsx" }, path));
  return nodes;
}

const ancestorsOf = (node?: Node): Node[] => (node ? [node, ...ancestorsOf(node.parent)] : []);

const functionOf = (node: Node) => ancestorsOf(node).findLast(({ params }) => params);

/** The table that a call starts a query on, as the code names it. */
function queriedTable({ callee, arguments: [first] = [] }: Node): string | undefined {
  const method = callee?.property?.text ?? "";
  if (/^(from|insert|update|delete|\$count)$/.test(method))
    return first?.text.replace(/^\w+\./, "");
  return /^find(First|Many)$/.test(method) ? callee?.object?.property?.text : undefined;
}

/** The conditions of the query that `start` begins. */
function conditionsOf(start: Node): string {
  const conditions: string[] = [];
  for (let call: Node | undefined = start; call; ) {
    const method = call.callee?.property?.text ?? "";
    const [first = "", second = ""] = call.arguments?.map(({ text }) => text) ?? [];
    if (method === "where") conditions.push(first);
    if (method === "$count") conditions.push(second);
    if (method.startsWith("find")) conditions.push(/\bwhere\b.*/s.exec(first)?.[0] ?? "");
    // A join to `user` for a name limits nothing, but one to the caller's membership does.
    if (method === "innerJoin" && /ownedBy\(|inTeam\(|, userId\)/.test(second)) {
      conditions.push(second);
    }
    const member: Node | undefined = call.parent?.object === call ? call.parent : undefined;
    call = member?.parent?.callee === member ? member?.parent : undefined;
  }
  return conditions.join("\n");
}

/** The conditions, followed by what the variables and helpers that they name stand for. */
function expand(conditions: string, query: Node, nodes: Node[]): string {
  const scopes = ancestorsOf(query);
  const declarations = nodes.filter(({ type, init, parent }) =>
    type === "VariableDeclarator"
      ? init?.type !== "AwaitExpression" && scopes.includes(parent?.parent as Node)
      : type === "FunctionDeclaration",
  );
  const names = (text: string) => text.match(/(?<![.\w])\w+/g) ?? [];
  const wanted = new Set(names(conditions));
  let expanded = conditions;
  for (const name of wanted) {
    const declared = declarations.find((node) => node.id?.text === name && !scopes.includes(node));
    if (!declared || declared.text.includes("pgTable(")) continue;
    expanded += `\n${declared.text}`;
    for (const next of names(declared.text)) wanted.add(next);
  }
  return expanded;
}

const CALLER = /\b(user\.id|userId|access|ownedBy|inTeam)\b/;
const REQUEST = /[pP]arams|\.json\(|[pP]arse|[fF]ormData|require(User|Team|Admin)\(|getUser\(/;

/** Whether the function has already loaded this value from a row, or looked it up for its caller. */
function wasLookedUp(value: string, query: Node, nodes: Node[]): boolean {
  const outermost = functionOf(query);
  const earlier = nodes.filter(
    (node) =>
      node.type === "AwaitExpression" &&
      node.end < query.start &&
      node.start > (outermost?.start ?? query.start) &&
      // A call whose answer is not read has checked nothing, unless it is one that throws.
      (node.parent?.type !== "ExpressionStatement" ||
        /^await (assert|ensure|require)/.test(node.text)) &&
      !REQUEST.test(node.text.replace(/(?<=\().*/s, "")),
  );
  const [row, field] = value.split(/\??\./);
  return earlier.some(({ text, parent }) =>
    field && parent?.id?.text.match(/\w+/)?.[0] === row
      ? true
      : CALLER.test(text) && new RegExp(`(?<![.\\w])${value.replaceAll("?", "")}\\b`).test(text),
  );
}

/** A new row may name only a parent that the caller owns. */
function hasOwnParents({ parents }: Ownership, query: Node, nodes: Node[]): boolean {
  const row = query.parent?.parent?.arguments?.[0]?.text ?? "";
  return parents.every((key) => {
    const [isSet, value = key] = new RegExp(`[{,]\\s*${key}\\b(?:: ([\\w.?]+))?`).exec(row) ?? [];
    return !isSet || /^(access\.|null$)/.test(value) || wasLookedUp(value, query, nodes);
  });
}

function isScoped(
  table: string,
  ownership: Ownership,
  query: Node,
  nodes: Node[],
  isEndpoint: boolean,
) {
  const { owners, parents } = ownership;
  // Anywhere else, the function's caller may have checked the parent.
  if (query.callee?.property?.text === "insert") {
    return !isEndpoint || hasOwnParents(ownership, query, nodes);
  }
  const conditions = expand(conditionsOf(query), query, nodes);
  const keys = [
    ...(owners.length > 0 || isEndpoint ? owners : parents),
    "userId",
    "ownerId",
    "teamId",
  ];
  const asColumn = `(?:eq|inArray)\\(\\s*(?:\\w+\\.)+(?:${keys.join("|")})\\b|\\$\\{${table}\\.(?:${keys.join("|")})\\}`;
  if (new RegExp(`\\b(?:ownedBy|inTeam)\\(|${asColumn}`).test(conditions)) return true;
  // The function loads the row first, and then compares its owner.
  if (/\.(user|owner|team)Id !== (user\.id|access\.|userId)/.test(functionOf(query)?.text ?? ""))
    return true;
  // Whoever knows a row's secret may have it.
  if (/eq\(\s*\w+\.\w*([tT]oken|Hash)\b/.test(conditions)) return true;
  // The whole condition is made elsewhere, and so cannot be judged here.
  if (conditions && !/\b[a-zA-Z]+\(\s*(\w+\.)+\w+[,)]|sql`/.test(conditions)) return true;
  const byId = new RegExp(
    `eq\\(\\s*\\w+\\.(?:${["id", ...parents].join("|")}),\\s*([\\w.?]+)`,
    "g",
  );
  return [...conditions.matchAll(byId)].some(([, value = ""]) => wasLookedUp(value, query, nodes));
}

function explain(table: string, { isTeams, owners }: Ownership, query: Node): string {
  const [rule, owner, helper] = isTeams
    ? ["TEAM-2", "team", `inTeam(${table}, access, …)`]
    : ["AUTH-2", "user", `ownedBy(${table}, user.id, …)`];
  const fault =
    owners.length === 0 || query.callee?.property?.text === "insert"
      ? `this can reach a parent row of any ${owner}. First look the parent up among the caller's own`
      : `this query reaches any ${owner}'s rows. Filter by ${helper}`;
  return `${rule}: ${fault}. If it is meant to, say why above it: // All ${owner}s: reason`;
}

const WAIVER = /\/\/ All (users|teams): \S.*\n(\s*\/\/.*\n)*\s*$/;

/** Describes each query in a file that any user could aim at another's rows. */
export function findUnscopedQueries(path: string, source: string, tables: Map<string, Ownership>) {
  if (!/\.(from|insert|update|delete|\$count|findFirst|findMany)\(/.test(source)) return [];
  const nodes = nodesOf(path, source);
  const isEndpoint = path.startsWith("src/app/") || source.includes("use server");
  // Above the query, above the function that holds it, or at the top of the file.
  const isWaived = (query: Node) =>
    /^\/\/ All (users|teams): \S/m.test(source.split(/^import /m)[0] ?? "") ||
    ancestorsOf(query).some(
      // A job was allowed when it was enqueued (JOB-3).
      ({ start, callee }) => WAIVER.test(source.slice(0, start)) || callee?.text === "defineJob",
    );

  return nodes.flatMap((query) => {
    const table = queriedTable(query);
    if (!table) return [];
    const renamed = nodes.find((node) => node.imported && node.local?.text === table);
    const ownership = tables.get(renamed?.imported?.text ?? table);
    if (!ownership || isScoped(table, ownership, query, nodes, isEndpoint) || isWaived(query)) {
      return [];
    }

    const line = source.slice(0, query.callee?.end).split("\n").length;
    return [`${path}:${line} ${explain(table, ownership, query)}`];
  });
}
