import "server-only";
import {
  APICallError,
  consumeStream,
  createUIMessageStream,
  createUIMessageStreamResponse,
  type InferUIMessageChunk,
  RetryError,
  stepCountIs,
  streamText,
} from "ai";
import { after } from "next/server";
import type { UserId } from "@/lib/auth/owner";
import { emit } from "@/lib/events";
import { reportServerError } from "@/lib/report-error";
import { type Attempt, saveAnswer } from "./conversations";
import { chatEvents } from "./events";
import { type ChatMessage, toHistory } from "./messages";
import { getModel } from "./model";
import { bounds, systemPrompt } from "./settings";
import { toolsFor } from "./tools";

type Chunk = InferUIMessageChunk<ChatMessage>;

const FAILED = "The model could not answer. Try again.";
const HUNG_AFTER_MS = 10_000;

/** Streams the model's answer, and saves as much of it as there was, however it ends. */
export function streamAnswer(userId: UserId, attempt: Attempt, stopped: AbortSignal): Response {
  const stream = createUIMessageStream<ChatMessage>({
    generateId: () => attempt.id,
    async execute({ writer }) {
      const chunks: Chunk[] = [];
      for await (const chunk of askModel(userId, attempt, stopped)) {
        chunks.push(chunk);
        writer.write(chunk);
      }
      const problem = stopped.aborted ? undefined : silentFailure(chunks);
      if (problem) throw new Error(problem);
    },
    onError: reportFailure,
    onFinish: ({ responseMessage }) =>
      saveAnswer(attempt, responseMessage).catch((error: unknown) =>
        reportServerError(new Error(describe(error)), "The chat's answer was not saved."),
      ),
  });

  return createUIMessageStreamResponse({
    stream,
    // A second reader, kept alive by `after`, reaches onFinish even when the browser has gone.
    consumeSseStream: ({ stream }) => after(consumeStream({ stream, onError: reportFailure })),
  });
}

function askModel(userId: UserId, attempt: Attempt, stopped: AbortSignal): AsyncIterable<Chunk> {
  let heardAt = Date.now();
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
    onChunk: () => {
      heardAt = Date.now();
    },
    onAbort: () => {
      if (stopped.aborted) reportIfHung(Date.now() - heardAt);
    },
    // The default logs the whole error, which holds the request and so the conversation.
    onError: () => {},
    onFinish: ({ finishReason, totalUsage }) =>
      emit(chatEvents, "chat_answered", userId, {
        finish_reason: finishReason,
        input_tokens: totalUsage.inputTokens ?? 0,
        output_tokens: totalUsage.outputTokens ?? 0,
      }),
  });

  return result.toUIMessageStream<ChatMessage>({
    sendReasoning: false,
    messageMetadata: ({ part }) =>
      part.type === "finish" ? { finishReason: part.finishReason } : undefined,
    onError: reportFailure,
  });
}

/** Most people press Stop, or leave, long before a model that hangs runs out of time. */
function reportIfHung(silentMs: number): void {
  if (silentMs < HUNG_AFTER_MS) return;
  const seconds = Math.round(silentMs / 1000);
  reportFailure(`The model had sent nothing for ${seconds} seconds when the user gave up.`);
}

/** The SDK raises no error for a model that runs out of time, or that ends with nothing to show. */
function silentFailure(chunks: readonly Chunk[]): string | undefined {
  if (chunks.some(({ type }) => type === "error")) return undefined;
  if (chunks.some(({ type }) => type === "abort")) {
    return `The model did not finish within ${bounds.seconds} seconds.`;
  }
  const reason = chunks.find((chunk) => chunk.type === "finish")?.finishReason;
  // Declining is an answer, and the page says so.
  if (reason === "content-filter") return undefined;
  const hasText = chunks.some((chunk) => chunk.type === "text-delta" && chunk.delta.trim());
  return hasText ? undefined : `The model answered with no text (finish reason: ${reason}).`;
}

/** For the model's errors and the tools' alike. What this returns goes to the browser. */
function reportFailure(error: unknown): string {
  const reason = describe(error);
  // The SDK calls this a second time, with what it returned the first.
  if (reason !== FAILED) reportServerError(new Error(reason), "The chat's answer failed.");
  return FAILED;
}

/** The reason alone. Drizzle's own message repeats a query's values, so its cause is used. */
function describe(error: unknown): string {
  if (RetryError.isInstance(error)) return describe(error.lastError);
  if (APICallError.isInstance(error)) return `${error.statusCode ?? "No answer"}: ${error.message}`;
  if (error instanceof Error && error.cause) return describe(error.cause);
  return String(error instanceof Object && "message" in error ? error.message : error);
}
