// The result's tabs.
import { byId, fill, h, number, setText } from "./dom.js";
import * as panels from "./panels.js";
import { look, onChange, view } from "./session.js";

/** @import {Preview} from "./api.js" */

/** @type {{id: string, label: string, size: (preview: Preview) => number, draw?: (preview: Preview) => Node[]}[]} */
const TABS = [
  { id: "files", label: "Files", size: (p) => p.files.length },
  { id: "agents", label: "Agents", size: (p) => p.agents.length, draw: panels.agents },
  { id: "servers", label: "MCP", size: (p) => p.servers.length, draw: panels.servers },
  { id: "keys", label: "Keys", size: (p) => p.keys.length, draw: panels.keys },
  { id: "context", label: "Context", size: (p) => p.context.tokens, draw: panels.context },
  { id: "trust", label: "Trust", size: (p) => p.trust.length, draw: panels.trust },
];

/** @param {KeyboardEvent} event */
function navigate(event) {
  const shown = TABS.filter(({ id }) => !byId(`tab-${id}`).hidden);
  const at = shown.findIndex(({ id }) => byId(`tab-${id}`) === event.target);
  const to = { ArrowRight: (at + 1) % shown.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  const tab = byId(`tab-${shown.at(to)?.id}`);
  tab.focus();
  tab.click();
}

export function mountTabs() {
  const panel = byId("panel");
  let drawn = { tab: "", query: "" };
  onChange((preview) => {
    const isThere = TABS.some(({ id }) => id === view.tab) && (view.tab !== "trust" || preview.trust.length > 0);
    if (!isThere) view.tab = "files";
    const draw = TABS.find(({ id }) => id === view.tab)?.draw;
    byId("files").hidden = Boolean(draw);
    panel.hidden = !draw;
    if (!draw || (drawn.tab === view.tab && drawn.query === preview.query)) return;
    const hadFocus = panel.contains(document.activeElement);
    fill(panel, draw(preview));
    panel.setAttribute("aria-labelledby", `tab-${view.tab}`);
    if (drawn.tab !== view.tab) panel.scrollTop = 0;
    if (hadFocus) panel.focus();
    drawn = { tab: view.tab, query: preview.query };
  });
  fill(
    byId("tabs"),
    TABS.map(({ id, label, size, draw }) => {
      const figure = h("span", {});
      const attributes = { id: `tab-${id}`, type: "button", role: "tab", "aria-controls": draw ? "panel" : "files" };
      const tab = h("button", attributes, label, " ", figure);
      tab.addEventListener("click", () => look(id));
      tab.addEventListener("keydown", navigate);
      onChange((preview) => {
        setText(figure, number(size(preview)) + (id === "context" ? " tokens" : ""));
        tab.hidden = id === "trust" && size(preview) === 0;
        tab.ariaSelected = String(id === view.tab);
        tab.tabIndex = id === view.tab ? 0 : -1;
      });
      return tab;
    }),
  );
}
