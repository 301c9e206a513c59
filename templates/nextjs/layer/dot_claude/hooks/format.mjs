// After an edit: formats the edited files, sorts their imports, and tells the agent what `lint` finds in them.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { readPayload, tell } from "./client.mjs";

const root = realpathSync(new URL("../..", import.meta.url));
const launcher = join(root, "node_modules/@biomejs/biome/bin/biome");
const maxLength = 6000;

/**
 * Each client has its own name for the path. A patch can change several files.
 * @param {import("./client.mjs").Payload} payload
 */
function editedFiles({ tool_input: input = {}, cwd }) {
  const given = typeof input === "string" ? { patchText: input } : input;
  const patch = String(given.patchText ?? given.command ?? "");
  const header = /^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm;
  const patched = Array.from(patch.matchAll(header), (m) => m[1]?.trim());
  return [given.file_path, given.filePath, given.path, ...patched]
    .filter((name) => typeof name === "string")
    .map((name) => resolve(cwd || root, name))
    .filter((file) => existsSync(file))
    .map((file) => realpathSync(file))
    .filter((file) => file.startsWith(root + sep));
}

/** @param {string[]} args */
function biome(...args) {
  const quiet = ["--no-errors-on-unmatched", "--colors=off"];
  return spawnSync(process.execPath, [launcher, ...args, ...quiet], {
    cwd: root,
    encoding: "utf8",
    timeout: 8000,
  });
}

const payload = await readPayload();
const files = editedFiles(payload);
if (files.length > 0 && existsSync(launcher)) {
  // No lint fixes: they would rewrite code that the next edit is about to complete.
  biome("check", "--write", "--linter-enabled=false", ...files);
  const lint = biome("lint", "--error-on-warnings", ...files);
  if (lint.status === 1) {
    const findings = lint.stderr.replace(/ ━+/g, "").slice(0, maxLength);
    tell(
      payload,
      `Lint findings in what you just edited. Fix each one that your next edit does not.\n\n${findings}`,
    );
  }
}
