import { navLinks } from "@/lib/nav";

/** The links in the public header and footer. */
export const siteLinks = [
  { label: "Features", href: "/#features" },
  { label: "How it works", href: "/#how-it-works" },
  ...navLinks("site"),
];
