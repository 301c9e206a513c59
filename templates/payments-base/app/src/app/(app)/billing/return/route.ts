import { redirect } from "next/navigation";
import { requireUser } from "@/lib/auth/session";
import { findCustomerId } from "@/lib/billing/customers";
import { billingPathOf } from "@/lib/billing/paths";
import { syncAfterChange } from "@/lib/billing/team-sync";
import { teamsOf } from "@/lib/billing/teams";
import { reportServerError } from "@/lib/report-error";

/** Where the provider sends people back. They often come before the webhook, so this syncs too. */
export async function GET(request: Request): Promise<never> {
  const { searchParams } = new URL(request.url);
  const user = await requireUser("/billing");
  const team = (await teamsOf(user.id)).find(({ id }) => id === searchParams.get("team"));
  const account = team ? { teamId: team.id } : user.id;
  const customerId = await findCustomerId(account);
  try {
    if (customerId) await syncAfterChange(customerId);
  } catch (error) {
    // Somebody who has just paid should not meet an error page. The webhook will catch up.
    reportServerError(error, `${customerId} was not synced on return from the provider.`);
  }
  const query = searchParams.get("from") === "checkout" ? "?from=checkout" : "";
  redirect(billingPathOf(account) + query);
}
