import { expect, test } from "vitest";
import { renderEmail } from "./template";

test("both parts carry the words and the link", () => {
  const action = { label: "Open", url: "https://app.example/a?b=1&c=2" };
  const { text, html } = renderEmail({ subject: "Hello", paragraphs: ["One", "Two"], action });
  expect(text).toBe("One\n\nTwo\n\nOpen: https://app.example/a?b=1&c=2");
  expect(html).toContain("<p>One</p>\n<p>Two</p>");
  expect(html).toContain('href="https://app.example/a?b=1&#38;c=2"');
});

test("what a user typed stays text in every position", () => {
  const typed = '"><img/src=x>';
  const action = { label: typed, url: `https://app.example/${typed}` };
  const { html } = renderEmail({ subject: typed, paragraphs: [typed], action });
  expect(html).not.toContain("<img");
  expect(html?.match(/&#34;&#62;&#60;img/g)).toHaveLength(4);
});

test.each(["javascript:alert(1)", "/settings", ""])("the link %j is refused", (url) => {
  const content = { subject: "Hello", paragraphs: [], action: { label: "Open", url } };
  expect(() => renderEmail(content)).toThrow("whole http or https address");
});
