// PGlite has no lock, and two processes on one folder silently lose rows. Node has no flock either,
// so the lock is a folder that holds one entry: the socket on which its owner listens.
//
// - Taking it is a rename, which fails while the folder has an entry. Only one racer can win.
// - The kernel closes a socket however its process ends, so a refused connection proves that the
//   owner is dead. No process id or clock is involved.
// - Every owner's entry has a new name, so clearing a dead one can never remove its successor.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";

export type Lock = { isHeld(): boolean; release(): void };

const windows = process.platform === "win32";

/** Connects to the lock's owner. Undefined means that there is none, and the lock can be taken. */
export async function dialOwner(folder: string): Promise<net.Socket | undefined> {
  const lock = `${folder}/lock`;
  const [name] = ignoring(["ENOENT"], () => fs.readdirSync(lock)) ?? [];
  if (name !== undefined) {
    const socket = net.connect(address(`${lock}/${name}`));
    try {
      await once(socket, "connect");
      return socket;
    } catch (error) {
      // The owner is letting go at this moment. The next attempt will tell.
      if (hasCode(error, ["ECONNRESET"])) return undefined;
      // Anything else, such as a sandbox that forbids sockets, does not show that it is dead.
      if (!hasCode(error, ["ECONNREFUSED", "ENOENT", "ENOTSOCK"])) throw error;
      fs.rmSync(`${lock}/${name}`, { force: true });
    }
  }
  // Windows cannot rename onto an empty folder. This never removes one that has an entry.
  ignoring(["ENOENT", "ENOTEMPTY", "EEXIST"], () => fs.rmdirSync(lock));
  return undefined;
}

/** Tries once to become the owner, who is then handed every connection. */
export async function takeLock(
  folder: string,
  onConnection: (socket: net.Socket) => void,
): Promise<Lock | undefined> {
  const name = randomBytes(8).toString("hex");
  const claim = `${folder}/claim-${name}`;
  const entry = `${folder}/lock/${name}`;
  // The socket has no password. This mode is what keeps other users away from it.
  fs.mkdirSync(claim, { recursive: true, mode: 0o700 });
  const server = net.createServer(onConnection).unref();
  try {
    await once(server.listen(address(`${claim}/${name}`)), "listening");
    if (windows) fs.writeFileSync(`${claim}/${name}`, "");
    fs.renameSync(claim, `${folder}/lock`);
  } catch (error) {
    server.close();
    fs.rmSync(claim, { recursive: true, force: true });
    if (hasCode(error, windows ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"])) return undefined;
    throw error;
  }
  return {
    isHeld: () => fs.existsSync(entry),
    release() {
      fs.rmSync(entry, { force: true });
      server.close();
    },
  };
}

function address(entry: string): string {
  if (windows) return `\\\\.\\pipe\\pglite-${path.basename(entry)}`;
  // A socket's path is cut off at about 100 bytes. The relative one is short however deep the repo is.
  const usable = [entry, `./${path.relative(".", entry)}`].find((p) => Buffer.byteLength(p) < 100);
  if (!usable) throw new Error("The pglite: folder in DATABASE_URL needs a shorter path.");
  return usable;
}

function hasCode(error: unknown, codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? "");
}

function ignoring<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, codes)) return undefined;
    throw error;
  }
}
