import { comesBefore, flowOf, type Rule, WRITE } from "./code";

const SEND = /\bsendMail\(/;

export const rules: Rule[] = [
  {
    message:
      "MAIL-5: if the insert then fails, this message tells of something that does not exist. Send it after the write has committed.",
    at: SEND,
    when: (code) =>
      code.kind === "action" &&
      comesBefore(flowOf(code), SEND, WRITE) &&
      WRITE.exec(flowOf(code))?.[0].includes(".insert("),
  },
  {
    message:
      "MAIL-6: in production this loses the message silently, and puts its links in the log. Let sendMail throw.",
    at: /if \(!(canSendMail\(\)|process\.env\.RESEND_API_KEY)\)\s*\{?\s*(return )?console\./,
  },
];
