// The one note that explains, right under a control, why a choice did not go through.
import { button, h, prose } from "./dom.js";

/** @type {{element: HTMLElement, origin: Element | null} | undefined} */
let shown;

/** Takes the note away. If it has the focus, that goes back to where it came from. */
export function closeNote() {
  const { element, origin } = shown ?? {};
  if (element?.contains(document.activeElement) && origin instanceof HTMLElement) origin.focus();
  element?.remove();
  shown = undefined;
}

/**
 * @param {Element} under
 * @param {string} message
 * @param {{label: string, act: () => void}} [wayOut]
 */
export function showNote(under, message, wayOut) {
  closeNote();
  const element = h(
    "div",
    { class: "note", role: "alert", tabindex: "-1" },
    h("p", {}, prose(message)),
    h(
      "div",
      { class: "actions" },
      wayOut ? button("button primary resolve", wayOut.label, wayOut.act) : false,
      button("button", wayOut ? "Leave it as it is" : "Dismiss", closeNote),
    ),
  );
  shown = { element, origin: document.activeElement };
  under.after(element);
  if (wayOut) element.focus({ preventScroll: true }); // so that the way out is the next stop
  element.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => event.key === "Escape" && closeNote());
