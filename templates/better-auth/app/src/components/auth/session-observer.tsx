"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { authClient } from "@/lib/auth/client";
import { notifyUser } from "@/lib/user-observers";

/** Tells observers such as analytics who is signed in. Asking also renews the session's cookie. */
export function SessionObserver({ children }: { children: ReactNode }) {
  const { data, isPending, error } = authClient.useSession();
  const userId = data?.user.id ?? null;
  // Starts as null, so that a visitor who was never signed in is not reported as signing out.
  const told = useRef<string | null>(null);

  useEffect(() => {
    if (isPending || error || userId === told.current) return;
    told.current = userId;
    notifyUser(userId);
  }, [userId, isPending, error]);

  return children;
}
