import "server-only";
import { AwsV4Signer } from "aws4fetch";
import { attachment, OPAQUE_TYPE } from "./content";
import type { Store } from "./store";

const UPLOAD_SECONDS = 300;
const DOWNLOAD_SECONDS = 60;
const TIMEOUT_MS = 10_000;

type Account = { region: string; accessKeyId: string; secretAccessKey: string };

export function bucketStore(bucketUrl: string, account: Account): Store {
  if (!/^https?:\/\/[^?#]+$/.test(bucketUrl) || !URL.canParse(bucketUrl)) {
    throw new Error("S3_BUCKET_URL must be a whole address, such as https://ENDPOINT/BUCKET.");
  }
  const signing = { ...account, service: "s3" };
  const addressOf = (id: string) => `${bucketUrl.replace(/\/+$/, "")}/files/${id}`;

  async function presign(method: string, id: string, query: Record<string, string>, headers = {}) {
    // Amazon assumes this. Without it, Supabase may check a PUT against the hash of an empty body.
    const search = new URLSearchParams({ ...query, "X-Amz-Content-Sha256": "UNSIGNED-PAYLOAD" });
    const url = `${addressOf(id)}?${search}`;
    // Without allHeaders, the length and the type are left out of the signature.
    const options = { ...signing, method, url, headers, signQuery: true, allHeaders: true };
    return (await new AwsV4Signer(options).sign()).url.href;
  }

  /** Undefined means that the object does not exist. */
  async function send(method: "HEAD" | "DELETE", id: string): Promise<Headers | undefined> {
    const signer = new AwsV4Signer({ ...signing, method, url: addressOf(id) });
    const { url, headers } = await signer.sign();
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method, headers, signal, cache: "no-store" });
    const code = /<Code>(\w+)<\/Code>/.exec(await response.text())?.[1];
    if (response.ok) return response.headers;
    // A mistyped bucket is a 404 too, and must not pass for a deleted file.
    if (response.status === 404 && code !== "NoSuchBucket") return undefined;
    throw new Error(`The bucket answered ${method} with ${response.status} ${code ?? ""}`.trim());
  }

  return {
    uploadUrl: (id, size) =>
      presign(
        "PUT",
        id,
        { "X-Amz-Expires": String(UPLOAD_SECONDS) },
        { "content-length": String(size), "content-type": OPAQUE_TYPE },
      ),

    async sizeOf(id) {
      const headers = await send("HEAD", id);
      return headers && Number(headers.get("content-length"));
    },

    async download(id, name) {
      // An uploader can add headers that were not signed, so these are set again on the way out.
      const location = await presign("GET", id, {
        "X-Amz-Expires": String(DOWNLOAD_SECONDS),
        "response-content-disposition": attachment(name),
        "response-content-type": OPAQUE_TYPE,
        "response-cache-control": "private,no-store",
      });
      return new Response(null, {
        status: 302,
        headers: { location, "cache-control": "private, no-store" },
      });
    },

    async remove(id) {
      await send("DELETE", id);
    },
  };
}
