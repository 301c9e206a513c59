"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, Suspense, useEffect, useRef } from "react";
import { track } from "./client";

function PageViews() {
  const pathname = usePathname();
  const counted = useRef<string | null>(null);

  useEffect(() => {
    // Strict Mode runs each effect twice in development.
    if (counted.current === pathname) return;
    counted.current = pathname;
    track("$pageview", {});
  }, [pathname]);

  return null;
}

export function AnalyticsProvider({ children }: { children: ReactNode }) {
  return (
    <>
      {/* With Cache Components, reading the path suspends on a route that has parameters. */}
      <Suspense>
        <PageViews />
      </Suspense>
      {children}
    </>
  );
}
