import { isEndpoint, type Rule } from "./code";

export const rules: Rule[] = [
  {
    message:
      "VCL-1: a function can be frozen once it has answered, so this may never finish. Await it, or hand it to after() from next/server.",
    at: /^ *void \w+\(|(?<=[;{] *\n+) *\w+\([^;]*\)\s*\.catch\(/m,
    when: isEndpoint,
  },
  {
    message:
      "VCL-1: a function's disk is read-only, and is not kept. Store this in the database or a bucket.",
    at: /\b(writeFile|appendFile|mkdir)(Sync)?\(/,
    when: (code) => isEndpoint(code) && !code.text.includes("tmpdir()"),
  },
];
