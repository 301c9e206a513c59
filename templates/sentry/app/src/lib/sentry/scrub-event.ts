import type { Breadcrumb, ErrorEvent, Exception, StackFrame } from "@sentry/nextjs";
import { FILTERED, scrubText } from "./scrub-text";

const SECRET_KEY = /passw|secret|token|authorization|cookie|api.?key|email|phone|address/i;
const PERSONAL_KEY = /^((user|first|last|full).?name|ip|body|params|query)$/i;
const SCRIPT = /\.[cm]?[jt]sx?$/;

/** Sentry has already cut these values to a small depth and removed their cycles. */
function scrubValue(value: unknown): unknown {
  if (typeof value === "string") return scrubText(value);
  if (Array.isArray(value)) return value.map(scrubValue);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      SECRET_KEY.test(key) || PERSONAL_KEY.test(key) ? FILTERED : scrubValue(inner),
    ]),
  );
}

// The shape survives, except that a filtered field becomes a string.
const scrub = <Value>(value: Value) => scrubValue(value) as Value;

/** A script's address must stay whole to find its source map. An inline one has the page's. */
function scrubLocation(location: string | undefined): string | undefined {
  const [path = ""] = location?.split(/[?#]/) ?? [];
  return SCRIPT.test(path) ? path : scrub(location);
}

function scrubException(exception: Exception): Exception {
  // The stack starts with the message, and Sentry takes any line with "at " in it for a frame.
  const isFromMessage = ({ filename }: StackFrame) =>
    filename && !SCRIPT.test(filename) && exception.value?.includes(filename);
  const frames = exception.stacktrace?.frames
    ?.filter((frame) => !isFromMessage(frame))
    .map((frame) => ({
      ...frame,
      filename: scrubLocation(frame.filename),
      abs_path: scrubLocation(frame.abs_path),
      vars: undefined,
    }));
  return { ...exception, value: scrub(exception.value), stacktrace: frames && { frames } };
}

function scrubBreadcrumb(breadcrumb: Breadcrumb): Breadcrumb {
  const { method, status_code, url, from, to } = breadcrumb.data ?? {};
  // A click is described by its element, whose label or title often names a person.
  const message = breadcrumb.category?.startsWith("ui.")
    ? breadcrumb.message?.replace(/\[[\w-]+=".*?"\]/g, "")
    : breadcrumb.message;
  return scrub({ ...breadcrumb, message, data: { method, status_code, url, from, to } });
}

/** The last step before a report leaves. The user and the request keep only the fields named. */
export function scrubEvent(event: ErrorEvent): ErrorEvent {
  const { user, request, exception, breadcrumbs } = event;
  const userAgent = request?.headers?.["user-agent"] ?? request?.headers?.["User-Agent"];
  return {
    ...event,
    user: user?.id === undefined ? undefined : { id: scrub(user.id) },
    request: request && {
      method: request.method,
      url: scrub(request.url),
      headers: userAgent ? { "User-Agent": userAgent } : undefined,
    },
    exception: exception && { values: exception.values?.map(scrubException) },
    // Anything at all can be logged, so the console is left out whole.
    breadcrumbs: breadcrumbs?.filter(({ category }) => category !== "console").map(scrubBreadcrumb),
    message: scrub(event.message),
    logentry: scrub(event.logentry),
    transaction: scrub(event.transaction),
    fingerprint: scrub(event.fingerprint),
    tags: scrub(event.tags),
    extra: scrub(event.extra),
    contexts: scrub(event.contexts),
  };
}
