"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";

export function CopyCode({ code }: { code: string }) {
  const [result, setResult] = useState("");

  async function copy() {
    try {
      await navigator.clipboard.writeText(code);
      setResult("Copied");
    } catch {
      setResult("Not copied");
    }
    setTimeout(() => setResult(""), 2000);
  }

  return (
    <Button variant="ghost" size="sm" aria-live="polite" onClick={copy}>
      {result || "Copy"}
    </Button>
  );
}
