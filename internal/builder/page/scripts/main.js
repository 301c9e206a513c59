// Puts the page together.
import { getMenu } from "./api.js";
import { mountBatteries } from "./batteries.js";
import { mountDesigns } from "./designs.js";
import { byId, count, setText } from "./dom.js";
import { mountProject } from "./fields.js";
import { mountLeave } from "./leave.js";
import { mountPresets } from "./presets.js";
import { followURL, onChange, view } from "./session.js";
import { mountTabs } from "./tabs.js";
import { mountTree } from "./tree.js";
import { mountViewer } from "./viewer.js";

const title = /** @type {Element} */ (document.querySelector("title"));
onChange(({ name, switches, files }) => {
  const batteries = Object.values(switches).filter(({ on }) => on).length;
  setText(byId("summary"), `${count(batteries, "battery", "batteries")}, ${count(files.length, "file")}`);
  setText(title, `${name} · Loadout builder`);
  document.body.classList.add("ready");
});

const menu = await getMenu();
mountProject(menu.managers);
mountPresets(menu.presets);
mountDesigns(menu.batteries.filter(({ design }) => design));
mountBatteries(menu.batteries);
mountTabs();
mountTree();
mountViewer();
mountLeave();

for (const id of ["skip", "jump"]) {
  byId(id).addEventListener("click", () => {
    byId(`tab-${view.tab}`).focus({ preventScroll: true });
    byId("result").scrollIntoView({ block: "nearest" });
  });
}

// A choice can move the page under the pointer, so that the rest of a double click lands on another control.
/** @type {Element | null} */
let pressed = null;
const controlOf = (/** @type {Event} */ event) => /** @type {Element} */ (event.target).closest("label, button, a");
addEventListener("mousedown", (event) => {
  if (event.detail === 1) pressed = controlOf(event);
});
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !pressed || controlOf(event) === pressed) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

addEventListener("popstate", followURL);
followURL();
