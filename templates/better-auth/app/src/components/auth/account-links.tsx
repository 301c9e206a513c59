"use client";

import Link from "next/link";
import { Button } from "@/components/ui/button";
import { authClient } from "@/lib/auth/client";

/** Asks from the browser, so that the public pages around it can stay static. */
export function AccountLinks() {
  const { data } = authClient.useSession();
  return (
    <Button asChild size="sm" variant={data ? "default" : "outline"}>
      {data ? <Link href="/dashboard">Dashboard</Link> : <Link href="/sign-in">Sign in</Link>}
    </Button>
  );
}
