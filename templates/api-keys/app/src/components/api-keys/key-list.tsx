import { SecretRow } from "@/components/auth/shown-once";
import { ActionDialog } from "@/components/forms/action-dialog";
import { Badge } from "@/components/ui/badge";
import { revokeApiKey } from "@/lib/api-keys/actions";
import { isExpired, listKeys } from "@/lib/api-keys/keys";
import type { UserId } from "@/lib/auth/owner";
import { formatDate } from "@/lib/format-date";

export async function KeyList({ userId }: { userId: UserId }) {
  const keys = await listKeys(userId);
  if (keys.length === 0) return <p className="text-sm text-muted-foreground">You have no keys.</p>;
  return (
    <ul className="divide-y text-sm">
      {keys.map((key) => (
        <li key={key.id} className="flex items-center gap-3 py-3 first:pt-0 last:pb-0">
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2">
              <span className="font-medium">{key.name}</span>
              <code className="text-muted-foreground">{key.hint}</code>
              {isExpired(key) && <Badge variant="warning">Expired</Badge>}
            </p>
            <p className="text-muted-foreground">
              Created {formatDate(key.createdAt)}.{" "}
              {key.lastUsedAt ? `Last used ${formatDate(key.lastUsedAt)}` : "Never used"}.{" "}
              {key.expiresAt ? `Good until ${formatDate(key.expiresAt)}` : "Does not expire"}.
            </p>
          </div>
          <SecretRow id={key.id} />
          <ActionDialog
            trigger="Revoke"
            subject={key.name}
            title={`Revoke ${key.name}?`}
            description="Whatever uses this key stops working at once. This cannot be undone."
            label="Revoke key"
            pendingLabel="Revoking…"
            action={revokeApiKey.bind(null, key.id)}
          />
        </li>
      ))}
    </ul>
  );
}
