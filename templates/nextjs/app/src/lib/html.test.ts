import { expect, test } from "vitest";
import { html } from "./html";
import type { Mail } from "./mail";

const typed = `<b a="1" b='2'>&`;
const escaped = "&#60;b a=&#34;1&#34; b=&#39;2&#39;&#62;&#38;";

test("escapes text and attributes, and keeps nested templates", () => {
  const items = [typed, 0].map((item) => html`<li>${item}</li>`);
  expect(String(html`<ul title="${typed}">${items}${false}${null}</ul>`)).toBe(
    `<ul title="${escaped}"><li>${escaped}</li><li>0</li></ul>`,
  );
});

test.each([
  ["https://example.com/?a=1&b=2", "https://example.com/?a=1&#38;b=2"],
  ["/notes/a:b", "/notes/a:b"],
  ["javascript:alert(1)", "about:blank#"],
  [" java\tscript:alert(1)", "about:blank#"],
])("links %s as %s", (address, href) => {
  expect(String(html`<a href="${address}">Open</a>`)).toBe(`<a href="${href}">Open</a>`);
});

test("refuses a value where escaping protects nothing", () => {
  expect(() => html`<a title=${typed}>`).toThrow("SEC-5");
  expect(() => html`<a title="${1}" ${typed}>`).toThrow("SEC-5");
  expect(() => html`<a onclick="show('${typed}')">`).toThrow("SEC-5");
  expect(() => html`<script>show(${typed})</script>`).toThrow("SEC-5");
  expect(String(html`<style>p{margin:0}</style>${1}`)).toBe("<style>p{margin:0}</style>1");
});

test("a message takes only escaped HTML", () => {
  // @ts-expect-error SEC-5 and MAIL-2: a plain string is refused
  const plain: Mail["html"] = `<p>${typed}</p>`;
  const safe: Mail["html"] = html`<p>${typed}</p>`;
  expect(String(safe)).toBe(plain?.toString().replace(typed, escaped));
});
