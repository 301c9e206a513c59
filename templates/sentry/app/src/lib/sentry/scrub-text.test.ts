import { expect, test } from "vitest";
import { scrubText } from "./scrub-text";

test.each([
  ["No account for zoë+1@mail.example.", "No account for [Filtered]."],
  ["GET https://a.example/in?code=abc#x failed", "GET https://a.example/in failed"],
  ["/api/auth/reset-password/abc?next=/", "/api/auth/reset-password/[Filtered]"],
  ["GET /share/k3Jd9sLq0PzXw8VbN2mRt5Yc", "GET /share/[Filtered]"],
  ["postgres://app:p@ss@db.example/app is down", "postgres://db.example/app is down"],
  ["Failed query: select $1\nparams: Ada,\nLondon", "Failed query: select $1\nparams: [Filtered]"],
  ["Key (name)=(Ada) already exists.", "Key (name)=([Filtered])"],
  ['invalid input syntax for type uuid: "Ada"', "invalid input syntax for type uuid: [Filtered]"],
  ["Sent Bearer abcdef0123456789", "Sent Bearer [Filtered]"],
  ["Bad eyJhbGci.eyJzdWIi.c2ln", "Bad [Filtered]"],
  ["Bad key sk_test_notarealkey00", "Bad key [Filtered]"],
  ["Bad key apk_notarealkey00", "Bad key [Filtered]"],
  ["http://a.example/invite#token=abc failed", "http://a.example/invite failed"],
  ['Got {"password":"two words","n":1}', 'Got {"password":[Filtered],"n":1}'],
])("%j is scrubbed", (text, scrubbed) => {
  expect(scrubText(text)).toBe(scrubbed);
});

test.each([
  "Cannot read properties of undefined (reading 'id')",
  'duplicate key value violates unique constraint "user_email_unique"',
  "Unexpected token < in JSON. Is next@16.5.3 installed and/or running?",
  "POST /api/notes/[id]",
])("%j is left readable", (text) => {
  expect(scrubText(text)).toBe(text);
});
