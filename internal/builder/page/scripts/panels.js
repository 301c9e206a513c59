// What the result's tabs show, but for the files.
import { button, byId, count, h, number, prose } from "./dom.js";
import { look } from "./session.js";

/**
 * @import {Key, Preview} from "./api.js"
 * @import {Child} from "./dom.js"
 */

/** @param {string} text */
const intro = (text) => h("p", { class: "intro" }, prose(text));

/** @param {string} text */
const empty = (text) => [h("p", { class: "empty" }, text)];

/** @param {Child[][]} items */
const list = (items) =>
  h(
    "ul",
    { class: "items" },
    items.map((parts) => h("li", {}, parts)),
  );

/** @param {...Child} parts */
const title = (...parts) => h("p", { class: "item-title" }, parts);

/**
 * @param {"good" | "warn" | "plain"} tone
 * @param {string} text
 */
const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/**
 * @param {string} label
 * @param {string} file
 */
function fileLink(label, file) {
  return button("link", label, () => {
    byId("tab-files").focus();
    look("files", file);
  });
}

/** @param {Preview} preview */
export function agents({ agents }) {
  if (agents.length === 0) return empty("This selection has no agent.");
  return [
    intro("What each can really do, as `loadout doctor` works it out from its tools and the guard's policy."),
    list(
      agents.map(({ name, file, about, reach, tools, writes, inherits }) => [
        title(fileLink(name, file), badge(writes ? "warn" : "good", reach)),
        h("p", {}, prose(about)),
        h(
          "p",
          { class: "tools" },
          inherits && "No list, so ",
          tools.map((tool) => h("code", {}, tool)),
        ),
      ]),
    ),
  ];
}

/** @param {Preview} preview */
export function servers({ servers }) {
  if (servers.length === 0) return empty("This selection has no MCP server.");
  return [
    intro("Claude Code starts these from `.mcp.json`. Sign in to a hosted one with `/mcp`."),
    list(
      servers.map(({ name, battery, address, readOnly, agents }) => [
        title(h("strong", {}, name), readOnly ? badge("good", "read-only") : badge("plain", "no read-only switch")),
        h("p", {}, h("code", {}, address)),
        h("p", {}, `From ${battery}. `, agents.length > 0 && `Used by ${agents.join(", ")}.`),
      ]),
    ),
  ];
}

/** @param {Preview} preview */
export function keys({ keys }) {
  if (keys.length === 0) return empty("This selection needs no key.");
  const groups = Map.groupBy(
    keys.toSorted((a, b) => groupOf(a).rank - groupOf(b).rank),
    (key) => groupOf(key).heading,
  );
  return [
    intro("On your machine it runs with no account. These are for a deploy, and the app's `preflight` script checks them."),
    ...[...groups].flatMap(([heading, members]) => [
      h("h3", {}, heading),
      list(
        members.map(({ name, battery, note, need, unless, requiredWith }) => [
          title(h("code", {}, name), badge("plain", battery)),
          note && h("p", {}, prose(note)),
          (unless !== "" || requiredWith.length > 0) && h("p", {}, prose(`It is ${need}.`)),
        ]),
      ),
    ]),
  ];
}

/** @param {Key} key */
function groupOf({ required, requiredWith, service, standIn }) {
  if (required) return { rank: 0, heading: "Production does not start without" };
  if (requiredWith.length > 0) return { rank: 1, heading: "Required with another setting" };
  if (standIn) return { rank: 4, heading: "For local work only" };
  return service ? { rank: 2, heading: `To turn on ${service}` } : { rank: 3, heading: "Optional" };
}

/** @param {Preview} preview */
export function context({ context: { characters, tokens, budget, files } }) {
  const bar = (/** @type {number} */ share) => {
    const filled = h("span", {});
    filled.style.width = `${100 * share}%`;
    return h("span", { class: "meter" }, filled);
  };
  return [
    h("p", { class: "figure" }, h("strong", {}, `About ${count(tokens, "token")}`), " in every conversation"),
    intro(
      `That is ${count(characters, "character")}, and \`loadout doctor\` speaks up past ${number(budget)}. ` +
        "Of an agent or a skill only the description counts, and a rule with paths loads only for those files.",
    ),
    h(
      "ul",
      { class: "costs" },
      files.map((cost) =>
        h(
          "li",
          {},
          fileLink(cost.file, cost.file),
          bar(cost.characters / files[0].characters),
          number(cost.characters),
        ),
      ),
    ),
  ];
}

/** @param {Preview} preview */
export function trust({ trust, query }) {
  return [
    intro(
      "These parts come from outside Loadout and can run, grant or send something. Read them before you take the project.",
    ),
    ...[...Map.groupBy(trust, ({ battery, source }) => `${battery}, from ${source}`)].flatMap(([heading, items]) => [
      h("h3", {}, heading),
      list(items.map(({ path, entry, text }) => [title(h("code", {}, `${path} ${entry ?? ""}`)), h("pre", {}, text)])),
    ]),
    h(
      "a",
      { id: "trusted-zip", class: "button primary", href: `/api/zip?${query}&trust=yes`, download: "" },
      "Trust these parts and download the zip",
    ),
  ];
}
