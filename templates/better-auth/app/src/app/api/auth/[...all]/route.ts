import { getAuth } from "@/lib/auth/server";

// Better Auth checks the session, the origin and the rate limit for each of its endpoints.
const handle = (request: Request) => getAuth().handler(request);

export { handle as GET, handle as POST };
