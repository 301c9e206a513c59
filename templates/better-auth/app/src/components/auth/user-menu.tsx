"use client";

import { LogOut, Settings } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { Avatar, AvatarFallback } from "@/components/ui/avatar";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuLabel,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { authClient } from "@/lib/auth/client";
import { leave } from "./leave";

const labels = { idle: "Sign out", pending: "Signing out…", failed: "Still signed in. Try again" };

export function UserMenu({ name, email }: { name: string; email: string }) {
  const [state, setState] = useState<keyof typeof labels>("idle");

  async function signOut(event: Event) {
    // Keeps the menu open, so that a failure is seen.
    event.preventDefault();
    setState("pending");
    const result = await authClient.signOut().catch(() => undefined);
    if (result?.data) leave("/");
    else setState("failed");
  }

  return (
    <DropdownMenu>
      <DropdownMenuTrigger asChild>
        <Button variant="ghost" size="icon" aria-label="Account menu">
          <Avatar>
            <AvatarFallback>{Array.from(name)[0]?.toUpperCase()}</AvatarFallback>
          </Avatar>
        </Button>
      </DropdownMenuTrigger>
      <DropdownMenuContent align="end" className="w-60">
        <DropdownMenuLabel>
          <p className="truncate text-sm font-medium text-foreground">{name}</p>
          <p className="truncate font-normal text-muted-foreground">{email}</p>
        </DropdownMenuLabel>
        <DropdownMenuSeparator />
        <DropdownMenuItem asChild>
          <Link href="/settings">
            <Settings aria-hidden /> Settings
          </Link>
        </DropdownMenuItem>
        <DropdownMenuItem
          variant={state === "failed" ? "destructive" : "default"}
          onSelect={signOut}
        >
          <LogOut aria-hidden /> <span aria-live="polite">{labels[state]}</span>
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenu>
  );
}
