import "server-only";
import { isIPv4, isIPv6 } from "node:net";
import { trustedProxies } from "./store";

const UNKNOWN = "unknown";

/**
 * A subject for a caller who is not signed in. Pass `request.headers`, or `await headers()`.
 *
 * A caller can start X-Forwarded-For with anything, and each proxy adds the address that it saw to
 * the end. So this counts back from the end, by TRUSTED_PROXIES. With no proxy nothing in the
 * header can be believed, and all callers share one allowance.
 */
export function clientAddress(headers: Pick<Headers, "get">): string {
  const proxies = trustedProxies();
  if (proxies === 0) return UNKNOWN;
  const entry = headers.get("x-forwarded-for")?.split(",").at(-proxies)?.trim() ?? "";
  // Some proxies add the port, which changes with each connection.
  const address = entry.replace(/^\[(.+)\](:\d+)?$/, "$1").replace(/^([\d.]+):\d+$/, "$1");
  if (isIPv4(address)) return address;
  return isIPv6(address) && !address.includes("%") ? network(address) : UNKNOWN;
}

/** One subscriber has a whole /64, and could take a new address from it for every request. */
function network(address: string): string {
  const canonical = new URL(`http://[${address}]`).hostname.slice(1, -1);
  // An IPv4 address in IPv6 form. These all lie in one /64.
  if (/^::ffff:\w+:\w+$/.test(canonical)) return canonical;
  const [head = [], tail = []] = canonical.split("::").map((half) => half.match(/\w+/g) ?? []);
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, 4).join(":")}::/64`;
}
