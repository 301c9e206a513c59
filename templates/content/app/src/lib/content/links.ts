import { existsSync, readdirSync } from "node:fs";
import { mdxComponents } from "@/components/content/mdx";
import { defaultPaths } from "@/lib/site/rewrites";
import { publishedDocs, publishedPosts } from "./entries";
import { render } from "./render";

/** Paths that work though no file shows it, such as a redirect in next.config.ts. */
const servedElsewhere: string[] = [];

const ORIGIN = "https://this-site.invalid";

/** Each link or image in a published page that leads nowhere on this site, with its place. */
export async function findBrokenLinks(): Promise<string[]> {
  const pages = await Promise.all(
    [...publishedDocs(), ...publishedPosts()].map(async (entry) => ({
      ...entry,
      ...(await render(entry, mdxComponents)),
    })),
  );
  const anchors = new Map(pages.map((page) => [page.href, page.ids]));
  const files = new Set(["/docs", ...defaultPaths, ...servedElsewhere, ...pathsIn("public")]);
  const routes = appRoutes();

  function faultOf(href: string, from: string): string | undefined {
    if (!URL.canParse(href, ORIGIN + from)) return "is not an address";
    const url = new URL(href, ORIGIN + from);
    if (url.origin !== ORIGIN) return undefined;
    const path = decoded(url.pathname).replace(/(.)\/$/, "$1");
    const ids = anchors.get(path);
    if (ids) {
      return !url.hash || ids.has(decoded(url.hash.slice(1))) ? undefined : "has no such heading";
    }
    if (files.has(path) || routes.some((route) => route.test(path))) return undefined;
    return /\.mdx?$/.test(path)
      ? "names a file. Link to the page's address"
      : "is not a published page, a route or a file in public/";
  }

  return pages.flatMap((page) =>
    page.links.flatMap(({ href, line }) => {
      const fault = faultOf(href, page.href);
      return fault ? [`${page.file}:${line}: ${href} ${fault}`] : [];
    }),
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The files under a folder, each with a leading slash. Comparing names keeps case significant. */
function pathsIn(folder: string): string[] {
  const root = `${process.cwd()}/${folder}`;
  if (!existsSync(root)) return [];
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => `${entry.parentPath}/${entry.name}`.slice(root.length).replaceAll("\\", "/"));
}

/** A pattern for each route under src/app, but for the two that serve content/. */
function appRoutes(): RegExp[] {
  return pathsIn("src/app")
    .map((file) =>
      file
        .replace(/\/(\([^/]*\)|@[^/]*)(?=\/)/g, "")
        .replace(/\/sitemap\.ts$/, "/sitemap.xml/route.ts")
        .replace(/\/robots\.ts$/, "/robots.txt/route.ts")
        .replace(/\/[^/]+\.(svg|png|jpg|ico)$/, "$&/route.ts"),
    )
    .flatMap((file) => /^(.*)\/(?:page|route)\.[jt]sx?$/.exec(file)?.[1] ?? [])
    .filter((route) => !/^\/(docs|blog)\/\[|\/_/.test(route))
    .map((route) => new RegExp(`^${route.split("/").slice(1).map(segment).join("") || "/"}$`));
}

function segment(name: string): string {
  if (name.startsWith("[[...")) return "(/.*)?";
  if (name.startsWith("[...")) return "/.+";
  return name.startsWith("[") ? "/[^/]+" : `/${name.replace(/\W/g, "\\$&")}`;
}
