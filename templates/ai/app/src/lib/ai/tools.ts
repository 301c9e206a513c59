import "server-only";
import { type ToolSet, tool } from "ai";
import { z } from "zod";
import type { UserId } from "@/lib/auth/owner";
import { listConversations } from "./conversations";

/** The user's id comes from the session. It is never a tool's input, which the model chooses. */
export function toolsFor(userId: UserId): ToolSet {
  return {
    listConversations: tool({
      title: "Look up your conversations",
      description: "Lists the user's most recent conversations in this app, newest first.",
      inputSchema: z.object({ count: z.number().int().min(1).max(10).default(5) }),
      async execute({ count }) {
        const conversations = await listConversations(userId, count);
        return conversations.map(({ title, updatedAt }) => ({
          title,
          lastUsed: updatedAt.toISOString(),
        }));
      },
    }),
  };
}
