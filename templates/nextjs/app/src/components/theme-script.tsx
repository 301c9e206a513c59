"use client";

import { useLayoutEffect } from "react";
import { applyTheme, themeScript, watchTheme } from "@/lib/theme";

/** Goes in <head>. Keeps the `dark` class on <html> right, from before the first paint. */
export function ThemeScript() {
  useLayoutEffect(() => {
    // Error pages can be rendered in the browser alone, where React does not run inline scripts.
    applyTheme();
    return watchTheme(applyTheme);
  }, []);

  return (
    <script
      // React warns about a script rendered in the browser unless its type marks it as data.
      type={typeof window === "undefined" ? "text/javascript" : "text/plain"}
      suppressHydrationWarning
      // biome-ignore lint/security/noDangerouslySetInnerHtml: a constant, with no user input in it
      dangerouslySetInnerHTML={{ __html: themeScript }}
    />
  );
}
