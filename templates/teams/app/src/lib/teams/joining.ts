// What the holder of an invitation's link can see and do.
import "server-only";
import { eq } from "drizzle-orm";
import { user } from "@/lib/auth/schema";
import { getDb, type Transaction } from "@/lib/db";
import { enforceLimit } from "@/lib/plan-limits";
import { inTeam } from "./access";
import { findInvitation, type Invitation, isOpen } from "./invitations";
import { sizeLimit } from "./limits";
import { hasRoomForTeam, lockTeam, tooManyTeams } from "./members";
import { type JoinRefusal, joinRefusals } from "./refusals";
import type { Role } from "./roles";
import { teamInvitation, teamMember } from "./schema";

export type Preview = {
  teamId: string;
  teamName: string;
  /** Null if they have left the team since. */
  inviterName: string | null;
  role: Role;
  /** Enough of the invited address for its owner to know it. A link can reach other people. */
  addressHint: string;
  /** Why the signed-in user cannot join. */
  refusal?: JoinRefusal;
};

async function findOpenInvitation(token: unknown): Promise<Invitation | { error: string }> {
  const invitation = await findInvitation(token);
  if (!invitation) return { error: joinRefusals.gone };
  return (await isOpen(invitation)) ? invitation : { error: joinRefusals["inviter-lost-access"] };
}

/** Only the verified owner of the invited address may join. */
async function refusalFor(
  db: Pick<Transaction, "select" | "$count">,
  userId: string,
  invitation: Invitation,
): Promise<JoinRefusal | undefined> {
  const membership = inTeam(teamMember, invitation, eq(teamMember.userId, userId));
  if (await db.$count(teamMember, membership)) return "already-member";
  const [account] = await db.select().from(user).where(eq(user.id, userId));
  if (account?.email.toLowerCase() !== invitation.email) return "other-address";
  return account.emailVerified ? undefined : "unverified";
}

/** `userId` is that of the signed-in user, if there is one. */
export async function describeInvitation(
  userId: string | undefined,
  token: unknown,
): Promise<Preview | { error: string }> {
  const invitation = await findOpenInvitation(token);
  if ("error" in invitation) return invitation;
  const { teamId, teamName, inviterName, role, email } = invitation;
  const addressHint = `${email[0]}…${email.slice(email.indexOf("@"))}`;
  const refusal = userId ? await refusalFor(getDb(), userId, invitation) : undefined;
  return { teamId, teamName, inviterName, role, addressHint, refusal };
}

/** Uses the invitation up. A refusal leaves it as it was, for the person that it is meant for. */
export async function redeemInvitation(
  userId: string,
  token: unknown,
): Promise<{ teamId: string; joinedAs: Role } | { error: string }> {
  const invitation = await findOpenInvitation(token);
  if ("error" in invitation) return invitation;
  const { id, teamId, email, role } = invitation;

  return getDb().transaction(async (tx) => {
    await lockTeam(tx, teamId);
    // This also locks the user's row, so their address cannot change under the check below.
    const hasRoom = await hasRoomForTeam(tx, userId);
    const refusal = await refusalFor(tx, userId, invitation);
    if (refusal) return { error: joinRefusals[refusal] };
    if (!hasRoom) return tooManyTeams;

    const thisOne = inTeam(teamInvitation, invitation, eq(teamInvitation.id, id));
    // Read again: it may have been withdrawn or ended while this waited for the lock.
    const [current] = await tx.select().from(teamInvitation).where(thisOne);
    if (!current) return { error: joinRefusals.gone };
    if (current.endedBecause) return { error: joinRefusals["inviter-lost-access"] };
    // The team may have moved to a smaller plan since it sent the invitation.
    const members = () => tx.$count(teamMember, inTeam(teamMember, invitation));
    if (await enforceLimit(tx, { teamId }, sizeLimit, members)) return { error: joinRefusals.full };
    await tx.delete(teamInvitation).where(thisOne);
    await tx.insert(teamMember).values({ teamId, userId, role, invitedAs: email });
    return { teamId, joinedAs: role };
  });
}
