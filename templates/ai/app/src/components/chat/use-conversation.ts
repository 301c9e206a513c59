import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport, generateId } from "ai";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { type ChatMessage, shouldReplace, textOf } from "@/lib/ai/messages";
import type { Upgrade } from "@/lib/plan-limits/types";

/** The server's sentence for the user, with the plan that would have let the message through. */
class Refusal extends Error {
  constructor(
    message: string,
    readonly upgrade?: Upgrade,
  ) {
    super(message);
  }
}

/** `useChat`, for a server that keeps the history and takes one question at a time. */
export function useConversation(id: string, saved: ChatMessage[]) {
  const router = useRouter();
  const wasAccepted = useRef(false);
  // A question that seems not to have been sent may have arrived. Its id is used again for the next
  // one, which the server then takes as a retry and does not save twice.
  const [unsentId, setUnsentId] = useState<string>();

  const { messages, status, error, sendMessage, regenerate, setMessages, stop } =
    useChat<ChatMessage>({
      id,
      messages: saved,
      experimental_throttle: 50,
      transport: transportFor(id, () => {
        wasAccepted.current = true;
      }),
      onFinish({ isDisconnect }) {
        // For the list, and the copy that Back shows. Offline, it would become a failed page load.
        if (wasAccepted.current && !isDisconnect && navigator.onLine) router.refresh();
      },
    });

  // Nobody is left to read the answer, and it is still being paid for.
  useEffect(() => () => void stop(), [stop]);

  /** Resolves with false if the server did not take the question, which then leaves the list. */
  async function send(text: string): Promise<boolean> {
    const questionId = unsentId ?? generateId();
    setUnsentId(undefined);
    wasAccepted.current = false;
    await sendMessage({ id: questionId, role: "user", parts: [{ type: "text", text }] });
    if (wasAccepted.current) return true;
    setMessages((all) => all.filter((message) => message.id !== questionId));
    setUnsentId(questionId);
    return false;
  }

  /** Asks the last question again. Its answer comes back if the server keeps that one. */
  async function retry(): Promise<void> {
    const before = messages;
    const previous = lastAnswer(before);
    wasAccepted.current = false;
    await regenerate();
    if (!previous || !textOf(previous).trim()) return;
    setMessages((now) => {
      const next = lastAnswer(now);
      return next && shouldReplace(previous, next) ? now : before;
    });
  }

  return {
    messages,
    busy: status === "submitted" || status === "streaming",
    problem: error instanceof TypeError ? "The connection was lost." : error?.message,
    upgrade: error instanceof Refusal ? error.upgrade : undefined,
    wasNotSent: unsentId !== undefined,
    send,
    retry,
    stop,
  };
}

function lastAnswer(messages: ChatMessage[]): ChatMessage | undefined {
  const last = messages.at(-1);
  return last?.role === "assistant" ? last : undefined;
}

function transportFor(id: string, onAccepted: () => void) {
  // A conversation has its id in the address from the moment that the server has saved it.
  const isSaved = () => new URLSearchParams(window.location.search).get("c") === id;
  return new DefaultChatTransport<ChatMessage>({
    api: "/api/chat",
    prepareSendMessagesRequest({ messages }) {
      const question = messages.findLast(({ role }) => role === "user");
      const text = question && textOf(question);
      return { body: { conversationId: id, continues: isSaved(), id: question?.id, text } };
    },
    async fetch(url, options) {
      const response = await post(url, options);
      onAccepted();
      if (!isSaved()) window.history.replaceState(null, "", `/chat?c=${id}`);
      return response;
    },
  });
}

/** Rejects with a sentence for the user. The SDK would show the body, even a proxy's HTML. */
async function post(url: RequestInfo | URL, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  if (typeof body?.error === "string") throw new Refusal(body.error, body.upgrade);
  throw new Error("Something went wrong. Try again.");
}
