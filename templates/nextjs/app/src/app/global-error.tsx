"use client";

import { ThemeScript } from "@/components/theme-script";
import ErrorPage, { type ErrorPageProps } from "./error";
import "./globals.css";

/** Replaces the root layout when that itself fails, so it brings its own document and styles. */
export default function GlobalError(props: ErrorPageProps) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <title>Something went wrong</title>
        <ThemeScript />
      </head>
      <body className="flex min-h-dvh flex-col">
        <ErrorPage {...props} />
      </body>
    </html>
  );
}
