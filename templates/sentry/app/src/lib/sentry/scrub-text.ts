export const FILTERED = "[Filtered]";

/** Whatever follows one of these in a path is a secret, however short. Add your own routes. */
const BEFORE_A_SECRET = /^(reset-password|verify-email|magic-link|invite|unsubscribe|token)$/i;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A slug is long too, but it is short lower-case words. */
function looksRandom(segment: string): boolean {
  if (UUID.test(segment) || /[a-z0-9]{20}/i.test(segment)) return true;
  return /^[\w-]{20,}$/.test(segment) && /[a-z]/.test(segment) && /[A-Z]/.test(segment);
}

function scrubUrl(url: string): string {
  const [address = ""] = url.split(/[?#]/);
  const segments = address.split("/");
  const firstOfPath = address.includes("://") ? 3 : 0;
  const isSecret = (segment: string, index: number) =>
    BEFORE_A_SECRET.test(segments[index - 1] ?? "") || looksRandom(segment);
  return segments
    .map((segment, i) => (segment && i >= firstOfPath && isSecret(segment, i) ? FILTERED : segment))
    .join("/");
}

// Messages can hold what a stranger typed, so no pattern may take quadratic time on a long one.
const PATTERNS: readonly [RegExp, string][] = [
  // Drizzle ends its message with the bound values.
  [/\bparams: [\s\S]*/, `params: ${FILTERED}`],
  // PostgreSQL quotes the value or the row that it refused.
  [/(Key \(.{1,200}?\)=|Failing row contains )\([\s\S]*/, `$1(${FILTERED})`],
  [/(invalid input (?:syntax|value) for [^:\n]{1,80}: )"[\s\S]*/, `$1${FILTERED}`],
  [/(:\/\/)[^\s/]{1,512}@/g, "$1"],
  [/\b(Bearer|Basic) [\w.~+/=-]{12,}/g, `$1 ${FILTERED}`],
  [/(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g, FILTERED],
  [/\b(?:[sr]k_(?:live|test)|apk|whsec|re|ph[xs]|npg|napi|sntry[su]|gh[opsu])_\w{12,}/g, FILTERED],
  [/((?:password|secret|token|api[_-]?key)(?:=|":\s?))(?:"[^"]*"|[^\s&,;]+)/gi, `$1${FILTERED}`],
  [/[\p{L}\d._+'-]{1,64}(?:@|%40)[\p{L}\d.-]{1,255}\.\p{L}{2,}/gu, FILTERED],
];

const URL_OR_PATH = /(?:\b[a-z]{2,12}:\/\/|(?<![^\s"'(=])\/)[^\s"<>]*/gi;

/** Removes what it can recognise. It cannot tell a name or a street from any other words. */
export function scrubText(text: string): string {
  return PATTERNS.reduce(
    (scrubbed, [pattern, replacement]) => scrubbed.replace(pattern, replacement),
    text,
  ).replace(URL_OR_PATH, scrubUrl);
}
