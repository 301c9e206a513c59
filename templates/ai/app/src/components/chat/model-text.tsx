import { memo } from "react";
import Markdown, { type Components } from "react-markdown";
import { cn } from "@/lib/utils";

const components: Components = {
  // An image loads with no click, so its address could carry the conversation to another server.
  img: ({ alt }) => <span>[Image{alt ? `: ${alt}` : ""}]</span>,
  a({ href = "", children }) {
    if (!/^https?:\/\//i.test(href) || !URL.canParse(href)) return <span>{children}</span>;
    const { host } = new URL(href);
    return (
      <>
        <a href={href} target="_blank" rel="noreferrer nofollow" className="text-primary underline">
          {children}
        </a>
        {/* The model chose the link's words, so the reader is told where it really goes. */}
        <span className="text-muted-foreground"> ({host})</span>
      </>
    );
  },
  // The page has its own <h1>.
  h1: "h3",
  h2: "h3",
};

/** Markdown from a model, which whatever it has read can steer. HTML in it stays text. */
export const ModelText = memo(function ModelText({ text }: { text: string }) {
  return (
    <div
      className={cn(
        "space-y-3 wrap-anywhere [&_:is(h3,h4,h5,h6)]:font-semibold",
        "[&_:is(ol,ul)]:space-y-1 [&_:is(ol,ul)]:pl-6 [&_ol]:list-decimal [&_ul]:list-disc",
        "[&_blockquote]:border-l-2 [&_blockquote]:pl-4 [&_blockquote]:text-muted-foreground",
        "[&_pre]:overflow-x-auto [&_pre]:rounded-control [&_pre]:bg-muted [&_pre]:p-3 [&_pre]:text-sm",
      )}
    >
      <Markdown components={components}>{text}</Markdown>
    </div>
  );
});
