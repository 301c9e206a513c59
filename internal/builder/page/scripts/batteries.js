// The batteries, by category. Each row is made once and then amended, so the focus stays where it is.
import { button, byId, fill, h, inputById, prose, setText } from "./dom.js";
import { options } from "./fields.js";
import { flip, onChange } from "./session.js";

/** @import {Battery} from "./api.js" */

/** @param {Battery} battery */
function about({ name, description }) {
  const text = h("p", { class: "description", hidden: "" }, prose(description));
  const toggle = button("more", "", () => {
    text.hidden = !text.hidden;
    toggle.ariaExpanded = String(!text.hidden);
  });
  Object.assign(toggle, { ariaExpanded: "false", ariaLabel: `More about ${name}` });
  return description ? [toggle, text] : [];
}

/** @param {Battery} battery */
function row(battery) {
  const { id, name, summary, source } = battery;
  const toggle = h("input", { type: "checkbox", role: "switch" });
  const hint = h("span", { class: "hint" });
  const line = h(
    "div",
    { class: "line" },
    h(
      "label",
      {},
      toggle,
      h("span", { class: "name" }, h("strong", {}, name), " ", hint),
      h("span", { class: "summary" }, summary),
      source && h("span", { class: "source" }, `From ${source}`),
    ),
    about(battery),
  );
  toggle.addEventListener("change", () => flip(line, id, toggle.checked));
  onChange(({ switches }) => {
    toggle.checked = switches[id].on;
    setText(hint, switches[id].hint);
    hint.classList.toggle("costly", switches[id].costly);
  });
  // A design has a card of its own further up, with its options. Its row is only there to be found.
  if (battery.design) return h("div", { class: "battery", "data-found": id }, line);
  return h("div", { class: "battery", "data-battery": id }, line, options(battery));
}

/** @param {Battery[]} batteries */
export function mountBatteries(batteries) {
  const categories = [...Map.groupBy(batteries, (battery) => battery.category)].map(([name, members], i) => {
    const rows = members.map((battery) => ({
      element: row(battery),
      needsFilter: Boolean(battery.design),
      words: [battery.name, name, battery.summary, battery.description].join(" ").toLowerCase(),
    }));
    const element = h(
      "div",
      { class: "category", role: "group", "aria-labelledby": `category-${i}` },
      h("h3", { id: `category-${i}` }, name),
      h(
        "div",
        {},
        rows.map(({ element }) => element),
      ),
    );
    return { element, rows };
  });
  const list = byId("batteries");
  fill(
    list,
    categories.map(({ element }) => element),
  );

  const filter = inputById("filter");
  function applyFilter() {
    const wanted = filter.value.toLowerCase().match(/\S+/g) ?? [];
    for (const { element, rows } of categories) {
      for (const row of rows) {
        row.element.hidden = wanted.length === 0 ? row.needsFilter : !wanted.every((word) => row.words.includes(word));
      }
      element.hidden = rows.every((row) => row.element.hidden);
    }
    list.hidden = categories.every(({ element }) => element.hidden);
    setText(byId("no-match"), list.hidden ? `No battery matches “${filter.value}”.` : "");
  }
  filter.addEventListener("input", applyFilter);
  applyFilter();
}
