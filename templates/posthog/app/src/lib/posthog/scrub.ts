/** Every other query parameter is dropped, so a new kind of token is safe without being listed. */
const KEPT_PARAMETER = /^(utm_(source|medium|campaign|content|term)|ref)$/;

/** Whatever follows one of these in a path is a secret, however short. Add your own routes. */
const BEFORE_A_SECRET = /^(reset-password|verify-email|magic-link|invite|unsubscribe|token)$/i;

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const EMAIL = /(@|%40).*\./;
const ORIGIN = /^(https?:\/\/)(?:[^/?#]*@)?([^/?#]*)/i;

/** A slug is long too, but it is short lower-case words. */
function looksRandom(segment: string): boolean {
  if (UUID.test(segment) || /[a-z0-9]{20}/i.test(segment)) return true;
  return /^[\w-]{20,}$/.test(segment) && /[a-z]/.test(segment) && /[A-Z]/.test(segment);
}

function scrubPath(path: string): string {
  const segments = path.split("/");
  const isSecret = (segment: string, index: number) =>
    BEFORE_A_SECRET.test(segments[index - 1] ?? "") || looksRandom(segment) || EMAIL.test(segment);
  return segments
    .map((segment, index) => (segment && isSecret(segment, index) ? ":redacted" : segment))
    .join("/");
}

/** Reduces a URL or a path to the page and the campaign that led there. */
export function scrubUrl(url: string): string {
  const [whole = "", scheme = "", host = ""] = ORIGIN.exec(url) ?? [];
  const [beforeHash = ""] = url.slice(whole.length).split("#");
  const [path = "", query = ""] = beforeHash.split("?");
  const kept = query.split("&").filter((pair) => KEPT_PARAMETER.test(pair.split("=")[0] ?? ""));
  return `${scheme}${host}${scrubPath(path)}${kept.length > 0 ? `?${kept.join("&")}` : ""}`;
}

/**
 * Scrubs every URL and path at any depth. It goes by value because the SDK copies the address
 * into many properties, such as $referrer, $session_entry_url and $initial_current_url.
 */
export function scrubProperties(properties: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, scrub(value)]));
}

function scrub(value: unknown): unknown {
  if (typeof value === "string") return /^(https?:\/)?\//i.test(value) ? scrubUrl(value) : value;
  if (Array.isArray(value)) return value.map(scrub);
  if (value instanceof Date) return value;
  return typeof value === "object" && value !== null ? scrubProperties(value) : value;
}
