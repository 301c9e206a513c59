import type { Rule } from "./code";

const PHONE_WIDTH = 375;

export const rules: Rule[] = [
  {
    message:
      "DS-6: this is wider than a phone, so the page scrolls sideways. Use max-w, or set the width from a breakpoint up.",
    at: /(?<=[" ])(?:min-)?w-\[(\d+)(px|rem)\]/,
    when: ({ text }, [, size, unit]) =>
      Number(size) * (unit === "rem" ? 16 : 1) > PHONE_WIDTH &&
      !/overflow-x-auto|<Table\b|max-w-full/.test(text),
  },
  {
    message:
      "DS-7: this moves for people who have asked for less motion. Put motion-safe: before it.",
    at: /(?<=[" ])animate-(bounce|ping|pulse)\b/,
    when: ({ text }) => !text.includes("motion-reduce:"),
  },
];
