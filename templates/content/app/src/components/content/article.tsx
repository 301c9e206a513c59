import Link from "next/link";
import { PageHeader } from "@/components/page-header";
import { Badge } from "@/components/ui/badge";
import type { Entry } from "@/lib/content/entries";
import { type Heading, render } from "@/lib/content/render";
import { neighbours, type PageLink } from "@/lib/content/sections";
import { Day } from "./day";
import { mdxComponents } from "./mdx";

type ArticleProps = {
  entry: Entry;
  /** The pages that it is one of, in reading order. */
  among: PageLink[];
};

// A production server reads each entry once, so it compiles each once.
const compiled = new WeakMap<Entry, ReturnType<typeof render>>();

function compile(entry: Entry) {
  const page = compiled.get(entry) ?? render(entry, mdxComponents);
  compiled.set(entry, page);
  return page;
}

/** Makes a page that does not compile stop the build, even if it is only rendered on request. */
export async function compileAll(entries: Entry[]): Promise<void> {
  if (process.env.NEXT_PHASE === "phase-production-build") await Promise.all(entries.map(compile));
}

export async function Article({ entry, among }: ArticleProps) {
  const { content, headings } = await compile(entry);
  const { previous, next } = neighbours(among, entry.href);
  return (
    <div className="flex min-w-0 flex-1 justify-between gap-10">
      <article className="w-full min-w-0 max-w-reading space-y-8">
        <header className="space-y-3">
          {entry.draft && <Badge variant="outline">Draft</Badge>}
          <PageHeader title={entry.title} description={entry.description} />
          <p className="flex flex-wrap gap-x-4 text-sm text-muted-foreground wrap-anywhere empty:hidden">
            {"author" in entry && <bdi>{entry.author}</bdi>}
            {"date" in entry && <Day value={entry.date} />}
            {entry.updated && (
              <span>
                Updated <Day value={entry.updated} />
              </span>
            )}
          </p>
        </header>
        <div className="content-prose">{content}</div>
        {(previous || next) && (
          <nav aria-label="Previous and next" className="grid gap-4 border-t pt-8 sm:grid-cols-2">
            {previous && <Neighbour rel="prev" page={previous} />}
            {next && <Neighbour rel="next" page={next} />}
          </nav>
        )}
      </article>
      <Contents headings={headings.filter(({ depth }) => depth <= 3)} />
    </div>
  );
}

function Neighbour({ rel, page }: { rel: "prev" | "next"; page: PageLink }) {
  return (
    <Link
      href={page.href}
      rel={rel}
      className="grid content-start gap-1 rounded-control border px-4 py-3 wrap-anywhere hover:bg-muted [&[rel=next]]:text-right sm:[&[rel=next]]:col-start-2"
    >
      <span className="text-sm text-muted-foreground">{rel === "prev" ? "Previous" : "Next"}</span>
      <span className="font-medium text-primary">{page.title}</span>
    </Link>
  );
}

function Contents({ headings }: { headings: Heading[] }) {
  if (headings.length < 2) return null;
  return (
    <nav aria-label="On this page" className="hidden w-44 shrink-0 text-sm wrap-anywhere xl:block">
      <div className="sticky top-24 max-h-[calc(100dvh-8rem)] overflow-y-auto">
        <p className="pb-2 font-semibold">On this page</p>
        <ul>
          {headings.map(({ id, text, depth }) => (
            <li key={id} className={depth === 3 ? "pl-3" : undefined}>
              <a
                href={`#${id}`}
                className="block py-1.5 text-muted-foreground -outline-offset-2 hover:text-foreground"
              >
                {text}
              </a>
            </li>
          ))}
        </ul>
      </div>
    </nav>
  );
}
