const PALETTE =
  "red|orange|amber|yellow|lime|green|emerald|teal|cyan|sky|blue|indigo|violet|purple|fuchsia|pink|rose|slate|gray|zinc|neutral|stone|taupe|mauve|mist|olive";
const UTILITY =
  "bg|text|border(?:-[trblxyse])?|ring(?:-offset)?|outline|divide|fill|stroke|from|via|to|shadow|accent|caret|decoration|placeholder";
const PROPERTY = String.raw`(?:[\w-]*[cC]olor|background|fill|stroke)`;
// The common ones among CSS's colour names. Any word would also match a prop such as color="primary".
const NAME = `(?:${PALETTE}|black|white|grey|navy|gold|silver|brown|maroon|crimson|tomato|coral|salmon|magenta|aqua|(?:light|dark)[a-z]+)`;

const patterns = [
  // Not an HTML entity (&#169;) or a link to an anchor (href="#add", /docs#faded, url(#abc)).
  /(?<![&/a-zA-Z0-9]|href(?:=\{?|: )["'`]|url\()#(?:[0-9a-fA-F]{8}|[0-9a-fA-F]{6}|[0-9a-fA-F]{3,4})(?![0-9a-zA-Z-])/g,
  /(?<![a-zA-Z.])(?:rgba?|hsla?|hwb|oklch|oklab|lab|lch)\(\s*[\d.$][^)]*\)?/g,
  new RegExp(
    String.raw`\b(?:${UTILITY}|color)-(?:(?:${PALETTE})-\d{2,3}|black|white|\[${NAME}\])(?![\w-])`,
    "g",
  ),
  new RegExp(String.raw`\b${PROPERTY}(?::\s*["']?|=["'])${NAME}(?=["';\]\s]|$)`, "g"),
];

/** Finds colours written out in place of a token. `raw-color: <reason>` excuses the next line. */
export function findRawColors(source: string): { line: number; color: string }[] {
  const lines = source.split("\n");
  return lines.flatMap((text, index) => {
    if (/raw-color: *\w/.test(lines[index - 1] ?? "") || /^\s*(\/\/|\{?\/\*|\* )/.test(text))
      return [];
    return patterns.flatMap((pattern) =>
      Array.from(text.matchAll(pattern), ([color]) => ({ line: index + 1, color })),
    );
  });
}
