import { type NavLink, nav } from "@/generated/nav";

/** The links that installed batteries offer for one part of the app. There may be none. */
export function navLinks(area: NavLink["area"]): NavLink[] {
  return nav.filter((link) => link.area === area);
}
