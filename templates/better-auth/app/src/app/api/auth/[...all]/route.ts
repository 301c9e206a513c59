import { prepareRequest } from "@/lib/auth/request";
import { getAuth } from "@/lib/auth/server";

// Better Auth checks the session, the origin and the rate limit for each of its endpoints.
async function handle(request: Request): Promise<Response> {
  const prepared = await prepareRequest(request);
  if (prepared) return getAuth().handler(prepared);
  return Response.json({ code: "VALIDATION_ERROR", message: "Body too long" }, { status: 413 });
}

export { handle as GET, handle as POST };
