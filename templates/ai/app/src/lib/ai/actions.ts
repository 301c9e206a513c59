"use server";

import { revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { defineAction } from "@/lib/actions/define";
import { requireUser } from "@/lib/auth/session";
import { deleteConversation } from "./conversations";

export const removeConversation = defineAction({
  caller: () => requireUser("/chat"),
  input: [z.object({ id: z.string() })],
  async run(user, { id }) {
    await deleteConversation(user.id, id);
    revalidatePath("/chat");
    redirect("/chat");
  },
});
