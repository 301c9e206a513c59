// The three ways to take the project: the command, the zip and the preset's file.
import { getDownload } from "./api.js";
import { button, byId, count, fill, h, inputById, prose, setText } from "./dom.js";
import { choose, look, onChange } from "./session.js";

/** @import {Preview} from "./api.js" */

/** @type {Preview} */
let shown;

function showTrust() {
  byId("tab-trust").focus();
  look("trust");
}

async function copy() {
  try {
    await navigator.clipboard.writeText(shown.command);
    setText(byId("copy"), "Copied");
  } catch {
    getSelection()?.selectAllChildren(byId("command"));
    setText(byId("copy"), "Selected");
  }
}

/**
 * Keeps each flag on one line with its value, where they fit.
 * @param {string} command
 */
function flags(command) {
  return command.split(/ (?=--)/).flatMap((part, i) => {
    const [flag] = part.split(" ");
    return [i > 0 && " ", h("span", {}, h("span", { class: "flag" }, flag), part.slice(flag.length))];
  });
}

/** @param {string} text */
const sayAfterwards = (text) => fill(byId("afterwards"), prose(text));

/**
 * Saves what a link leads to and says what to do next, or says why it could not.
 * @param {HTMLAnchorElement} link
 * @param {string} next
 */
async function download(link, next) {
  try {
    const file = await getDownload(link.href);
    const href = URL.createObjectURL(file);
    h("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    sayAfterwards(next);
  } catch (error) {
    sayAfterwards(/** @type {Error} */ (error).message);
  }
}

/** @param {Preview} preview */
function cautions({ trust, runIn, notices }) {
  return [
    trust.length > 0 &&
      h(
        "p",
        {},
        prose(`\`--trust\` consents to ${count(trust.length, "part")} from outside Loadout. `),
        button("link", "Read before you run it", showTrust),
      ),
    runIn &&
      h("p", {}, "Run it, or unpack the zip, in ", h("code", {}, runIn), ": the lock holds the path to your sources."),
    ...notices.map((notice) => h("p", {}, notice)),
  ];
}

/** @param {Preview} preview */
function draw(preview) {
  if (preview === shown) return;
  shown = preview;
  fill(byId("command"), flags(preview.command));
  fill(byId("cautions"), cautions(preview));
  setText(byId("copy"), "Copy");
  sayAfterwards("");
  byId("zip").setAttribute("href", `/api/zip?${preview.query}`);
  byId("preset-file").setAttribute("href", `/api/preset?${preview.query}`);
  inputById("install").checked = preview.installs;
}

export function mountLeave() {
  onChange(draw);
  byId("copy").addEventListener("click", copy);
  const install = inputById("install");
  install.addEventListener("change", () => {
    const wanted = install.checked;
    choose(byId("cautions"), (query) => (wanted ? query.delete("install") : query.set("install", "no")));
  });
  byId("result").addEventListener("click", (event) => {
    const link = /** @type {HTMLAnchorElement} */ (event.target);
    if (!["zip", "trusted-zip", "preset-file"].includes(link.id)) return;
    event.preventDefault();
    if (link.id === "zip" && shown.trust.length > 0) {
      showTrust();
    } else if (link.id === "preset-file") {
      download(link, "Give its path to `loadout create --preset`. It holds the batteries and their options.");
    } else {
      const steps = [`cd ${shown.folder}`, "git init", ...shown.remaining].join(" && ");
      download(
        link,
        `Unpack it, then run \`${steps}\`. The guard needs \`loadout\` on PATH, or one \`loadout update\`.`,
      );
    }
  });
}
