import { expect, test } from "vitest";
import { scrubProperties, scrubUrl } from "./scrub";

test.each([
  ["https://a.example/reset-password?token=abc", "https://a.example/reset-password"],
  ["https://a.example/?code=abc&utm_source=news", "https://a.example/?utm_source=news"],
  ["https://a.example/done#access_token=abc", "https://a.example/done"],
  ["https://ada:secret@a.example/", "https://a.example/"],
  ["/sign-in?next=%2Freset-password%3Ftoken%3Dabc", "/sign-in"],
  ["/api/auth/reset-password/abc", "/api/auth/reset-password/:redacted"],
  ["/share/k3Jd9sLq0PzXw8VbN2mRt5Yc/edit", "/share/:redacted/edit"],
  ["/share/k3Jd9sLq-0PzXw8Vb_N2mRt5Yc", "/share/:redacted"],
  ["/share/0b9f6c1e-52d4-4c7a-9e0f-3a1d8b7c6e5f", "/share/:redacted"],
  ["/people/ada%40example.com", "/people/:redacted"],
])("%s loses its secret", (url, scrubbed) => {
  expect(scrubUrl(url)).toBe(scrubbed);
});

test.each(["https://a.example:8443/", "/blog/how-we-cut-our-build-time-in-2026", "/invite/"])(
  "%s is left alone",
  (url) => {
    expect(scrubUrl(url)).toBe(url);
  },
);

test("addresses are found at any depth, and other values are kept", () => {
  const properties = { plan: "pro?", seats: 2, nested: { trail: ["/a?token=abc", null] } };
  expect(scrubProperties(properties)).toEqual({ ...properties, nested: { trail: ["/a", null] } });
});
