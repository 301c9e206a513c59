import "server-only";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { BlockList, isIP, isIPv4 } from "node:net";

/** Its message is written for the user who supplied the address. */
export class FetchRefused extends Error {}

export type Options = {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For everything: the lookups, each redirect and the whole body. 10 seconds by default. */
  timeoutMs?: number;
  /** 2 MB by default. */
  maxBytes?: number;
  signal?: AbortSignal;
};

const MAX_REDIRECTS = 5;

function ranges(...list: string[]): BlockList {
  const all = new BlockList();
  for (const [address = "", bits] of list.map((range) => range.split("/"))) {
    all.addSubnet(address, Number(bits), isIPv4(address) ? "ipv4" : "ipv6");
  }
  return all;
}

// From IANA's registries of special-purpose addresses.
const specialV4 = ranges(
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"],
  ...["172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16"],
  ...["198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3"],
);
// All that is outside 2000::/3 is refused too, which includes IPv4 addresses written as IPv6.
const globalV6 = ranges("2000::/3");
const specialV6 = ranges("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20");

export function isPublicAddress(address: string): boolean {
  if (isIPv4(address)) return !specialV4.check(address, "ipv4");
  return (
    isIP(address) === 6 && globalV6.check(address, "ipv6") && !specialV6.check(address, "ipv6")
  );
}

/** How names are resolved, and which addresses may be reached. Only a test replaces it. */
export type Network = {
  resolve(hostname: string): Promise<{ address: string; family: number }[]>;
  allows(address: string): boolean;
};

const internet: Network = {
  resolve: (hostname) => lookup(hostname, { all: true }),
  allows: isPublicAddress,
};

/**
 * `fetch` for an address that a user supplied, such as a webhook or a link to preview. It reaches
 * only the public internet, and within limits of time and size. It throws FetchRefused if no
 * answer can be had. Only a GET follows redirects, and `headers` stay with the first origin.
 */
export async function fetchPublic(
  address: string | URL,
  options: Options = {},
  network = internet,
): Promise<Response> {
  const { method = "GET", timeoutMs = 10_000, maxBytes = 2_000_000 } = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([deadline, options.signal]) : deadline;
  try {
    let url = webAddress(address);
    let { headers } = options;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await send(url, { ...options, method, headers, signal }, network);
      const { statusCode = 0, headers: { location } = {} } = answer;
      if (method.toUpperCase() !== "GET" || !location || Math.floor(statusCode / 100) !== 3) {
        return await read(answer, url, maxBytes);
      }
      answer.destroy();
      const next = webAddress(location, url);
      if (next.origin !== url.origin) headers = {};
      url = next;
    }
    throw new FetchRefused("That address redirects too many times.");
  } catch (cause) {
    if (cause instanceof FetchRefused || options.signal?.aborted) throw cause;
    const message = deadline.aborted ? "That address took too long to answer." : UNREACHABLE;
    throw new FetchRefused(message, { cause });
  }
}

// The same for a private name as for an unknown one, so that nobody can list your hosts.
const UNREACHABLE = "That address cannot be reached from the internet.";

function webAddress(address: string | URL, base?: URL): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new FetchRefused("The address must start with https:// or http://.");
}

async function send(url: URL, options: Options & { signal: AbortSignal }, network: Network) {
  const { method, headers, body, signal } = options;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  signal.throwIfAborted();
  const found = isIP(host)
    ? [{ address: host, family: isIP(host) }]
    : await Promise.race([network.resolve(host), once(signal, "abort").then(() => [])]);
  const [first] = found;
  if (!first || !found.every(({ address }) => network.allows(address))) {
    signal.throwIfAborted();
    throw new FetchRefused(UNREACHABLE);
  }
  return new Promise<IncomingMessage>((resolve, reject) => {
    const request = (url.protocol === "https:" ? https : http).request(url, {
      method,
      headers,
      signal,
      // Its own connection, to an address that was just checked. Resolving the name again would
      // let its owner give a private address the second time.
      agent: false,
      lookup: (_name, { all }, done) =>
        all ? done(null, found) : done(null, first.address, first.family),
    });
    request.on("response", resolve).on("error", reject);
    request.on("close", () => reject(new Error("The connection closed with no answer.")));
    request.end(body);
  });
}

/** It asks for no compression and undoes none, so the limit is on what is held in memory. */
async function read(answer: IncomingMessage, url: URL, maxBytes: number): Promise<Response> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of answer) {
    size += chunk.length;
    if (size > maxBytes) throw new FetchRefused("The answer from that address is too large.");
    chunks.push(chunk);
  }
  const headers = Object.entries(answer.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = size > 0 ? Buffer.concat(chunks) : null;
  const response = new Response(body, { status: answer.statusCode, headers });
  return Object.defineProperty(response, "url", { value: url.href });
}
