import "server-only";
import { APICallError, consumeStream, RetryError, stepCountIs, streamText } from "ai";
import { after } from "next/server";
import { emit } from "@/lib/events";
import { type Attempt, saveAnswer } from "./conversations";
import { chatEvents } from "./events";
import { type ChatMessage, textOf, toHistory } from "./messages";
import { getModel } from "./model";
import { bounds, systemPrompt } from "./settings";
import { toolsFor } from "./tools";

const FAILED = "The model could not answer. Try again.";

/** Streams the model's answer, and saves as much of it as there was, however it ends. */
export function streamAnswer(userId: string, attempt: Attempt, stopped: AbortSignal): Response {
  const result = streamText({
    model: getModel(),
    system: systemPrompt,
    messages: [
      ...toHistory(attempt.earlier, bounds.historyCharacters),
      { role: "user", content: attempt.question },
    ],
    tools: toolsFor(userId),
    stopWhen: stepCountIs(bounds.steps),
    maxOutputTokens: bounds.outputTokens,
    maxRetries: 1,
    timeout: bounds.seconds * 1000,
    abortSignal: stopped,
    // The default logs the whole error, which holds the request and so the conversation.
    onError: () => {},
    onFinish: ({ finishReason, totalUsage }) =>
      emit(chatEvents, "chat_answered", userId, {
        finish_reason: finishReason,
        input_tokens: totalUsage.inputTokens ?? 0,
        output_tokens: totalUsage.outputTokens ?? 0,
      }),
  });

  return result.toUIMessageStreamResponse<ChatMessage>({
    generateMessageId: () => attempt.id,
    sendReasoning: false,
    messageMetadata: ({ part }) =>
      part.type === "finish" ? { finishReason: part.finishReason } : undefined,
    // For the model's errors and the tools' alike. What this returns goes to the browser.
    onError(error) {
      const reason = describe(error);
      // The SDK calls this a second time, with what it returned the first.
      if (reason !== FAILED) console.error(`The chat's answer failed. ${reason}`);
      return FAILED;
    },
    async onFinish({ responseMessage }) {
      if (textOf(responseMessage).trim()) await saveAnswer(attempt, responseMessage);
    },
    // A second reader, kept alive by `after`, reaches onFinish even when the browser has gone.
    consumeSseStream: ({ stream }) =>
      after(
        consumeStream({
          stream,
          onError: (error) => console.error(`The chat's answer was not saved. ${describe(error)}`),
        }),
      ),
  });
}

/** The reason alone. Drizzle's own message repeats a query's values, so its cause is used. */
function describe(error: unknown): string {
  if (RetryError.isInstance(error)) return describe(error.lastError);
  if (APICallError.isInstance(error)) return `${error.statusCode ?? "No answer"}: ${error.message}`;
  if (error instanceof Error && error.cause) return describe(error.cause);
  return String(error instanceof Object && "message" in error ? error.message : error);
}
