// Runs the hooks in .claude/hooks for OpenCode: the guard before each tool call, and the formatter after an edit.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const editingTools = ["edit", "multiedit", "write", "apply_patch"];

/** Runs a hook, and returns its reply. It rejects if the hook fails or prints anything but JSON. */
async function run(script, payload, ...args) {
  const program = script.endsWith(".sh") ? "sh" : "node";
  const command = [join(root, ".claude/hooks", script), ...args];
  const output = await new Promise((resolve, reject) => {
    const options = { cwd: root, timeout: 20_000 };
    const child = execFile(program, command, options, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    child.stdin.on("error", () => {}); // a hook need not read its input
    child.stdin.end(JSON.stringify(payload));
  });
  return JSON.parse(output || "{}").hookSpecificOutput ?? {};
}

const guard = (payload) => run("guard.sh", payload, "--client", "opencode");

/** Returns what a hook tells the model, if the repo has that hook. Its failure stops nothing. */
async function noteOf(script, payload, ...args) {
  if (!existsSync(join(root, ".claude/hooks", script))) return undefined;
  const reply = await run(script, payload, ...args).catch(() => ({}));
  return reply.additionalContext;
}

export const Loadout = async ({ directory: cwd, client }) => {
  const sessions = new Map();
  const start = { hook_event_name: "SessionStart", cwd };
  const startNotes = Promise.all([
    noteOf("guard.sh", start, "--client", "opencode"),
    noteOf("session-start.mjs", start),
  ]);

  return {
    // A tool call names only its session, so remember which agent each session runs.
    "chat.message": async ({ sessionID }, { message }) => {
      const [guardNote] = await startNotes;
      if (guardNote && sessions.size === 0) {
        const body = { message: guardNote, variant: "warning" };
        client.tui.showToast({ body }).catch(() => {}); // there may be no screen
      }
      sessions.set(sessionID, {
        session_start: new Date(),
        ...sessions.get(sessionID),
        agent_type: message.agent,
      });
    },

    "experimental.chat.system.transform": async (_input, { system }) => {
      system.push(...(await startNotes).filter(Boolean));
    },

    // Throwing is the only way to stop a call.
    "tool.execute.before": async (input, output) => {
      const session = sessions.get(input.sessionID);
      const reply = await guard({ cwd, ...session, input, output });
      if (reply.permissionDecision) {
        throw new Error(reply.permissionDecisionReason);
      }
    },

    "tool.execute.after": async ({ tool, args }, result) => {
      if (!editingTools.includes(tool)) return;
      const edit = { hook_event_name: "PostToolUse", cwd, tool_input: args };
      for (const script of ["format.mjs", "format.sh"]) {
        const findings = await noteOf(script, edit);
        if (findings) result.output += `\n\n${findings}`;
      }
    },
  };
};
