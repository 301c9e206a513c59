import { getToolName, isToolUIPart } from "ai";
import { Wrench } from "lucide-react";
import { type ChatMessage, textOf } from "@/lib/ai/messages";
import { ModelText } from "./model-text";

export function Message({ message, writing }: { message: ChatMessage; writing: boolean }) {
  if (message.role === "user") {
    return (
      <p className="ml-auto w-fit max-w-[85%] rounded-control bg-secondary px-4 py-2 whitespace-pre-wrap text-secondary-foreground wrap-anywhere">
        <span className="sr-only">You: </span>
        {textOf(message)}
      </p>
    );
  }
  const ending = writing ? undefined : endingOf(message);
  return (
    <div className="space-y-3">
      <span className="sr-only">Assistant: </span>
      {message.parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts have no id, and are only ever appended
        <Part key={index} part={part} />
      ))}
      {ending && <p className="text-sm text-muted-foreground">{ending}</p>}
    </div>
  );
}

function Part({ part }: { part: ChatMessage["parts"][number] }) {
  if (part.type === "text") return <ModelText text={part.text} />;
  if (!isToolUIPart(part)) return null;
  return (
    <p className="flex items-center gap-2 text-sm text-muted-foreground">
      <Wrench aria-hidden className="size-4 shrink-0" />
      {part.title ?? getToolName(part)}
      {part.state === "output-error" && " (failed)"}
    </p>
  );
}

function endingOf({ metadata }: ChatMessage): string | undefined {
  switch (metadata?.finishReason) {
    case "stop":
      return undefined;
    case "length":
      return "This answer reached the length limit.";
    case "content-filter":
      return "The model declined to go on.";
    default:
      return "This answer was not finished.";
  }
}
