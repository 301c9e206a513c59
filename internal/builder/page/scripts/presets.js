// The presets to start from.
import { byId, count, fill, h } from "./dom.js";
import { choose, onChange } from "./session.js";

/** @import {Preset} from "./api.js" */

/**
 * Keeps what is not about batteries.
 * @param {string | null} preset
 * @param {URLSearchParams} query
 */
function startFrom(preset, query) {
  const kept = [...query].filter(([key]) => ["name", "pm", "install"].includes(key));
  return new URLSearchParams([["preset", preset ?? ""], ...kept]);
}

/** @param {Preset[]} presets */
export function mountPresets(presets) {
  const list = byId("presets");
  const reset = byId("reset");
  fill(
    list,
    presets.map(({ id, name, summary, source, batteries }) => {
      const radio = h("input", { type: "radio", name: "preset", value: id });
      radio.addEventListener("change", () => choose(list, (query) => startFrom(id, query)));
      onChange((preview) => {
        radio.checked = preview.preset === id;
      });
      return h(
        "label",
        { class: "card preset", "data-preset": id },
        radio,
        h("strong", {}, name),
        h("small", { title: batteries.join(", ") }, count(batteries.length, "battery", "batteries")),
        h("span", { class: "summary" }, summary),
        source && h("span", { class: "source" }, `From ${source}`),
      );
    }),
  );
  reset.addEventListener("click", () => {
    /** @type {HTMLElement | null} */ (list.querySelector(":checked"))?.focus();
    choose(list, (query) => startFrom(query.get("preset"), query));
  });
  onChange((preview) => {
    reset.hidden = !preview.changed;
  });
}
