// The selection, its preview and the browser's history. The server decides what a choice comes to.
import { getFile, getPreview, Unreachable } from "./api.js";
import { closeNote, showNote } from "./note.js";

/** @import {Preview} from "./api.js" */

/** @type {Preview} */
let preview;

/** What is being looked at. It is the URL's fragment, and makes no entry in the history. */
export const view = { tab: "files", file: "CLAUDE.md" };

/** @type {((preview: Preview) => void)[]} */
const drawers = [];

/** @param {(preview: Preview) => void} draw */
export const onChange = (draw) => void drawers.push(draw);

const header = /** @type {Element} */ (document.querySelector("header"));
let queue = Promise.resolve();
let waiting = 0;

/**
 * The field of the newest choice, if that was typed.
 * @type {HTMLInputElement | undefined}
 */
let typedIn;

/**
 * The field that made the newest entry in the history. Further typing there amends that entry.
 * Text that is refused makes none, so this can differ from `typedIn`.
 * @type {HTMLInputElement | undefined}
 */
let entryFrom;

/**
 * Whether drawing must leave a field's text alone, because it may be ahead of the preview.
 * @param {HTMLInputElement} field
 */
export const isTyping = (field) => field === typedIn;

/**
 * Runs tasks in the order of the clicks, each on the selection that the last one left.
 * @param {Element} place Where a failure is explained.
 * @param {() => Promise<void>} task
 */
function enqueue(place, task) {
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue
    .then(task)
    .catch((error) => showNote(place, error.message))
    .finally(() => {
      // After a refusal too, which puts the control back.
      if (preview) for (const draw of drawers) draw(preview);
      if (--waiting === 0) document.body.ariaBusy = "false";
    });
}

function fragment() {
  return view.tab === "files" ? `#files/${encodeURI(view.file)}` : `#${view.tab}`;
}

/**
 * @param {Element} place The control's row, under which a conflict or a refusal is explained.
 * @param {(query: URLSearchParams) => URLSearchParams | void} edit Changes the query, or returns another.
 * @param {HTMLInputElement} [field] If the choice is being typed.
 */
export function choose(place, edit, field) {
  typedIn = field;
  enqueue(place, async () => {
    const query = new URLSearchParams(preview.query);
    const answer = await getPreview(String(edit(query) ?? query), view.file);
    if ("conflict" in answer) {
      const { message, action, query: resolved } = answer.conflict;
      const act = () => choose(place, () => new URLSearchParams(resolved));
      showNote(place, message, { label: action, act });
      return;
    }
    closeNote();
    preview = answer.preview;
    if (location.search === `?${preview.query}`) return;
    const url = `?${preview.query}${fragment()}`;
    if (field && field === entryFrom) history.replaceState(null, "", url);
    else history.pushState(null, "", url);
    entryFrom = field;
  });
}

/**
 * @param {Element} place
 * @param {string} battery
 * @param {boolean} on
 */
export const flip = (place, battery, on) => choose(place, (query) => query.set(on ? "on" : "off", battery));

/**
 * @param {string} tab
 * @param {string} [file]
 */
export function look(tab, file = view.file) {
  enqueue(header, async () => {
    if (file !== view.file) preview.open = await getFile(preview.query, file);
    Object.assign(view, { tab, file });
    history.replaceState(null, "", fragment());
  });
}

function readFragment() {
  const [tab, ...path] = location.hash.slice(1).split("/");
  view.tab = tab || view.tab;
  try {
    view.file = decodeURI(path.join("/")) || view.file;
  } catch {
    // A mangled name leaves the last file open.
  }
}

/** Shows the selection that the URL holds. If it holds none that works, it says why and shows the default. */
export function followURL() {
  typedIn = undefined;
  enqueue(header, async () => {
    entryFrom = undefined;
    closeNote();
    readFragment();
    const load = async (/** @type {string} */ query) => {
      const answer = await getPreview(query, view.file);
      if ("conflict" in answer) throw new Error(answer.conflict.message);
      preview = answer.preview;
    };
    try {
      await load(location.search.slice(1));
      history.replaceState(null, "", `?${preview.query}${location.hash}`);
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      await load("");
      const cause = /** @type {Error} */ (error).message;
      showNote(header, `This link's selection cannot be used, so the default is shown.\n${cause}`);
    }
  });
}
