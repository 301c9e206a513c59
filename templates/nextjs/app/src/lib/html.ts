/** Markup in which every value has been escaped. A plain string is refused in its place. */
export type EscapedHtml = string & {
  readonly "SEC-5: a plain string can carry somebody's markup. Use html`…` or renderEmail": true;
};

type Value = string | number | Html | false | null | undefined | readonly Value[];

class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): EscapedHtml {
    return this.#markup as EscapedHtml;
  }
}

export type { Html };

/** What comes before a value that is the start of an address. */
const ADDRESS_START = /\s(href|src|action|formaction)\s*=\s*["']\s*$/i;
const SAFE_ADDRESS = /^(https?:|mailto:|tel:|[^:]*$|[/#?])/i;
/** Where escaping protects nothing: in code, and in a tag but outside an attribute's quotes. */
const IN_CODE = /<(script|style)\b(?!.*<\/\1)|\s(on[a-z]+|srcdoc)\s*=\s*("[^"]*|'[^']*)$/is;
const OUTSIDE_QUOTES = /<(\/?[a-z]([^>"']|"[^"]*"|'[^']*')*)?$/i;

/**
 * HTML from a template, with each value escaped: html`<p>Hello, ${name}</p>`. A value can be text,
 * another such template or a list of them. `false`, `null` and `undefined` show nothing.
 */
export function html(parts: TemplateStringsArray, ...values: Value[]): Html {
  let markup = parts[0] ?? "";
  let template = markup;
  for (const [index, value] of values.entries()) {
    if (IN_CODE.test(template) || OUTSIDE_QUOTES.test(template)) {
      throw new Error(
        "SEC-5: html`…` takes a value only as text, or inside an attribute's quotes.",
      );
    }
    const text = render(value);
    // Escaping does not disarm `javascript:`.
    const isUnsafe = ADDRESS_START.test(markup) && !SAFE_ADDRESS.test(text);
    const next = parts[index + 1] ?? "";
    markup += (isUnsafe ? "about:blank#" : text) + next;
    template += next;
  }
  return new Html(markup);
}

function render(value: Value): string {
  if (value instanceof Html) return value.toString();
  if (Array.isArray(value)) return value.map(render).join("");
  if (value === false || value === null || value === undefined) return "";
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
