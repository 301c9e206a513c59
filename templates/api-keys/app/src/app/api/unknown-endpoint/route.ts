import { apiError } from "@/lib/api-keys/with-api-key";

/** Answers each path under /api/v1 that has no route. See src/lib/api-keys/next-config.ts. */
function notFound(): Response {
  return apiError(404, "not_found", "There is no such endpoint.");
}

// Public: it only refuses.
export {
  notFound as GET,
  notFound as POST,
  notFound as PUT,
  notFound as PATCH,
  notFound as DELETE,
  notFound as OPTIONS,
};
