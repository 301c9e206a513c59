// A team's customer, and a user's once they buy a price per seat, is of Polar's type "team". Its
// owner and its billing managers get its email, and can sign in to its portal by address (POLAR-7).
import "server-only";
import { getPolar } from "./client";
import type { models } from "./sdk";

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

async function membersOf(customer: string): Promise<models.Member[]> {
  const found: models.Member[] = [];
  for await (const each of getPolar().customers.members.iterList(customer, { limit: 100 })) {
    found.push(each);
  }
  return found;
}

/** The member with this address, who is made a billing manager if they could not manage billing. */
export async function ensureManager(customer: string, email: string): Promise<models.Member> {
  const { members } = getPolar().customers;
  const role = "billing_manager";
  const member = (await membersOf(customer)).find((each) => same(each.email, email));
  if (!member) return members.create(customer, { email, role });
  return member.role === "member" ? members.update(customer, member.id, { role }) : member;
}

/** Makes the first the owner, and deletes each member who is not among them. It can be repeated. */
export async function keepOnly(customer: string, emails: [string, ...string[]]): Promise<void> {
  const { members } = getPolar().customers;
  const first = await ensureManager(customer, emails[0]);
  // Polar makes the former owner a billing manager, who would still get every invoice.
  if (first.role !== "owner") await members.update(customer, first.id, { role: "owner" });
  for (const { id, email } of await membersOf(customer)) {
    if (!emails.some((kept) => same(kept, email))) await members.delete(customer, id);
  }
}
