"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { defineAction } from "@/lib/actions/define";
import { line, rowId } from "@/lib/actions/input";
import type { Outcome } from "@/lib/auth/input";
import { requireUser } from "@/lib/auth/session";
import { emit } from "@/lib/events";
import { apiKeyEvents } from "./events";
import { deleteKey, issueKey } from "./keys";
import { keyLimits, lifetimes } from "./limits";

const keyForm = z.object({
  name: line(keyLimits.nameMax, `Enter a name of up to ${keyLimits.nameMax} characters.`),
  lifetime: z.unknown().transform((chosen, context) => {
    const lifetime = lifetimes.find(({ id }) => id === chosen);
    if (!lifetime) context.addIssue("Choose when the key expires.");
    return lifetime ?? z.NEVER;
  }),
});

export const createApiKey = defineAction({
  caller: () => requireUser("/api-keys"),
  input: [keyForm],
  async run(user, { name, lifetime }): Promise<Outcome & { id?: string; key?: string }> {
    const id = crypto.randomUUID();
    const key = await issueKey(user.id, name, lifetime.days, id);
    if (typeof key !== "string") return key;
    emit(apiKeyEvents, "api_key_created", user.id, { lifetime: lifetime.id });
    refresh();
    return { id, key };
  },
});

export const revokeApiKey = defineAction({
  caller: () => requireUser("/api-keys"),
  input: [rowId],
  async run(user, id) {
    const wasDeleted = await deleteKey(user.id, id);
    // Also if another tab revoked it first, so that this one stops showing it.
    refresh();
    if (!wasDeleted) return { error: "That key no longer exists." };
    emit(apiKeyEvents, "api_key_revoked", user.id, {});
    return {};
  },
});
