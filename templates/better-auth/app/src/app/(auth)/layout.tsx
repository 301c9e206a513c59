import type { ReactNode } from "react";
import { Logo } from "@/components/logo";
import { ThemeToggle } from "@/components/theme-toggle";

export default function AuthLayout({ children }: { children: ReactNode }) {
  return (
    <div className="flex flex-1 flex-col bg-hero">
      <header className="page-container flex h-16 items-center justify-between gap-4">
        <Logo />
        <ThemeToggle />
      </header>
      <main id="main" className="page-container grid flex-1 items-center pt-4 pb-20">
        <div className="mx-auto grid w-full max-w-narrow gap-stack">{children}</div>
      </main>
    </div>
  );
}
