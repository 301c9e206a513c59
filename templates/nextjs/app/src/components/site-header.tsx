import { Menu } from "lucide-react";
import Link from "next/link";
import { HeaderMenu } from "@/components/header-menu";
import { Logo } from "@/components/logo";
import { siteLinks } from "@/components/site-links";
import { ThemeToggle } from "@/components/theme-toggle";
import { Button } from "@/components/ui/button";
import { HeaderActions } from "@/generated/header-actions";

export function SiteHeader() {
  return (
    <header className="sticky top-0 z-40 border-b bg-background">
      <div className="page-container flex h-16 items-center gap-3 md:gap-6">
        <Logo />
        <nav aria-label="Main" className="hidden shrink-0 lg:flex">
          {siteLinks.map(({ label, href }) => (
            <Button key={href} asChild variant="ghost" size="sm" className="text-muted-foreground">
              <Link href={href}>{label}</Link>
            </Button>
          ))}
        </nav>
        <div className="ml-auto flex shrink-0 items-center gap-1 md:gap-2">
          <ThemeToggle />
          <HeaderActions />
          <HeaderMenu label="Menu" icon={<Menu />} className="lg:hidden">
            {siteLinks.map(({ label, href }) => (
              <Link key={href} href={href} role="menuitem">
                {label}
              </Link>
            ))}
          </HeaderMenu>
        </div>
      </div>
    </header>
  );
}
