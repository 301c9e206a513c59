// Fills .next/standalone with all that the image holds. That folder runs alone, on Node.js.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

const OUTPUT = ".next/standalone";

/** What the server and the scripts read as they run, and Next.js does not copy. */
const FOLDERS = [".next/static", "public", "drizzle", "content"];

/**
 * Next.js copies env files in: Docker's build has none, but a developer's folder may. It also copies
 * the embedded database, which a deployed app refuses and which is a quarter of the output.
 */
const UNWANTED = /^\.env|@electric-sql.pglite.dist$/;

/** The image gets each script of package.json that is written like this, except for `setup`. */
const SERVER_SCRIPT = /^tsx --conditions=react-server (scripts\/[\w/-]+)\.ts((?: [\w:=-]+)*)$/;

function buildServer(): void {
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  const { status } = spawnSync(process.execPath, [next, "build"], {
    stdio: "inherit",
    env: { ...process.env, BUILD_IMAGE: "true" },
  });
  if (status !== 0) process.exit(status ?? 1);
  if (!existsSync(`${OUTPUT}/server.js`)) {
    throw new Error(`There is no ${OUTPUT}/server.js. The image cannot be built in a workspace.`);
  }
  for (const folder of FOLDERS.filter((name) => existsSync(name))) {
    cpSync(folder, `${OUTPUT}/${folder}`, { recursive: true });
  }
  for (const path of readdirSync(OUTPUT, { recursive: true, encoding: "utf8" })) {
    if (UNWANTED.test(path)) rmSync(`${OUTPUT}/${path}`, { recursive: true, force: true });
  }
}

/** Bundles the scripts with their packages, and writes a package.json that runs them. */
async function buildScripts(): Promise<void> {
  const source: { name: string; scripts: Record<string, string> } = JSON.parse(
    readFileSync("package.json", "utf8"),
  );
  const scripts: Record<string, string> = {};
  const entryPoints = new Set<string>();
  for (const [name, line] of Object.entries(source.scripts)) {
    const [, file, args] = SERVER_SCRIPT.exec(line) ?? [];
    if (!file || name === "setup") continue;
    entryPoints.add(`${file}.ts`);
    scripts[name] = `node ${file}.mjs${args}`;
  }
  await build({
    entryPoints: [...entryPoints],
    outbase: "scripts",
    outdir: `${OUTPUT}/scripts`,
    outExtension: { ".js": ".mjs" },
    chunkNames: "chunks/[hash]",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    conditions: ["react-server"],
    alias: { "next/navigation": "next/dist/client/components/navigation.react-server" },
    external: ["@electric-sql/pglite"],
    define: { "process.env.NODE_ENV": '"production"', "process.env.BUNDLED_SCRIPT": '"true"' },
    // CommonJS packages expect these, and an ES module has neither.
    banner: {
      js: `import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url), __dirname = import.meta.dirname;`,
    },
    logLevel: "error",
  });
  const manifest = { name: source.name, private: true, type: "module", scripts };
  writeFileSync(`${OUTPUT}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  console.log(`${OUTPUT} has the server and these scripts: ${Object.keys(scripts).join(", ")}`);
}

buildServer();
await buildScripts();
