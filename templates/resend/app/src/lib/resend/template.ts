// The same type as in @/lib/html, which an app that Loadout did not create does not have.
type EscapedHtml = string & {
  readonly "SEC-5: a plain string can carry somebody's markup. Use html`…` or renderEmail": true;
};

export type EmailContent = {
  subject: string;
  /** Plain text. Markup in it is shown as written. */
  paragraphs: readonly string[];
  /** The one thing that the reader should do. Its URL must be absolute. */
  action?: { label: string; url: string };
};

// Many mail clients drop style sheets. With no colours, a client's dark mode works unaided.
const BODY = "max-width:560px;margin:0 auto;padding:24px;font:16px/1.5 system-ui,sans-serif";
const BUTTON = "display:inline-block;padding:10px 20px;border:2px solid;border-radius:8px";

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Builds the text and HTML parts from the same content, escaping all of it. */
export function renderEmail({ subject, paragraphs, action }: EmailContent) {
  const text = [...paragraphs];
  const html = paragraphs.map((words) => `<p>${escapeHtml(words).replace(/\n/g, "<br>")}</p>`);

  if (action) {
    // Escaping does not disarm `javascript:`, and a relative link leads nowhere from an inbox.
    if (!/^https?:\/\/\S+$/.test(action.url)) {
      throw new Error("An email's link must be a whole http or https address.");
    }
    const { label, url } = action;
    text.push(`${label}: ${url}`);
    html.push(`<p><a href="${escapeHtml(url)}" style="${BUTTON}">${escapeHtml(label)}</a></p>`);
  }

  return {
    subject,
    text: text.join("\n\n"),
    html: [
      "<!doctype html>",
      '<meta charset="utf-8"><meta name="viewport" content="width=device-width">',
      `<title>${escapeHtml(subject)}</title>`,
      `<div style="${BODY}">`,
      ...html,
      "</div>",
    ].join("\n") as EscapedHtml,
  };
}
