// The open file.
import { byId, count, fill, h, patch } from "./dom.js";
import { onChange, view } from "./session.js";

/** @import {Content} from "./api.js" */

const MOST_LINES = 3000;

/** @param {Content} file */
function facts({ batteries, size, executable }) {
  const from = batteries.length > 2 ? count(batteries.length, "battery", "batteries") : batteries.join(" and ");
  return [from && `from ${from}`, count(size, "byte"), executable && "executable"].filter(Boolean).join(" · ");
}

/** @param {Content | null} file */
function body(file) {
  const remark = (/** @type {string} */ text) => h("p", { class: "empty" }, text);
  if (!file) return [remark("This selection has no such file.")];
  if (file.binary) return [remark("This file is not text.")];
  const lines = file.text.replace(/\n$/, "").split("\n");
  return [
    ...lines.slice(0, MOST_LINES).map((line, i) => h("div", { "data-line": String(i + 1) }, `${line}\n`)),
    ...(file.cut || lines.length > MOST_LINES ? [remark("The rest is too long to show. The zip has all of it.")] : []),
  ];
}

export function mountViewer() {
  const text = byId("file-text");
  /** @type {{path: string, text?: string}} */
  let shown = { path: "" };
  onChange(({ open }) => {
    fill(byId("file-title"), h("strong", {}, view.file), " ", open ? h("span", {}, facts(open)) : false);
    if (shown.path === view.file && shown.text === open?.text) return;
    patch(text, body(open));
    if (shown.path !== view.file) text.scrollTop = 0;
    shown = { path: view.file, text: open?.text };
  });
}
