// Next's request functions throw outside a request. vitest.config.ts loads this file before each
// test file, so that they work inside `inTestRequest`. Anywhere else they stay as they are.
import { AsyncLocalStorage } from "node:async_hooks";
import { vi } from "vitest";

type TestRequest = { headers: Headers; afterwards: unknown[] };

const requests = new AsyncLocalStorage<TestRequest>();

function inRequest<Args extends unknown[]>(
  real: (...args: Args) => unknown,
  standIn: (request: TestRequest, ...args: Args) => unknown = () => {},
) {
  return vi.fn((...args: Args) => {
    const request = requests.getStore();
    return request ? standIn(request, ...args) : real(...args);
  });
}

vi.mock("next/headers", async (original) => {
  const real = await original<typeof import("next/headers")>();
  const { NextRequest } = await import("next/server");
  return {
    ...real,
    headers: inRequest(real.headers, async ({ headers }) => headers),
    cookies: inRequest(
      real.cookies,
      async ({ headers }) => new NextRequest("http://localhost", { headers }).cookies,
    ),
  };
});

vi.mock("next/cache", async (original) => {
  const real = await original<typeof import("next/cache")>();
  return {
    ...real,
    refresh: inRequest(real.refresh),
    revalidatePath: inRequest(real.revalidatePath),
    revalidateTag: inRequest(real.revalidateTag),
    updateTag: inRequest(real.updateTag),
  };
});

vi.mock("next/server", async (original) => {
  const real = await original<typeof import("next/server")>();
  return {
    ...real,
    after: inRequest(real.after, ({ afterwards }, task) => afterwards.push(task)),
    connection: inRequest(real.connection),
  };
});

/** How a call ended that did not return. */
export type Ending = { redirect: string } | { notFound: true };

/**
 * Calls a server action, a page or a route handler as a request with these headers would, and then
 * runs what it gave to `after`. A `redirect()` or `notFound()` comes back as a value.
 */
export function inTestRequest<Result>(
  headers: HeadersInit,
  call: () => Promise<Result>,
): Promise<Result | Ending> {
  const request: TestRequest = { headers: new Headers(headers), afterwards: [] };
  return requests.run(request, async () => {
    const result = await call().catch(endingOf);
    for (const task of request.afterwards) await (typeof task === "function" ? task() : task);
    return result;
  });
}

function endingOf(error: unknown): Ending {
  const digest = error instanceof Error && "digest" in error ? String(error.digest) : "";
  const redirect = /^NEXT_REDIRECT;\w+;(.*);\d+;$/.exec(digest)?.[1];
  if (redirect !== undefined) return { redirect };
  if (digest === "NEXT_HTTP_ERROR_FALLBACK;404") return { notFound: true };
  throw error;
}
