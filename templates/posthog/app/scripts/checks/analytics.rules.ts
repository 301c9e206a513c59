import { argumentsOf, comesBefore, flowOf, isEndpoint, type Rule, WRITE } from "./code";

const SEND = /\b(emit|trackOnServer)\(/;

export const rules: Rule[] = [
  {
    message:
      "EVT-3: this event is counted even if the write then fails or is rolled back. Send it after the write has committed.",
    at: SEND,
    when: (code) =>
      (isEndpoint(code) && comesBefore(flowOf(code), SEND, WRITE)) ||
      Array.from(code.text.matchAll(/\.transaction\(/g)).some((work) =>
        SEND.test(argumentsOf(work).join()),
      ),
  },
  {
    message:
      "EVT-3: a click is not a success, and blockers drop browser events. Send an outcome from the action, with trackOnServer.",
    at: /(?<![.\w])track\(\s*"\w+_(created|added|saved|updated|deleted|sent|paid)"/,
  },
];
