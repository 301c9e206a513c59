import { argumentsOf, flowOf, type Rule, WRITE } from "./code";

const JOB = /\bdefineJob\(/;

export const rules: Rule[] = [
  {
    message:
      "JOB-1: a job can run twice, and this one would then add its row or its amount twice. Let a unique constraint refuse the repeat, with onConflictDoNothing.",
    at: JOB,
    when(code, match) {
      const job = argumentsOf(match).join();
      const flow = flowOf(code, job);
      // lint reports an insert that is written in the job itself.
      const repeats =
        (flow.includes(".insert(") && !job.includes(".insert(")) ||
        /sql`\$\{[\w.]+\} [+-] /.test(flow);
      return repeats && !/onConflict|\.for\(/.test(flow);
    },
  },
  {
    message:
      "JOB-2: a payload is stored as plain text, and outlives the account. Pass ids, and load the secret when the job runs.",
    at: /payload: z\.object\(\{[^}]*\b(\w*[sS]ecret|password|apiKey|token|(?!sealed|encrypted)\w+Token):/,
  },
  {
    message:
      "JOB-4: if the process stops after the write, this job is lost. Make both in one transaction: enqueue(name, payload, { tx }).",
    at: /(?<![.\w]|function )enqueue\(/,
    when: (code, match) =>
      !/\btx\b/.test(argumentsOf(match).join()) &&
      code.kind !== "job" &&
      !/^src\/lib\/(jobs|teams)\/[\w-]+\.ts$/.test(code.path) &&
      WRITE.test(flowOf(code)),
  },
  {
    message:
      "JOB-5: nobody reads this answer's status, so a failure counts as success and is not retried. Throw unless response.ok.",
    at: JOB,
    when(code, match) {
      const job = argumentsOf(match).join();
      const flow = flowOf(code, job);
      return (
        /\bfetch(Public)?\(/.test(flow) &&
        !/^ *await fetch/m.test(job) &&
        !/\.(ok|status)\b/.test(flow)
      );
    },
  },
  {
    message:
      "JOB-5: this request goes on after the attempt has run out of time, beside its retry. Pass it context.signal.",
    at: /\bfetch\(/,
    when: (code, match) => code.kind === "job" && !argumentsOf(match).join().includes("signal"),
  },
  {
    message:
      "JOB-7: a function that this job calls needs a request, and throws without one. Put what it needs in the payload.",
    at: JOB,
    when(code, match) {
      const job = argumentsOf(match).join();
      const needsRequest =
        /(?<![.\w])(headers|cookies|revalidatePath|refresh|requireUser|requireTeam)\(/;
      return !needsRequest.test(job) && needsRequest.test(flowOf(code, job));
    },
  },
];
