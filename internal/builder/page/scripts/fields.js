// The controls that set one parameter of the selection: the name, the package manager and options.
import { byId, h, inputById } from "./dom.js";
import { choose, isTyping, onChange } from "./session.js";

/** @import {Battery, Preview} from "./api.js" */

/**
 * @param {Element} place
 * @param {HTMLInputElement} field
 * @param {string} key
 * @param {(preview: Preview) => string} current
 */
function bindText(place, field, key, current) {
  field.addEventListener("input", () => {
    const { value } = field;
    choose(place, (query) => query.set(key, value), field);
  });
  onChange((preview) => {
    if (!isTyping(field)) field.value = current(preview);
  });
}

let groups = 0;

/**
 * @param {Element} place
 * @param {string[]} values
 * @param {string} key
 * @param {(preview: Preview) => string} current
 */
function segments(place, values, key, current) {
  const name = `segments-${groups++}`;
  return h(
    "div",
    { class: "segments" },
    values.map((value) => {
      const radio = h("input", { type: "radio", name, value });
      radio.addEventListener("change", () => choose(place, (query) => query.set(key, value)));
      onChange((preview) => {
        radio.checked = current(preview) === value;
      });
      return h("label", {}, radio, value);
    }),
  );
}

/** @param {string[]} managers */
export function mountProject(managers) {
  const place = byId("project");
  bindText(place, inputById("name"), "name", ({ query }) => new URLSearchParams(query).get("name") ?? "");
  byId("manager").append(segments(place, managers, "pm", (preview) => preview.manager));
  onChange((preview) => {
    byId("manager").hidden = !preview.manager;
  });
}

/**
 * A battery's options, which show while it is on.
 * @param {Battery} battery
 */
export function options(battery) {
  return battery.options.map(({ key, choices, prompt }) => {
    const current = (/** @type {Preview} */ preview) => preview.options[key] ?? "";
    const row = h(choices ? "fieldset" : "label", { class: "field option", "data-option": key });
    row.append(h(choices ? "legend" : "span", {}, prompt || key));
    if (choices) {
      row.append(segments(row, choices, key, current));
    } else {
      const field = h("input", { type: "text", autocomplete: "off", spellcheck: "false" });
      bindText(row, field, key, current);
      row.append(field);
    }
    onChange((preview) => {
      row.hidden = !preview.switches[battery.id].on;
    });
    return row;
  });
}
