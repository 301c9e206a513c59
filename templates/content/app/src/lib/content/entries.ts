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
};
export type Doc = Source & z.output<typeof docFields>;
export type Post = Source & z.output<typeof postFields>;
export type Entry = Doc | Post;

const NAME = /^[a-z0-9]+(?:[-_.][a-z0-9]+)*$/;

function readCollection<Fields>(collection: string, schema: z.ZodType<Fields>) {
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
    try {
      const slug = path.replace(/\.mdx?$/, "").split("/");
      if (!slug.every((part) => NAME.test(part))) {
        throw new Error("its path is its address, so use lower-case letters, digits and hyphens");
      }
      if (slug.at(-1) === "index") slug.pop();
      const href = ["", collection, ...slug].join("/");
      const rival = href === "/blog" ? "the list of posts" : entries.get(href)?.file;
      if (rival) throw new Error(`${href} is already the address of ${rival}`);
      const bytes = readFileSync(join(process.cwd(), "content", collection, path));
      const { fields, body } = readFrontmatter(bytes, schema);
      entries.set(href, { ...fields, file, slug, href, body });
    } catch (error) {
      problems.push(`${file}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return [...entries.values()];
}

/** In production the files cannot change, so they are read once. */
function remembered<Value>(read: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined || process.env.NODE_ENV !== "production") value = read();
    return value;
  };
}

const allDocs = remembered<Doc[]>(() => readCollection("docs", docFields));
const allPosts = remembered<Post[]>(() => readCollection("blog", postFields));

const isPublished = (entry: Entry) => !entry.draft;
/** A writer can open a draft by its address, on the development server alone. */
const isServed = (entry: Entry) => isPublished(entry) || process.env.NODE_ENV === "development";

export const publishedDocs = (): Doc[] => allDocs().filter(isPublished);

/** Newest first. */
export const publishedPosts = (): Post[] =>
  allPosts()
    .filter(isPublished)
    .sort((a, b) => b.date.localeCompare(a.date));

/** For a page's own route. Anything that lists or links uses the published ones. */
export const servedDocs = (): Doc[] => allDocs().filter(isServed);
export const servedPosts = (): Post[] => allPosts().filter(isServed);

export function findBySlug<Found extends Entry>(entries: Found[], slug: string[] = []) {
  return entries.find((entry) => entry.slug.join("/") === slug.join("/"));
}
