// The file tree. The focus stays on the tree itself, which names its current row.
import { byId, h, patch } from "./dom.js";
import { look, onChange, view } from "./session.js";

/**
 * @import {Preview} from "./api.js"
 * @typedef {Map<string, Folder | null>} Folder A file has no entries.
 * @typedef {{path: string, name: string, level: number, isFolder: boolean, place: number, of: number}} Row
 */

const tree = byId("tree");
const expanded = new Set([".claude"]);
/** @type {Preview["files"]} */
let files = [];
/** @type {Folder} */
let root = new Map();
/** What the last choice added or changed, and the folders above that. */
let changed = new Set();
/** @type {Row[]} */
let rows = [];
let current = "";
let revealed = "";

/** @param {string} path */
const folders = (path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** @param {Preview["files"]} next */
function setFiles(next) {
  const before = new Map(files.map(({ path, sum }) => [path, sum]));
  const fresh = before.size ? next.filter(({ path, sum }) => before.get(path) !== sum) : [];
  changed = new Set(fresh.flatMap(({ path }) => [path, ...folders(path)]));
  files = next;
  root = new Map();
  for (const { path } of files) {
    const names = path.split("/");
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const inner = folder.get(name) ?? new Map();
      folder.set(name, inner);
      folder = inner;
    }
    folder.set(names[names.length - 1], null);
  }
}

/**
 * @param {Folder} folder
 * @param {string} prefix
 * @param {number} level
 * @returns {Row[]}
 */
function rowsOf(folder, prefix, level) {
  return [...folder]
    .sort(([a, inA], [b, inB]) => Number(!inA) - Number(!inB) || (a < b ? -1 : 1))
    .flatMap(([name, inner], i) => {
      const path = prefix + name;
      const row = { path, name, level, isFolder: inner !== null, place: i + 1, of: folder.size };
      return inner && expanded.has(path) ? [row, ...rowsOf(inner, `${path}/`, level + 1)] : row;
    });
}

function draw() {
  rows = rowsOf(root, "", 1);
  const at = Math.max(
    0,
    rows.findIndex(({ path }) => path === current),
  );
  current = rows[at].path;
  patch(
    tree,
    rows.map(({ path, name, level, isFolder, place, of }, i) => {
      const row = h(
        "div",
        {
          id: `row-${i}`,
          role: "treeitem",
          class: i === at ? "current" : "",
          "data-path": path,
          "aria-level": String(level),
          "aria-posinset": String(place),
          "aria-setsize": String(of),
          [isFolder ? "aria-expanded" : "aria-selected"]: String(isFolder ? expanded.has(path) : path === view.file),
        },
        h("span", { title: path }, name),
        changed.has(path) && h("i", { role: "img", title: "Changed by your last choice" }),
      );
      row.style.setProperty("--level", String(level));
      row.addEventListener("click", () => activate(rows[i]));
      return row;
    }),
  );
  tree.setAttribute("aria-activedescendant", `row-${at}`);
}

/** Scrolls the tree alone: scrollIntoView would move the page too. */
function scrollToCurrent() {
  const row = /** @type {HTMLElement} */ (tree.querySelector(".current"));
  const lowest = row.offsetTop + 2 * row.offsetHeight - tree.clientHeight;
  tree.scrollTop = Math.max(lowest, Math.min(tree.scrollTop, row.offsetTop - row.offsetHeight));
}

/** @param {Row} row */
function activate({ path, isFolder }) {
  current = path;
  if (!isFolder) look("files", path);
  else if (!expanded.delete(path)) expanded.add(path);
  draw();
}

/** @param {KeyboardEvent} event */
function navigate(event) {
  const at = rows.findIndex(({ path }) => path === current);
  const row = rows[at];
  const go = (/** @type {Row | undefined} */ to) => {
    current = (to ?? row).path;
    draw();
  };
  const isOpen = row.isFolder && expanded.has(row.path);
  /** @type {Record<string, (() => unknown) | undefined>} */
  const moves = {
    ArrowDown: () => go(rows[at + 1]),
    ArrowUp: () => go(rows[at - 1]),
    Home: () => go(rows[0]),
    End: () => go(rows.at(-1)),
    ArrowRight: () => (isOpen ? go(rows[at + 1]) : activate(row)),
    ArrowLeft: () => (isOpen ? activate(row) : go(rows.slice(0, at).findLast(({ level }) => level < row.level))),
    Enter: () => activate(row),
    " ": () => activate(row),
  };
  const move = moves[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move();
  scrollToCurrent();
}

export function mountTree() {
  tree.addEventListener("keydown", navigate);
  onChange((preview) => {
    if (preview.files !== files) setFiles(preview.files);
    if (view.tab !== "files") return;
    const isNew = revealed !== view.file;
    if (isNew) {
      current = revealed = view.file;
      for (const folder of folders(view.file)) expanded.add(folder);
    }
    draw();
    if (isNew) scrollToCurrent();
  });
}
