import type { ResolvingMetadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import { Article, compileAll } from "@/components/content/article";
import { PageHeader } from "@/components/page-header";
import { Button } from "@/components/ui/button";
import { findBySlug, publishedDocs, servedDocs } from "@/lib/content/entries";
import { contentMetadata } from "@/lib/content/metadata";
import { docSections } from "@/lib/content/sections";
import { withSocialPreview } from "@/lib/site/metadata";

type Props = PageProps<"/docs/[[...slug]]">;

// Otherwise the server would render, and keep on disk, a 404 for every address that anyone tries.
export const dynamicParams = false;

export async function generateStaticParams() {
  await compileAll(servedDocs());
  const inner = servedDocs().filter(({ slug }) => slug.length > 0);
  return [{ slug: [] }, ...inner.map(({ slug }) => ({ slug }))];
}

export async function generateMetadata({ params }: Props, parent: ResolvingMetadata) {
  const doc = findBySlug(servedDocs(), (await params).slug);
  return doc ? withSocialPreview(parent, contentMetadata(doc)) : { title: "Docs" };
}

export default async function DocPage({ params }: Props) {
  const { slug = [] } = await params;
  const doc = findBySlug(servedDocs(), slug);
  const pages = docSections(publishedDocs()).flatMap((section) => section.pages);
  if (doc) return <Article entry={doc} among={pages} />;
  if (slug.length > 0) notFound();

  // The header links here, so there is a page even without content/docs/index.mdx.
  const [first] = pages;
  return (
    <div className="min-w-0 space-y-6">
      <PageHeader title="Docs" description={first ? undefined : "Nothing is published yet."} />
      {first && (
        <Button asChild>
          <Link href={first.href}>Start reading</Link>
        </Button>
      )}
    </div>
  );
}
