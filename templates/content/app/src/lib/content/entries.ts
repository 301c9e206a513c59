import "server-only";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { docFields, postFields, readFrontmatter } from "./frontmatter";

type Source = {
  /** From the repo's root, for messages. */
  file: string;
  /** The parts of the address after /docs or /blog. */
  slug: string[];
  href: string;
  body: string;
  /** Why the file could not be read. Only the development server has such an entry. */
  problem?: string;
};
export type Doc = Source & z.output<typeof docFields>;
export type Post = Source & z.output<typeof postFields>;
export type Entry = Doc | Post;

const NAME = /^[a-z0-9]+(?:[-_.][a-z0-9]+)*$/;

/** Reads a folder of content/. `standIn` gives the fields of a file whose own are not valid. */
function readCollection<Fields>(collection: string, schema: z.ZodType<Fields>, standIn: Fields) {
  // The build reads this expression to learn that a deploy needs content/. Keep it literal.
  const folder = join(process.cwd(), "content", collection);
  const paths = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  const entries = new Map<string, Source & Fields>();
  const problems: string[] = [];

  for (const path of paths.map((name) => name.replaceAll("\\", "/")).sort()) {
    if (!/\.mdx?$/i.test(path) || /(^|\/)\./.test(path)) continue;
    const file = `content/${collection}/${path}`;
    let address: { slug: string[]; href: string } | undefined;
    try {
      address = freeAddress(collection, path, entries);
      const bytes = readFileSync(join(process.cwd(), "content", collection, path));
      const { fields, body } = readFrontmatter(bytes, schema);
      entries.set(address.href, { ...fields, ...address, file, body });
    } catch (error) {
      const problem = error instanceof Error ? error.message : String(error);
      problems.push(`${file}: ${problem}`);
      if (address) entries.set(address.href, { ...standIn, ...address, file, body: "", problem });
    }
  }
  reportProblems(collection, problems.join("\n"));
  return [...entries.values()];
}

/** The address that a file's path gives it. Throws if that is not valid, or is another file's. */
function freeAddress(collection: string, path: string, taken: Map<string, Source>) {
  const slug = path.replace(/\.mdx?$/, "").split("/");
  if (!slug.every((part) => NAME.test(part))) {
    throw new Error("its path is its address, so use lower-case letters, digits and hyphens");
  }
  if (slug.at(-1) === "index") slug.pop();
  const href = ["", collection, ...slug].join("/");
  const rival = href === "/blog" ? "the list of posts" : taken.get(href)?.file;
  if (rival) throw new Error(`${href} is already the address of ${rival}`);
  return { slug, href };
}

/** What was last printed for each collection, since one request reads the files several times. */
// biome-ignore lint/plugin/nextjs: it only keeps a line from being logged twice
const printed = new Map<string, string>();

/** A bad file stops a build. While a writer is at work on it, the other pages stay up. */
function reportProblems(collection: string, problems: string): void {
  if (problems && process.env.NODE_ENV !== "development") throw new Error(problems);
  if (problems && problems !== printed.get(collection)) console.error(problems);
  printed.set(collection, problems);
}

/** In production the files cannot change, so they are read once. */
function remembered<Value>(read: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined || process.env.NODE_ENV !== "production") value = read();
    return value;
  };
}

// As a draft, a bad file is in no list, and opening its address shows what is wrong with it.
const badFile = { title: "Not valid", description: "", draft: true, date: "1970-01-01" };

const allDocs = remembered<Doc[]>(() => readCollection("docs", docFields, badFile));
const allPosts = remembered<Post[]>(() => readCollection("blog", postFields, badFile));

const isPublished = (entry: Entry) => !entry.draft;
/** A writer can open a draft by its address, on the development server alone. */
const isServed = (entry: Entry) => isPublished(entry) || process.env.NODE_ENV === "development";

export const publishedDocs = (): Doc[] => allDocs().filter(isPublished);

/** Newest first. */
export const publishedPosts = (): Post[] =>
  allPosts()
    .filter(isPublished)
    .sort((a, b) => b.date.localeCompare(a.date));

/** For the sitemap. */
export const publishedPages = () => [
  ...publishedDocs().map((doc) => ({ path: doc.href, changed: doc.updated })),
  ...publishedPosts().map((post) => ({ path: post.href, changed: post.updated ?? post.date })),
];

/** For a page's own route. Anything that lists or links uses the published ones. */
export const servedDocs = (): Doc[] => allDocs().filter(isServed);
export const servedPosts = (): Post[] => allPosts().filter(isServed);

export function findBySlug<Found extends Entry>(entries: Found[], slug: string[] = []) {
  return entries.find((entry) => entry.slug.join("/") === slug.join("/"));
}
