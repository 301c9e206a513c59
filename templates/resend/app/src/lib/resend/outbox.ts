import "server-only";
import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Mail } from "./mail";

/** Saves a message as files that sort by time, and logs where they are and the links in them. */
export async function saveToOutbox({ to, subject, text, html }: Mail): Promise<void> {
  // The comment keeps a developer's saved mail out of the build's traced files.
  const folder = join(/* turbopackIgnore: true */ process.cwd(), ".data", "outbox");
  // Nothing from the message goes into the name, since users choose much of it.
  const name = `${new Date().toISOString().replace(/[:.]/g, "-")}-${randomUUID().slice(0, 8)}`;
  // Links in these files can reset a password.
  const save = (extension: string, content: string) =>
    writeFile(join(/* turbopackIgnore: true */ folder, name + extension), content, { mode: 0o600 });

  await mkdir(folder, { recursive: true });
  // The byte order mark tells a browser the encoding, which a mail's headers would otherwise do.
  if (html) await save(".html", `\uFEFF${html}`);
  await save(".txt", `To: ${to}\nSubject: ${subject}\n\n${text}\n`);

  // A full stop or a comma after a link belongs to the sentence.
  const links = new Set(text.match(/https?:\/\/[^\s<>"]*[^\s<>".,]/g));
  const lines = [
    `Email to ${to} was saved, not sent (EMAIL_OUTBOX=true): ${subject}`,
    `  File: .data/outbox/${name}.txt${html ? " (and .html)" : ""}`,
    ...Array.from(links, (link) => `  Link: ${link}`),
  ];
  // A terminal would act on control characters.
  console.info(lines.map((line) => line.replace(/\p{Cc}/gu, "")).join("\n"));
}
