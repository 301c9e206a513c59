import { asc, eq } from "drizzle-orm";
import { siteAdmin } from "@/lib/admin/schema";
import { grantAdmin, revokeAdmin } from "@/lib/admin/standing";
import { user } from "@/lib/auth/schema";
import { closeDb, getDb } from "@/lib/db";
import { describeTarget, targetFrom } from "@/lib/db/target";
import { project } from "@/lib/project";
import { explainError } from "./db/explain-error";
import { loadEnv } from "./load-env";

// pnpm passes on the "--" that npm and bun drop.
const [command, ...addresses] = process.argv.slice(2).filter((argument) => argument !== "--");
const change = command === "grant" ? grantAdmin : command === "revoke" ? revokeAdmin : undefined;
if (change ? addresses.length !== 1 : command !== "list" || addresses.length > 0) {
  console.error(`Usage: ${project.run} admin:grant EMAIL | admin:revoke EMAIL | admin:list`);
  process.exit(2);
}

// With the name and the time, because anybody can sign up with any address.
const describe = ({ email, name, createdAt }: typeof user.$inferSelect) =>
  `${email} (${JSON.stringify(name)}, signed up ${createdAt.toISOString()})`;

async function list(): Promise<string> {
  const admins = await getDb()
    .select({ user })
    .from(siteAdmin)
    .innerJoin(user, eq(user.id, siteAdmin.userId))
    .orderBy(asc(user.email));
  return admins.map((row) => describe(row.user)).join("\n") || "There is no admin yet.";
}

async function apply(act: typeof grantAdmin, address = ""): Promise<string> {
  const [found] = await getDb().select().from(user).where(eq(user.email, address.toLowerCase()));
  if (!found) throw new Error(`No account has the address ${address}. Sign up with it first.`);
  const { error, success } = await act(found.id);
  if (error) throw new Error(error);
  return `${success}: ${describe(found)}`;
}

try {
  loadEnv();
  console.error(`Using ${describeTarget(targetFrom("DATABASE_URL"))}`);
  console.log(await (change ? apply(change, addresses[0]) : list()));
} catch (error) {
  console.error(explainError(error));
  process.exitCode = 1;
} finally {
  await closeDb();
}
