import type { Socket } from "node:net";
import type { PGlite } from "@electric-sql/pglite";

// https://www.postgresql.org/docs/current/protocol-message-formats.html
const authenticationOk = Buffer.from("R\0\0\0\x08\0\0\0\0", "latin1");
const readyForQuery = Buffer.from("Z\0\0\0\x05I", "latin1");
const sync = Buffer.from("S\0\0\0\x04", "latin1");
/** Query, Sync and Flush: the messages after which a client waits for an answer. */
const endsRequest = new Set(Buffer.from("QSH"));

/**
 * Lends PGlite's only session to one client until it disconnects, speaking PostgreSQL's protocol.
 * Whatever the client leaves behind is undone, so the next one starts clean.
 */
export async function lendSession(pglite: PGlite, socket: Socket): Promise<void> {
  // One byte ahead of the protocol tells the client that its turn has come.
  socket.write("!");
  let started = false;
  let request: Buffer[] = [];
  try {
    for await (const message of messages(socket)) {
      if (!started) {
        started = true;
        socket.write(Buffer.concat([authenticationOk, readyForQuery]));
        continue;
      }
      request.push(message);
      if (!endsRequest.has(message.readUInt8(0))) continue;
      socket.write(await pglite.execProtocolRaw(Buffer.concat(request)));
      request = [];
    }
  } finally {
    await pglite.execProtocolRaw(sync);
    await pglite.exec("rollback");
    await pglite.exec("discard all");
  }
}

/** Whole messages only: PGlite cannot wait for the rest of one. */
async function* messages(socket: Socket): AsyncGenerator<Buffer> {
  let buffer = Buffer.alloc(0);
  // Each message starts with a type byte and its length, except the first, which has no type.
  let offset = 0;
  for await (const chunk of socket) {
    buffer = Buffer.concat([buffer, chunk]);
    while (buffer.length >= offset + 4) {
      const length = buffer.readUInt32BE(offset);
      if (length < 4) throw new Error("Not a PostgreSQL message.");
      if (buffer.length < offset + length) break;
      yield buffer.subarray(0, offset + length);
      buffer = buffer.subarray(offset + length);
      offset = 1;
    }
  }
}
