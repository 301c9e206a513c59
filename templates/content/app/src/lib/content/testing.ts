import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

/** Stands a folder with these files in for the repo, until the test ends. */
export function withFiles(files: Record<string, string | Uint8Array>): void {
  const root = mkdtempSync(join(tmpdir(), "content-"));
  for (const [path, data] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), data);
  }
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(root);
  onTestFinished(() => {
    cwd.mockRestore();
    rmSync(root, { recursive: true });
  });
}

/** A file's text. Its body starts on line 7. */
export function page(title: string, field = "", body = ""): string {
  return `---\ntitle: ${title}\ndescription: About it.\n${field}\n---\n\n${body}\n`;
}
