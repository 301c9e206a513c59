import { streamText } from "ai";
import { expect, vi } from "vitest";
import { storedUserId } from "@/lib/auth/owner";
import { sandboxTest } from "@/lib/sandbox-test";
import { getModel } from "./model";
import { bounds, systemPrompt } from "./settings";
import { toolsFor } from "./tools";

sandboxTest("Anthropic takes the chat's prompt and tools", ["AI_API_KEY", "AI_MODEL"], async () => {
  vi.stubEnv("AI_SCRIPTED", "");
  vi.stubEnv("AI_BASE_URL", "");
  const result = streamText({
    model: getModel(),
    system: systemPrompt,
    prompt: "Reply with the single word: ready",
    tools: toolsFor(storedUserId("nobody")),
    maxOutputTokens: bounds.outputTokens,
  });
  expect(await result.text).toMatch(/ready/i);
  expect(await result.finishReason).toBe("stop");
});
