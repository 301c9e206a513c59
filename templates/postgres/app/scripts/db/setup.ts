import { createHash } from "node:crypto";
import fs from "node:fs";
import { build } from "esbuild";
import { type Target, targetFrom } from "@/lib/db/target";
import { explainError } from "./explain-error";

const stamp = "node_modules/.cache/database-setup";

/**
 * Brings the migrations and the embedded database up to date. Loading Drizzle and its kit would add
 * a second to every `dev`, so this does nothing while all is as it was after a run with no warning.
 */
export async function setUpDatabase(): Promise<void> {
  try {
    const target = targetFrom("DATABASE_URL");
    const code = await schemaCode();
    const last = fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8");
    if (code && last === fingerprint(code, target)) return;

    const { syncDatabase } = await import("./sync");
    let hasWarned = false;
    await syncDatabase(target, (message) => {
      hasWarned = true;
      console.warn(message);
    });
    if (!code || hasWarned) return;
    fs.mkdirSync("node_modules/.cache", { recursive: true });
    fs.writeFileSync(stamp, fingerprint(code, target));
  } catch (error) {
    throw new Error(explainError(error));
  }
}

/** The schema and the migration steps, with every file of the project that they import. */
async function schemaCode(): Promise<string | undefined> {
  const result = await build({
    entryPoints: ["src/generated/schema.ts", "src/generated/migration-steps.ts"],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unused",
    write: false,
    logLevel: "silent",
    // Importing the schema then reports what is wrong with it.
  }).catch(() => undefined);
  return result?.outputFiles.map((file) => file.text).join();
}

function fingerprint(code: string, target: Target): string {
  const migrations = fs.existsSync("drizzle")
    ? fs.readdirSync("drizzle", { recursive: true }).map((name) => `drizzle/${name}`)
    : [];
  const database =
    target.kind === "embedded"
      ? [`${target.folder}/migrated`, `${target.folder}/data/PG_VERSION`]
      : [];
  const files = ["package.json", ...migrations, ...database].map((file) => [
    file,
    fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs,
  ]);
  return createHash("sha256").update(code).update(JSON.stringify(files)).digest("hex");
}
