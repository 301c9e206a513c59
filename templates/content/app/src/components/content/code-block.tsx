import { type ComponentProps, isValidElement } from "react";
import { highlight } from "sugar-high";
import { lang } from "sugar-high/lang";
import { CopyCode } from "./copy-code";

/** A fenced block, highlighted on the server. A language that is not known stays plain. */
export function CodeBlock({ children }: ComponentProps<"pre">) {
  const fence = isValidElement<ComponentProps<"code">>(children) ? children.props : {};
  const code = String(fence.children ?? "").replace(/\n$/, "");
  const name = fence.className?.replace("language-", "") ?? "text";
  const html = highlight(code, { lang: lang(name) ?? "plaintext" });
  return (
    <div className="overflow-hidden rounded-control border bg-muted">
      <div className="flex items-center justify-between border-b pr-1 pl-4">
        <span className="font-mono text-xs text-muted-foreground">{name}</span>
        <CopyCode code={code} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0} className="overflow-x-auto p-4 text-sm leading-relaxed -outline-offset-2">
        {/* biome-ignore lint/security/noDangerouslySetInnerHtml: highlight escapes the code */}
        <code dangerouslySetInnerHTML={{ __html: html }} />
      </pre>
    </div>
  );
}
