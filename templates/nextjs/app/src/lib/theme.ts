export type Theme = "light" | "dark" | "system";

const KEY = "theme";
const SYSTEM_DARK = "(prefers-color-scheme: dark)";

/** Runs inline before the first paint. It must agree with `readTheme` and `applyTheme`. */
export const themeScript = `(() => {
  let theme;
  try { theme = localStorage.getItem("${KEY}"); } catch {}
  const dark = theme === "dark" || (theme !== "light" && matchMedia("${SYSTEM_DARK}").matches);
  document.documentElement.classList.toggle("dark", dark);
})()`;

// Where a browser blocks storage, a choice still holds until the page is reloaded.
let unsaved: Theme | undefined;

export function readTheme(): Theme {
  if (unsaved) return unsaved;
  try {
    const stored = localStorage.getItem(KEY);
    return stored === "light" || stored === "dark" ? stored : "system";
  } catch {
    return "system";
  }
}

export function applyTheme(): void {
  const theme = readTheme();
  const dark = theme === "system" ? matchMedia(SYSTEM_DARK).matches : theme === "dark";
  document.documentElement.classList.toggle("dark", dark);
}

export function chooseTheme(theme: Theme): void {
  try {
    localStorage.setItem(KEY, theme);
    unsaved = undefined;
  } catch {
    unsaved = theme;
  }
  // Browsers send this event to every tab but the one that wrote.
  window.dispatchEvent(new StorageEvent("storage", { key: KEY }));
}

/** Calls back when the choice, in any tab, or the system's mode changes. Returns how to stop. */
export function watchTheme(onChange: () => void): () => void {
  const system = matchMedia(SYSTEM_DARK);
  system.addEventListener("change", onChange);
  window.addEventListener("storage", onChange);
  return () => {
    system.removeEventListener("change", onChange);
    window.removeEventListener("storage", onChange);
  };
}
