import "server-only";
import { limits } from "./limits";

/** The request as Better Auth should see it, or nothing if its body is too long. */
export async function prepareRequest(request: Request): Promise<Request | undefined> {
  const body = request.body && (await readBody(request.body));
  if (body === undefined) return undefined;
  const { url, method, signal } = request;
  return new Request(url, { method, signal, body, headers: withOneAddress(request.headers) });
}

/** Neither Next nor Better Auth limits a body. This stops reading, whatever length it declared. */
async function readBody(body: ReadableStream<Uint8Array>) {
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > limits.bodyBytes) return undefined;
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

/**
 * Each proxy adds the address that it saw to X-Forwarded-For. Better Auth takes only a header with
 * one entry, and gives all other callers one allowance between them.
 */
function withOneAddress(original: Headers): Headers {
  const headers = new Headers(original);
  const proxies = Number(process.env.TRUSTED_PROXIES || 1);
  const address = proxies >= 1 && headers.get("x-forwarded-for")?.split(",").at(-proxies);
  if (address) headers.set("x-forwarded-for", address.trim());
  return headers;
}
