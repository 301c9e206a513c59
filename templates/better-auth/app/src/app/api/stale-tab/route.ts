import { STALE_TAB_HEADER, staleTabRefusal } from "@/lib/auth/tab/protocol";

/** Where getUser() sends a request from a tab that shows another user. The tab then reloads. */
function refuse(): Response {
  const headers = { [STALE_TAB_HEADER]: "1", "Cache-Control": "no-store" };
  return Response.json(staleTabRefusal, { status: 409, headers });
}

// Public: it only refuses.
export { refuse as GET, refuse as POST, refuse as PUT, refuse as PATCH, refuse as DELETE };
