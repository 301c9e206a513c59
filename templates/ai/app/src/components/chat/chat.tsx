"use client";

import { LoaderCircle, RotateCcw } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useRef, useState } from "react";
import { useHydrated } from "@/components/forms/use-hydrated";
import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";
import { UpgradeOffer } from "@/components/upgrade-offer";
import type { ChatMessage } from "@/lib/ai/messages";
import { Composer } from "./composer";
import { Message } from "./message";
import { useConversation } from "./use-conversation";

type Props = { id: string; saved: ChatMessage[]; maxLength: number; disabled: boolean };

/**
 * Starts afresh only when the user goes to another conversation, so give it no `key`. For a new
 * chat the page makes up an `id` each time that it renders, and any server action can cause that.
 */
export function Chat({ id, ...props }: Props) {
  const [open, setOpen] = useState({ id, hadAddress: false });
  const hasAddress = useSearchParams().get("c") === open.id;
  const wasLeft = open.hadAddress && !hasAddress;
  // The address alone does not decide: on Back it changes before the page's messages do.
  if (id !== open.id && (props.saved.length > 0 || wasLeft)) setOpen({ id, hadAddress: false });
  else if (hasAddress && !open.hadAddress) setOpen({ id: open.id, hadAddress: true });
  return <Conversation key={open.id} id={open.id} {...props} />;
}

function Conversation({ id, saved, maxLength, disabled }: Props) {
  const { messages, busy, problem, upgrade, wasNotSent, send, retry, stop } = useConversation(
    id,
    saved,
  );
  const hydrated = useHydrated();
  const off = disabled || !hydrated;
  const scroller = useRef<HTMLDivElement>(null);

  function sendAndScroll(text: string) {
    scroller.current?.scrollTo({ top: 0 });
    return send(text);
  }

  return (
    <Card>
      <CardContent className="flex flex-1 flex-col gap-4">
        {/* Reversed, so that it starts at the end and stays there until the reader scrolls away. */}
        <div
          ref={scroller}
          role="log"
          aria-label="Messages"
          aria-busy={busy}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          tabIndex={0}
          className="relative flex h-[35dvh] grow flex-col-reverse overflow-y-auto lg:h-48"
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
              {busy && <Answering />}
              {/* Beside an unsent message, it would seem to send that one. */}
              {!busy && !wasNotSent && (
                <Button variant="outline" size="sm" disabled={off} onClick={retry}>
                  <RotateCcw />
                  Try again
                </Button>
              )}
            </div>
          )}
        </div>
        {/* It stays on the screen when the chat is taller than that, as on a phone. */}
        <div className="sticky bottom-0 -my-2 space-y-4 bg-card py-2">
          {(problem || wasNotSent) && (
            <UpgradeOffer
              error={`${wasNotSent ? "Your message was not sent. " : ""}${problem ?? ""}`}
              upgrade={upgrade}
            />
          )}
          <Composer
            maxLength={maxLength}
            disabled={off}
            busy={busy}
            onSend={sendAndScroll}
            onStop={stop}
          />
        </div>
      </CardContent>
    </Card>
  );
}

function Answering() {
  return (
    <p className="flex h-control-sm items-center gap-2 text-sm text-muted-foreground">
      <LoaderCircle aria-hidden className="size-4 motion-safe:animate-spin" />
      Answering
    </p>
  );
}
