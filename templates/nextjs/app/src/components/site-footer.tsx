import Link from "next/link";
import { Logo } from "@/components/logo";
import { siteLinks } from "@/components/site-links";

const legalLinks = [
  { label: "Terms", href: "/terms" },
  { label: "Privacy", href: "/privacy" },
].filter(({ href }) => !siteLinks.some((link) => link.href === href));

export function SiteFooter() {
  return (
    <footer className="border-t">
      <div className="page-container flex flex-col items-start gap-4 py-10 sm:flex-row sm:items-center sm:justify-between">
        <Logo />
        <nav aria-label="Footer" className="flex flex-wrap gap-x-6 text-sm text-muted-foreground">
          {[...siteLinks, ...legalLinks].map(({ label, href }) => (
            <Link key={href} href={href} className="rounded-sm py-2 hover:text-foreground">
              {label}
            </Link>
          ))}
        </nav>
      </div>
    </footer>
  );
}
