import type { Doc } from "./entries";

export type PageLink = { title: string; href: string };
/** The pages that are in no folder form the first section, which needs no title. */
export type Section = { folder: string; title: string; pages: PageLink[] };

const rank = (doc: Doc) => doc.order ?? Number.MAX_SAFE_INTEGER;
const byOrder = (a: Doc, b: Doc) =>
  rank(a) - rank(b) || a.title.localeCompare(b.title, "en", { numeric: true });
const inWords = (name: string) =>
  name.replace(/[-_]/g, " ").replace(/^./, (letter) => letter.toUpperCase());

/** The docs in reading order: a section for each top folder, led and placed by its index page. */
export function docSections(docs: Doc[]): Section[] {
  const folders = new Set(docs.flatMap(({ slug }) => (slug.length > 1 ? slug.slice(0, 1) : [])));
  const groups = new Map<string, Doc[]>();
  for (const doc of docs.toSorted(byOrder)) {
    const [top = ""] = doc.slug;
    const folder = folders.has(top) ? top : "";
    const group = groups.get(folder) ?? [];
    if (doc.slug.join("/") === folder) group.unshift(doc);
    else group.push(doc);
    groups.set(folder, group);
  }

  return [...groups]
    .flatMap(([folder, pages]) => (pages[0] ? [{ folder, pages, first: pages[0] }] : []))
    .sort((a, b) => Number(!b.folder) - Number(!a.folder) || byOrder(a.first, b.first))
    .map(({ folder, pages }) => ({
      folder,
      title: pages.find((page) => page.section)?.section ?? inWords(folder),
      pages: pages.map(({ title, href }) => ({ title, href })),
    }));
}

export function neighbours(pages: PageLink[], href: string) {
  const index = pages.findIndex((page) => page.href === href);
  return index < 0 ? {} : { previous: pages[index - 1], next: pages[index + 1] };
}
