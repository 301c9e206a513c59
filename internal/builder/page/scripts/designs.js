// The designs, each as one small page in light and in dark.
import { byId, fill, h, setText } from "./dom.js";
import { options } from "./fields.js";
import { flip, onChange } from "./session.js";

/** @import {Battery} from "./api.js" */

/** @param {Record<string, string>} tokens */
function sample(tokens) {
  const part = (/** @type {string} */ name, /** @type {(Node | string)[]} */ ...children) =>
    h("span", { class: `sample-${name}` }, children);
  const page = part(
    "page",
    part(
      "hero",
      part("eyebrow", part("mark"), "Now in beta"),
      part("title", "Ship it ", part("stress", "today")),
      part("buttons", part("primary", "Get started"), part("outline", "Docs")),
    ),
    part("card", part("heading", "Pro"), part("text", "For teams"), part("badge", "Active")),
  );
  // A prefix keeps a design's names apart from the page's own.
  for (const [name, value] of Object.entries(tokens)) page.style.setProperty(`--s${name.slice(1)}`, value);
  return h("span", { class: "sample", "aria-hidden": "true" }, page);
}

/** @param {Battery[]} batteries */
export function mountDesigns(batteries) {
  const list = byId("designs");
  fill(
    list,
    batteries.map(({ id, name, summary, source, design }) => {
      const radio = h("input", { type: "radio", name: "design", value: id });
      const hint = h("span", { class: "hint" });
      radio.addEventListener("change", () => flip(list, id, true));
      onChange(({ switches }) => {
        const { on, costly, hint: text } = switches[id];
        radio.checked = on;
        // That one design replaces another goes without saying.
        setText(hint, costly ? text : "");
        hint.classList.toggle("costly", costly);
      });
      return h(
        "label",
        { class: "card design", "data-battery": id },
        h("span", { class: "samples" }, sample(design?.light ?? {}), sample(design?.dark ?? {})),
        radio,
        h("strong", {}, name),
        h("span", { class: "summary" }, summary),
        source && h("span", { class: "source" }, `From ${source}`),
        hint,
      );
    }),
  );
  fill(byId("design-options"), batteries.flatMap(options));
}
