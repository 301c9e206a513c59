import type { Socket } from "node:net";
import type { PGlite } from "@electric-sql/pglite";
import { openFiles } from "./files";
import { takeLock } from "./lock";
import { lendSession } from "./session";

export type Owner = { close(): Promise<void> };

/**
 * Opens the database and serves it to one client at a time, so transactions never interleave.
 * Undefined means that another process got there first.
 */
export async function becomeOwner(folder: string): Promise<Owner | undefined> {
  const waiting: Socket[] = [];
  let pglite: PGlite | undefined;
  let serving: Promise<void> | undefined;
  let closing = false;

  function serveNext(): void {
    if (!pglite || serving || closing) return;
    const socket = waiting.shift();
    if (!socket) return;
    serving = lendSession(pglite, socket)
      .catch(() => {
        // A client that vanishes ends its own session, and must not end this process.
      })
      .then(() => {
        socket.destroy();
        serving = undefined;
        serveNext();
      });
  }

  const lock = await takeLock(folder, (socket) => {
    socket.on("error", () => socket.destroy());
    waiting.push(socket);
    serveNext();
  });
  if (!lock) return undefined;

  const close = async () => {
    closing = true;
    try {
      await serving;
      // Closing writes a checkpoint. If the folder was deleted, that would land in its replacement.
      if (lock.isHeld()) await pglite?.close();
    } finally {
      lock.release();
      // These have sent nothing yet. They try again, and one of them takes over.
      for (const socket of waiting) socket.destroy();
    }
  };

  try {
    pglite = await openFiles(folder);
  } catch (cause) {
    await close();
    throw new Error(
      `The embedded database in ${folder} did not open. Move that folder away and run the setup ` +
        "script to start with an empty one.",
      { cause },
    );
  }
  serveNext();
  return { close };
}
