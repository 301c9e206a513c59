import { flowOf, isEndpoint, type Rule } from "./code";

export const rules: Rule[] = [
  {
    message:
      "FILE-1: this file's id comes from the caller, and could be anybody's. Check it with findFile before you store it.",
    at: /\b\w*[fF]ileId: (optional\()?(rowId|z\.)/,
    when: (code) =>
      isEndpoint(code) && !/\b(findFile|findDownload|deleteFile)\(/.test(flowOf(code)),
  },
  {
    message:
      "FILE-4: a serverless host refuses a large request, so this works only until it is deployed. Send the file straight to the bucket with uploadFile.",
    at: /\b\w*[fF]ile\.(arrayBuffer|bytes|stream)\(\)/,
    when: (code) => isEndpoint(code) && !code.path.includes("/api/files/"),
  },
];
