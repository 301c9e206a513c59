// The server's answers, as menu.go and preview.go define them.

/**
 * @typedef {{id: string, name: string, summary: string, source: string, batteries: string[]}} Preset
 * @typedef {{key: string, choices?: string[], default: string, prompt?: string}} Option
 * @typedef {{light: Record<string, string>, dark: Record<string, string>}} Design
 * @typedef {{id: string, name: string, summary: string, description: string, category: string,
 *   source: string, options: Option[], design?: Design}} Battery
 * @typedef {{presets: Preset[], batteries: Battery[], managers: string[]}} Menu
 *
 * @typedef {{path: string, batteries: string[], size: number, executable: boolean,
 *   binary: boolean, cut: boolean, text: string}} Content
 * @typedef {{name: string, file: string, about: string, reach: string, tools: string[],
 *   writes: boolean, inherits: boolean}} Agent
 * @typedef {{name: string, battery: string, address: string, readOnly: boolean, agents: string[]}} Server
 * @typedef {{name: string, battery: string, note: string, required: boolean, unless: string, requiredWith: string[], service: string, standIn: boolean, need: string}} Key
 * @typedef {{battery: string, source: string, path: string, entry?: string, text: string}} TrustItem
 *
 * @typedef {object} Preview
 * @property {string} query The selection, as the URL holds it.
 * @property {string} preset
 * @property {boolean} changed
 * @property {string} name
 * @property {string} folder
 * @property {string} manager
 * @property {boolean} installs
 * @property {Record<string, {on: boolean, hint: string, costly: boolean}>} switches
 * @property {Record<string, string>} options
 * @property {string} command
 * @property {string} runIn
 * @property {string[]} remaining
 * @property {string[]} notices
 * @property {{path: string, sum: number}[]} files
 * @property {Content | null} open
 * @property {Agent[]} agents
 * @property {Server[]} servers
 * @property {Key[]} keys
 * @property {{characters: number, tokens: number, budget: number,
 *   files: {file: string, characters: number}[]}} context
 * @property {TrustItem[]} trust
 *
 * @typedef {{message: string, action: string, query: string}} Conflict
 */

/** The server does not answer at all. */
export class Unreachable extends Error {}

/**
 * Throws the server's own words if it refuses.
 * @param {string} path
 */
async function request(path) {
  const response = await fetch(path).catch(() => {
    throw new Unreachable("The builder has stopped. Run `loadout builder` again, then reload this page.");
  });
  if (response.ok) return response;
  const isJSON = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJSON ? (await response.json()).error : await response.text());
}

/** @param {string} path */
const get = async (path) => (await request(path)).json();

/**
 * Fetches a download, since a plain link would not tell the page that it failed.
 * @param {string} path
 */
export async function getDownload(path) {
  const response = await request(path);
  const [, name] = (response.headers.get("Content-Disposition") ?? "").split('"');
  return new File([await response.blob()], name);
}

/** @returns {Promise<Menu>} */
export const getMenu = () => get("/api/menu");

/**
 * @param {string} query A selection, and perhaps `on` or `off` with a battery to switch.
 * @param {string} file
 * @returns {Promise<{preview: Preview} | {conflict: Conflict}>}
 */
export const getPreview = (query, file) => get(`/api/preview?file=${encodeURIComponent(file)}&${query}`);

/**
 * @param {string} query
 * @param {string} file
 * @returns {Promise<Content>}
 */
export const getFile = (query, file) => get(`/api/file?${query}&file=${encodeURIComponent(file)}`);
