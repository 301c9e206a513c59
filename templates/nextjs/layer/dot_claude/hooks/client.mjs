// How the hooks beside this file talk to a coding agent.
import { text } from "node:stream/consumers";

/**
 * @typedef {object} Payload
 * @property {string} [hook_event_name]
 * @property {string} [cwd]
 * @property {string | Record<string, unknown>} [tool_input]
 * @property {string} [cursor_version] Sent by Cursor.
 * @property {string} [timestamp] Sent by Copilot and Gemini.
 */

/** @returns {Promise<Payload>} */
export async function readPayload() {
  try {
    return JSON.parse((await text(process.stdin)).trim()) ?? {};
  } catch {
    return {};
  }
}

/**
 * Adds a note to the model's context. Codex drops a reply with a field that it does not know.
 * @param {Payload} payload
 * @param {string} note
 */
export function tell(payload, note) {
  const reply = {
    hookSpecificOutput: {
      hookEventName: payload.hook_event_name,
      additionalContext: note,
    },
    additionalContext: payload.timestamp ? note : undefined,
    additional_context: payload.cursor_version ? note : undefined,
  };
  process.stdout.write(JSON.stringify(reply));
}
