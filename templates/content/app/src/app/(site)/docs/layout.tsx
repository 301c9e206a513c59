import type { ReactNode } from "react";
import { DocsNav } from "@/components/content/docs-nav";
import { publishedDocs } from "@/lib/content/entries";
import { docSections } from "@/lib/content/sections";

export default function DocsLayout({ children }: { children: ReactNode }) {
  const sections = docSections(publishedDocs());
  return (
    <div className="page-container flex flex-col gap-8 pt-8 pb-section lg:flex-row lg:gap-10 lg:pt-12">
      {sections.length > 0 && <DocsNav sections={sections} />}
      {children}
    </div>
  );
}
