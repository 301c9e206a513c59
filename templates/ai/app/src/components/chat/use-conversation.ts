import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport } from "ai";
import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";
import { type ChatMessage, textOf } from "@/lib/ai/messages";

/** `useChat`, for a server that keeps the history and takes one question at a time. */
export function useConversation(id: string, saved: ChatMessage[]) {
  const router = useRouter();
  const wasAccepted = useRef(false);

  const chat = useChat<ChatMessage>({
    id,
    messages: saved,
    experimental_throttle: 50,
    transport: new DefaultChatTransport({
      api: "/api/chat",
      prepareSendMessagesRequest({ messages }) {
        const question = messages.findLast(({ role }) => role === "user");
        return {
          body: { conversationId: id, id: question?.id, text: question && textOf(question) },
        };
      },
      async fetch(url, options) {
        wasAccepted.current = false;
        const response = await post(url, options);
        wasAccepted.current = true;
        const hasAddress = new URLSearchParams(window.location.search).get("c") === id;
        if (!hasAddress) window.history.replaceState(null, "", `/chat?c=${id}`);
        return response;
      },
    }),
    onFinish({ isDisconnect }) {
      // For the list, and the copy that Back shows. Offline, it would turn into a failed page load.
      if (wasAccepted.current && !isDisconnect && navigator.onLine) router.refresh();
    },
  });

  // Nobody is left to read the answer, and it is still being paid for.
  const { stop } = chat;
  useEffect(() => () => void stop(), [stop]);

  return chat;
}

/** Rejects with a sentence for the user. The SDK would show the body, even a proxy's HTML. */
async function post(url: RequestInfo | URL, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  throw new Error(
    typeof body?.error === "string" ? body.error : "Something went wrong. Try again.",
  );
}
