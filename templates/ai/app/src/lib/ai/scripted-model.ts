import "server-only";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModel } from "ai";

type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Call = Parameters<Model["doStream"]>[0];
type Part =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer P> ? P : never;

const WORD_MS = 25;

const HINTS = `There is no model behind it, so it costs nothing. To see the other states:

- ask about your **conversations**, and it uses a tool
- send \`fail\`, and it breaks off with an error
- press Stop while it is writing`;

/** A stand-in that streams as a provider does, so that everything around it runs for real. */
export const scriptedModel: Model = {
  specificationVersion: "v3",
  provider: "local",
  modelId: "scripted",
  supportedUrls: {},
  async doGenerate() {
    throw new Error("The scripted model only streams. Give it a doGenerate to use generateText.");
  },
  async doStream(call) {
    const parts = script(call);
    const stream = new ReadableStream<Part>({
      async pull(controller) {
        await sleep(WORD_MS, undefined, { signal: call.abortSignal });
        const part = parts.shift();
        if (part) controller.enqueue(part);
        else controller.close();
      },
    });
    return { stream };
  },
};

function script({ prompt, tools }: Call): Part[] {
  const last = prompt.at(-1);
  if (last?.role === "tool") {
    const { output } = last.content.find((part) => part.type === "tool-result") ?? {};
    const shown = JSON.stringify(
      output && "value" in output ? output.value : null,
      null,
      2,
    ).replace(/^/gm, "    ");
    return [...say(`The tool returned:\n\n${shown}`), finish("stop")];
  }

  const final = last?.role === "user" ? last.content.at(-1) : undefined;
  const question = final?.type === "text" ? final.text : "";
  if (question === "fail") {
    const error = new Error("The scripted model was asked to fail.");
    return [...say("This answer is about to"), { type: "error", error }, finish("error")];
  }
  const toolName = "listConversations";
  if (/conversations/i.test(question) && tools?.some(({ name }) => name === toolName)) {
    const toolCallId = randomUUID();
    return [{ type: "tool-call", toolCallId, toolName, input: "{}" }, finish("tool-calls")];
  }
  const quoted = question.slice(0, 200).replace(/\s+/g, " ");
  return [...say(`This is a scripted answer to:\n\n> ${quoted}\n\n${HINTS}`), finish("stop")];
}

function say(text: string): Part[] {
  const id = randomUUID();
  const words = text
    .split(/(?<=\S)(?=\s)/)
    .map((delta): Part => ({ type: "text-delta", id, delta }));
  return [{ type: "text-start", id }, ...words, { type: "text-end", id }];
}

function finish(reason: "stop" | "tool-calls" | "error"): Part {
  return {
    type: "finish",
    finishReason: { unified: reason, raw: undefined },
    usage: {
      inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 0, text: 0, reasoning: 0 },
    },
  };
}
