import type { ReactNode } from "react";
import { AppNav } from "@/components/auth/app-nav";
import { UserMenu } from "@/components/auth/user-menu";
import { Logo } from "@/components/logo";
import { ThemeToggle } from "@/components/theme-toggle";
import { getUser } from "@/lib/auth/session";
import { navLinks } from "@/lib/nav";

// This layout protects nothing: Next can render a page without it. Each page calls requireUser().
export default async function AppLayout({ children }: { children: ReactNode }) {
  const user = await getUser();

  return (
    <>
      <header className="border-b bg-card">
        <div className="page-container">
          <div className="flex h-16 items-center justify-between gap-4">
            <Logo />
            <div className="flex items-center gap-1">
              <ThemeToggle />
              {user && <UserMenu name={user.name} email={user.email} />}
            </div>
          </div>
          <AppNav links={navLinks("app")} />
        </div>
      </header>
      <main id="main" className="page-container flex flex-1 flex-col gap-stack py-10">
        {children}
      </main>
    </>
  );
}
