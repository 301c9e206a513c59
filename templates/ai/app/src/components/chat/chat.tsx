"use client";

import { LoaderCircle, RotateCcw } from "lucide-react";
import { useRef, useSyncExternalStore } from "react";
import { Alert, AlertDescription } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";
import type { ChatMessage } from "@/lib/ai/messages";
import { Composer } from "./composer";
import { Message } from "./message";
import { useConversation } from "./use-conversation";

type Props = { id: string; saved: ChatMessage[]; maxLength: number; disabled: boolean };

export function Chat({ id, saved, maxLength, disabled }: Props) {
  const { messages, status, error, sendMessage, regenerate, stop } = useConversation(id, saved);
  const busy = status === "submitted" || status === "streaming";
  // Until React has taken over the page, Send would do nothing.
  const hydrated = useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
  const off = disabled || !hydrated;
  const scroller = useRef<HTMLDivElement>(null);

  function send(text: string) {
    void sendMessage({ text });
    scroller.current?.scrollTo({ top: 0 });
  }

  return (
    <Card>
      <CardContent className="space-y-4">
        {/* Reversed, so that it starts at the end and stays there until the reader scrolls away. */}
        <div
          ref={scroller}
          role="log"
          aria-label="Messages"
          aria-busy={busy}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          tabIndex={0}
          className="relative flex h-[45dvh] min-h-64 flex-col-reverse overflow-y-auto"
        >
          {messages.length === 0 ? (
            <p className="m-auto text-center text-muted-foreground">
              Ask a question to start a conversation.
            </p>
          ) : (
            <div className="mb-auto space-y-6 p-1">
              {messages.map((message) => (
                <Message
                  key={message.id}
                  message={message}
                  writing={busy && message === messages.at(-1)}
                />
              ))}
              {error && (
                <Alert variant="destructive">
                  <AlertDescription>
                    {error instanceof TypeError ? "The connection was lost." : error.message}
                  </AlertDescription>
                </Alert>
              )}
              {busy ? (
                <p className="flex h-control-sm items-center gap-2 text-sm text-muted-foreground">
                  <LoaderCircle aria-hidden className="size-4 motion-safe:animate-spin" />
                  Answering
                </p>
              ) : (
                <Button variant="outline" size="sm" disabled={off} onClick={() => regenerate()}>
                  <RotateCcw />
                  Try again
                </Button>
              )}
            </div>
          )}
        </div>
        <Composer maxLength={maxLength} disabled={off} busy={busy} onSend={send} onStop={stop} />
      </CardContent>
    </Card>
  );
}
