import type { BetterAuthPlugin } from "better-auth";
import type { ComponentType } from "react";
import type { Transaction } from "@/lib/db";
import type { Context } from "../context";
import type { Account } from "../email-links/store";

export type Reader = Pick<Transaction, "select">;

/** One thing that a user can sign in with: their password, a Google account, one passkey. */
export type Way = {
  /** Unique among the user's ways. */
  id: string;
  /** As events name it: "email" for the password, "google", "passkey". */
  method: string;
  label: string;
  /** What the user called it. */
  name?: string;
  addedAt?: Date;
  /** Why it lets nobody in at the moment. Such a way does not count as the user's last one. */
  problem?: string;
  /** It lets in only somebody who can read the account's inbox, so a password reset leaves it. */
  needsInbox?: boolean;
  remove(tx: Transaction): Promise<unknown>;
};

/** What a battery adds to signing in, on the server. */
export type SignInMethod = {
  plugin: BetterAuthPlugin;
  /** `db` may be a transaction, so read through it alone. */
  listWays?(owner: Account, db: Reader): Promise<Way[]>;
  secondFactor?: {
    isOn(userId: string): Promise<boolean>;
    /** Remembers, for this browser, that the user has passed the first step. */
    begin(ctx: Context, userId: string): Promise<void>;
    /** The page that asks for the rest. */
    page: string;
  };
};

export type SettingsProps = { userId: string; hasPassword: boolean; methods: string[] };

/** What a battery adds to the pages. All are server components. */
export type SignInView = {
  id: string;
  /** Below the sign-in and sign-up forms. */
  Button?: ComponentType<{ next: string; isSignUp: boolean }>;
  /** In Settings, among the buttons that add a way. `methods` are those that the user has working. */
  Add?: ComponentType<SettingsProps>;
  /** In Settings, below those buttons. */
  Settings?: ComponentType<SettingsProps>;
};
