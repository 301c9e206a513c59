import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ModelText } from "./model-text";

const render = (text: string) => renderToStaticMarkup(<ModelText text={text} />);

test("Markdown is formatted, and a link shows where it goes", () => {
  const html = render("**Bold** [your bank](https://other.example/login)");
  expect(html).toContain("<strong>Bold</strong>");
  expect(html).toMatch(/<a href="https:\/\/other.example\/login"[^>]* rel="noreferrer/);
  expect(html).toContain("(other.example)");
});

test.each([
  "<script>alert(1)</script>",
  '<img src="https://other.example/a.png">',
  "![chart](https://other.example/a.png?notes=private)",
  "![chart][1]\n\n[1]: https://other.example/a.png",
  "[open](javascript:alert(1))",
  "[open](//other.example)",
  "[open](/settings)",
])("%j neither loads, runs nor links to anything", (text) => {
  expect(render(text)).not.toMatch(/<(script|img|link|a)\b/);
});
