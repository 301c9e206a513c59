import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { build } from "esbuild";
import { require as requireTypeScript } from "tsx/cjs/api";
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

    // Required, as drizzle-kit does with the schema. Node.js 24 takes five times as long to import Drizzle.
    const { syncDatabase }: typeof import("./sync") = requireTypeScript("./sync", import.meta.url);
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

/**
 * The schema and the migration steps, with every file of the project that they import. Undefined
 * if that is not all of their code that can be edited.
 */
async function schemaCode(): Promise<string | undefined> {
  const result = await build({
    entryPoints: ["src/generated/schema.ts", "src/generated/migration-steps.ts"],
    absWorkingDir: process.cwd(),
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unused",
    write: false,
    metafile: true,
    logLevel: "silent",
    // Importing the schema then reports what is wrong with it.
  }).catch(() => undefined);
  const imports = Object.values(result?.metafile.outputs ?? {}).flatMap((file) => file.imports);
  if (![...new Set(imports.map(({ path }) => path))].every(isInstalled)) return undefined;
  return result?.outputFiles.map((file) => file.text).join();
}

/** False for a package of the same workspace, which is only linked into node_modules. */
function isInstalled(name: string): boolean {
  try {
    return (
      isBuiltin(name) || createRequire(`${process.cwd()}/`).resolve(name).includes("node_modules")
    );
  } catch {
    return false;
  }
}

function fingerprint(code: string, target: Target): string {
  const migrations = fs.existsSync("drizzle")
    ? fs.readdirSync("drizzle", { recursive: true }).map((name) => `drizzle/${name}`)
    : [];
  const database = target.kind === "embedded" ? [`${target.folder}/data/migrated`] : [];
  const files = ["package.json", "drizzle.config.ts", ...migrations, ...database].map((file) => [
    file,
    fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs,
  ]);
  // A schema may read the environment, as for a prefix to its tables' names.
  const words = new Set(code.match(/\w+/g));
  const env = Object.entries(process.env).filter(([name]) => words.has(name));
  return createHash("sha256")
    .update(JSON.stringify([code, files, env]))
    .digest("hex");
}
