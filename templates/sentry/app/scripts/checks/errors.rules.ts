import type { Rule } from "./code";

export const rules: Rule[] = [
  {
    message:
      "ERR-1: an error that escapes is reported anyway, so this one is counted twice. Report it and recover, or only throw.",
    at: /reportServerError\((\w+)[^;]*;\s*throw \1;/,
  },
  {
    message:
      "ERR-2: the first error's stack is lost. Pass it on: new Error(message, { cause: error }).",
    at: /catch \((\w+)\) \{\s*throw new Error\(([^;]*)\);/,
    when: (_, [, error = "", passed = ""]) =>
      passed.includes(`\${${error}`) && !passed.includes("cause"),
  },
];
