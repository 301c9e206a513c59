import { posix } from "node:path";
import {
  allCode,
  argumentsOf,
  type Code,
  comesBefore,
  flowOf,
  isEndpoint,
  type Rule,
  START,
} from "./code";

const COSTLY = /\b(sendMail|(generate|stream)(Text|Object))\(|enqueue\("send-email/;
const LIMIT = /\b(limitAction|limitRoute|consume|countCall)\(/;
/** Callers who are trusted, or whose calls are counted in another way. */
const BOUNDED = /requireAdmin|withApiKey|enforceLimit\(|[qQ]uota|timingSafeEqual|to: user\.email/;
const PERSONAL = "name|fullName|title|subject|email|phone|address|body|description|message|text";
const PERSON =
  "user|member|customer|client|contact|recipient|owner|author|invitee|guest|input|data";

/** Whether a value is, by its name or its schema, text that somebody typed. */
function isTyped({ file, path }: Code, value: string): boolean {
  if (new RegExp(`\\b(${PERSON})\\??\\.(${PERSONAL})$`).test(value)) return true;
  const field = /^(?:input\.|parsed\.data\.)?(\w+)$/.exec(value)?.[1];
  const schema = "(optional\\()?(line\\(|text\\(|webAddress|z\\.(email|url)\\()";
  const input = allCode.find((code) => code.path === posix.join(path, "../input.ts"))?.file ?? "";
  return Boolean(field) && new RegExp(`\\b${field}: ${schema}`).test(file + input);
}

export const rules: Rule[] = [
  {
    message:
      "SEC-8: this sends what a user typed to analytics, where it is hard to take back. Send an id, a count or a value from a fixed set.",
    at: /\b(emit|track|trackOnServer)\(/,
    when: (code, match) =>
      (
        argumentsOf(match)
          .at(-1)
          ?.match(/[\w.?]+(?=\s*[,}])/g) ?? []
      ).some((value) => isTyped(code, value) || /(^|\.)(name|title|email)$/.test(value)),
  },
  {
    message:
      "SEC-8: more people read logs and errors than the database, and this puts a person's details or words there. Name the record by its id.",
    at: /(new Error|console\.\w+|reportServerError)\(/,
    when: (code, match) =>
      (
        argumentsOf(match)
          .join()
          .match(/(?<=\$\{|[,:]\s?)[\w.?]+(?=\s*([,}]|$))/g) ?? []
      ).some((value) => isTyped(code, value)),
  },
  {
    message:
      "CONV-3: a failure here looks like an empty answer, and nobody learns of it. Let the error escape, or pass it to reportServerError.",
    at: /await (\w+)\([^;]*\)\s*\.catch\(\(\) => (null|undefined|\[\]|0)\)/,
    when: (code, [call, name]) =>
      !/json\(/i.test(call) && flowOf(code, `${name}(`).includes("getDb()"),
  },
  {
    message:
      "NEXT-5: this page uses no request data, so the build renders it once, with no database. Start it with `await connection()` from next/server.",
    at: START,
    when: (code) =>
      code.kind === "page" &&
      flowOf(code).includes("getDb()") &&
      !/\b(require[A-Z]\w*|get\w*User|connection|headers|cookies)\(|[pP]arams|force-dynamic/.test(
        code.file,
      ),
  },
  {
    message:
      "NEXT-7: production hides a thrown message, so the user sees only the error page. Return { error } with the sentence.",
    at: /throw new Error\(\s*["`][^"`]*\b(already|is required|is taken|too (long|many|short)|[iI]nvalid|[pP]lease|[yY]our?|[uU]pgrade)\b/,
    when: ({ kind }) => kind === "action",
  },
  {
    message:
      "NEXT-8: a search parameter can be missing or an array, whatever the cast says. Test it with typeof, or parse it with a schema.",
    at: /await searchParams\)(\.\w+)? as (string|\{)/,
  },
  {
    message:
      "NEXT-14: a caller can repeat this without end, and each time it sends a message or costs money. First call limitAction or limitRoute from @/lib/rate-limit.",
    at: START,
    // lint reports the call where the endpoint makes it itself.
    when(code) {
      if (!isEndpoint(code) || /(Mail|Email|Text|Object)\(/.test(code.text)) return false;
      const flow = flowOf(code);
      return COSTLY.test(flow) && !LIMIT.test(flow) && !BOUNDED.test(flow);
    },
  },
  {
    message:
      "NEXT-14: by now the work is done, so a refusal saves nothing. Count the call before the work.",
    at: /\b(limitAction|limitRoute)\(/,
    when: (code) =>
      isEndpoint(code) &&
      comesBefore(flowOf(code), new RegExp(`${COSTLY.source}|\\.insert\\(`), LIMIT),
  },
];
