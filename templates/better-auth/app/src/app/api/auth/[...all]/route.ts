import { REQUEST_FAILED } from "@/lib/auth/logger";
import { prepareRequest } from "@/lib/auth/request";
import { getAuth } from "@/lib/auth/server";
import { withEvenTiming } from "@/lib/auth/timing";
import { reportServerError } from "@/lib/report-error";

// Better Auth checks the session, the origin and the rate limit for each of its endpoints.
async function handle(request: Request): Promise<Response> {
  const prepared = await prepareRequest(request);
  if (!prepared) {
    return Response.json({ code: "VALIDATION_ERROR", message: "Body too long" }, { status: 413 });
  }
  try {
    return await withEvenTiming(prepared, getAuth().handler);
  } catch (error) {
    reportServerError(error, REQUEST_FAILED);
    return Response.json({ code: "SERVER_ERROR", message: "Server error" }, { status: 500 });
  }
}

// Public: people sign in here.
export { handle as GET, handle as POST };
