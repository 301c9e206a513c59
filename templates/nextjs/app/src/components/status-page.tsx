import type { ReactNode } from "react";
import { Logo } from "@/components/logo";
import { Badge } from "@/components/ui/badge";

type StatusPageProps = {
  label: string;
  title: string;
  description: ReactNode;
  /** The ways out. */
  children: ReactNode;
};

/** A whole page for a dead end. It loads no data, so it still renders when the rest cannot. */
export function StatusPage({ label, title, description, children }: StatusPageProps) {
  return (
    <div className="flex flex-1 flex-col bg-hero">
      <header className="page-container flex h-16 items-center">
        <Logo />
      </header>
      <main
        id="main"
        className="page-container flex flex-1 flex-col items-center justify-center gap-4 pb-section text-center"
      >
        <Badge variant="outline">{label}</Badge>
        <h1 className="font-heading text-title">{title}</h1>
        <p className="max-w-narrow text-balance text-muted-foreground">{description}</p>
        <div className="mt-4 flex flex-wrap justify-center gap-3">{children}</div>
      </main>
    </div>
  );
}
