// Where there is a mailer, a sign-up or a sign-in by an unverified account ends in a link.
//
// A sign-up's password waits with its link, for a new address and a taken one alike. If it were
// stored with the account, somebody could register another person's address and wait for them to
// click, and could tell a taken address by signing in with the password that they had just chosen.
import "server-only";
import { isAPIError } from "better-auth/api";
import type { Context } from "../context";
import { refuseIfLockedOut } from "../methods/admit";
import { safeNext } from "../redirects";
import { sendLink } from "./send";
import { type Account, findAccount, type LinkRequest, listRequests } from "./store";
import { deleteAbandonedSignUps } from "./unconfirmed";

/** Checking a password is slow on purpose, so only this many of the latest sign-ups are tried. */
const SIGN_UPS_TRIED = 3;

const askedNext = (ctx: Context): unknown => ctx.query?.next ?? ctx.body?.callbackURL;

function errorCodeOf({ context: { returned } }: Context): string | undefined {
  return isAPIError(returned) ? (returned.body?.code ?? "UNKNOWN") : undefined;
}

/** Better Auth would keep the endpoint's own status for an error that a hook throws. */
async function answer(send: Promise<void>, status: number, body: object): Promise<Response> {
  try {
    await send;
    return Response.json(body, { status });
  } catch (error) {
    if (isAPIError(error)) return Response.json(error.body, { status: error.statusCode });
    throw error;
  }
}

/** The sign-up for this account's address at which `password` was chosen. `likely` is tried first. */
export async function findSignUp(
  ctx: Context,
  owner: Account,
  password: string,
  ...likely: LinkRequest[]
) {
  const signUps = [...likely, ...(await listRequests(owner))].filter(
    (request) => request.purpose === "sign-up",
  );
  const hashes = [...new Set(signUps.map(({ passwordHash }) => passwordHash))];
  for (const hash of hashes.slice(0, SIGN_UPS_TRIED)) {
    if (await ctx.context.password.verify({ hash, password })) {
      return signUps.find(({ passwordHash }) => passwordHash === hash);
    }
  }
}

export async function afterSignUp(ctx: Context): Promise<Response | undefined> {
  const code = errorCodeOf(ctx);
  // Of two sign-ups at once for one new address, the slower cannot create the user.
  if (code && code !== "FAILED_TO_CREATE_USER") return;
  const owner = await findAccount({ email: ctx.body.email });
  if (!owner) return;
  const { email } = owner;
  const { name, image, password } = ctx.body;
  const passwordHash = await ctx.context.password.hash(password);
  const next = safeNext(askedNext(ctx));
  const profile = { name, image };
  const request: LinkRequest = { purpose: "sign-up", email, profile, passwordHash, next };
  const sending = sendLink(ctx, owner, request).then(deleteAbandonedSignUps);
  // Only what the caller sent, so that nothing in it can differ for a taken address.
  return answer(sending, 200, { token: null, user: { name, email } });
}

export async function afterSignIn(ctx: Context): Promise<Response | undefined> {
  const code = errorCodeOf(ctx);
  const isRightPassword = code === "EMAIL_NOT_VERIFIED";
  if (!isRightPassword && code !== "INVALID_EMAIL_OR_PASSWORD") return;
  const owner = await findAccount({ email: ctx.body.email });
  if (!owner) return;
  if (isRightPassword) await refuseIfLockedOut(ctx, owner.id);

  const request = isRightPassword
    ? ({ purpose: "confirm", email: owner.email, next: undefined } as const)
    : await findSignUp(ctx, owner, ctx.body.password);
  if (!request) return;
  // A plain sign-in does not forget where the sign-up was heading.
  const next = safeNext(askedNext(ctx) ?? request.next);
  const refusal = { code: "EMAIL_NOT_VERIFIED", message: "Email not verified" };
  return answer(sendLink(ctx, owner, { ...request, next }), 403, refusal);
}
