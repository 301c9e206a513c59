import type { Socket } from "node:net";
import path from "node:path";
import { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { dialOwner } from "./lock";
import { becomeOwner, type Owner } from "./owner";

/**
 * A PGlite folder that any number of processes can use. The first to need it opens it, and every
 * process, that one too, talks to it through `pg` over a private socket. When the owner ends, the
 * next process that needs the database takes over.
 */
export class EmbeddedDatabase {
  readonly #folder: string;
  #owner: Owner | undefined;

  constructor(folder: string) {
    this.#folder = path.resolve(/* turbopackIgnore: true */ folder);
  }

  /** What `pg` uses in place of a TCP socket. */
  stream(): Duplex {
    return new SessionStream((signal) => this.#waitForTurn(signal));
  }

  async close(): Promise<void> {
    await this.#owner?.close();
    this.#owner = undefined;
  }

  async #waitForTurn(signal: AbortSignal): Promise<Socket> {
    for (;;) {
      const socket = await dialOwner(this.#folder);
      if (socket && (await isGranted(socket, signal))) return socket;
      signal.throwIfAborted();
      const owner = socket ? undefined : await becomeOwner(this.#folder);
      if (owner) this.#owner = owner;
      else await sleep(20);
    }
  }
}

/** False if the owner went away first. Nothing has been sent by then, so a retry is safe. */
function isGranted(socket: Socket, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    socket.once("data", () => resolve(true));
    socket.once("close", () => resolve(false));
    socket.on("error", () => socket.destroy());
    if (signal.aborted) socket.destroy();
    else signal.addEventListener("abort", () => socket.destroy());
  });
}

class SessionStream extends Duplex {
  readonly #open: (signal: AbortSignal) => Promise<Socket>;
  readonly #abort = new AbortController();
  #socket: Socket | undefined;

  constructor(open: (signal: AbortSignal) => Promise<Socket>) {
    super();
    this.#open = open;
  }

  connect(): void {
    this.#open(this.#abort.signal).then(
      (socket) => {
        this.#socket = socket;
        socket.on("data", (chunk) => this.push(chunk));
        socket.on("close", () => this.destroy());
        this.emit("connect");
      },
      (error) => this.destroy(error),
    );
  }

  /** `pg` calls this on every socket. It only means something for TCP. */
  setNoDelay(): void {}

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error | null) => void): void {
    if (this.#socket) this.#socket.write(chunk, done);
    else done(new Error("The embedded database is not connected."));
  }

  override _final(done: () => void): void {
    this.#socket?.end();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#abort.abort();
    done(error);
  }
}
