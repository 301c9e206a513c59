import { Badge } from "@/components/ui/badge";
import type { UserRow } from "@/lib/admin/users";

export function StandingBadge({ user }: { user: UserRow }) {
  if (user.suspendedAt) return <Badge variant="destructive">Suspended</Badge>;
  if (user.adminSince) return <Badge variant="warning">Admin</Badge>;
  return <Badge variant="secondary">Active</Badge>;
}
