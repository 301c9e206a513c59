import { limitMessages } from "@/lib/ai/allowance";
import { streamAnswer } from "@/lib/ai/answer";
import { beginAttempt } from "@/lib/ai/conversations";
import { missingModelKeys } from "@/lib/ai/model";
import { isFromThisSite, readQuestion } from "@/lib/ai/request";
import { bounds, chatLimits } from "@/lib/ai/settings";
import { getUser } from "@/lib/auth/session";
import { limitRoute } from "@/lib/rate-limit";

export const maxDuration = 120;

const refusals = {
  invalid: [400, "That message could not be read."],
  "signed-out": [401, "You have been signed out. Reload the page to sign in."],
  "other-site": [403, "Messages can be sent only from this site."],
  missing: [404, "This conversation does not exist."],
  outdated: [409, "This conversation has moved on elsewhere. Reload the page."],
  full: [409, "This conversation is full. Start a new chat."],
  "too-long": [413, `A message can have up to ${bounds.questionCharacters} characters.`],
  "no-model": [503, "The chat is not available yet."],
} as const;

function refuse(reason: keyof typeof refusals): Response {
  const [status, error] = refusals[reason];
  return Response.json({ error }, { status });
}

export async function POST(request: Request): Promise<Response> {
  if (!isFromThisSite(request)) return refuse("other-site");
  const user = await getUser();
  if (!user) return refuse("signed-out");
  if (missingModelKeys().length > 0) return refuse("no-model");
  const question = await readQuestion(request);
  if (typeof question === "string") return refuse(question);

  // Narrowest first, so that one user's refused calls do not use up everybody's allowance.
  const limited =
    (await limitRoute(chatLimits.chatPerMinute, user.id)) ??
    (await limitMessages(user.id)) ??
    (await limitRoute(chatLimits.chatForEveryone, "everyone"));
  if (limited) return limited;

  const attempt = await beginAttempt(user.id, question);
  if (typeof attempt === "string") return refuse(attempt);
  return streamAnswer(user.id, attempt, request.signal);
}
