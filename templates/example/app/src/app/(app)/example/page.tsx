import type { Metadata } from "next";
import Link from "next/link";
import { ActionForm } from "@/components/forms/action-form";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { wholeNumber } from "@/lib/actions/input";
import { addProject } from "@/lib/example/actions";
import { requireLocalUser } from "@/lib/example/local-only";
import { listProjects } from "@/lib/example/queries";
import { formatDate } from "@/lib/format-date";
import { ProjectFields } from "./project-fields";

export const metadata: Metadata = { title: "Projects" };

export default async function ProjectsPage({ searchParams }: PageProps<"/example">) {
  const user = await requireLocalUser("/example");
  const page = wholeNumber(1, 100_000)
    .catch(1)
    .parse((await searchParams).page);
  const { projects, hasMore } = await listProjects(user.id, page);

  return (
    <>
      <PageHeader title="Projects" description="Only you can see them." />
      <Section title="New project" description="You can change it later.">
        <ActionForm action={addProject} label="Add project" pendingLabel="Adding…" reset>
          <ProjectFields />
        </ActionForm>
      </Section>
      <Section title="Your projects" description="Newest first.">
        {projects.length === 0 && (
          <p className="text-sm text-muted-foreground">No projects here. Add one above.</p>
        )}
        <ul className="divide-y text-sm">
          {projects.map(({ id, name, createdAt }) => (
            <li key={id} className="py-3 wrap-anywhere first:pt-0 last:pb-0">
              <Link href={`/example/${id}`} className="font-medium underline underline-offset-4">
                {name}
              </Link>
              <p className="text-muted-foreground">Added {formatDate(createdAt)}</p>
            </li>
          ))}
        </ul>
        <div className="mt-4 flex gap-4 text-sm underline underline-offset-4 empty:hidden">
          {page > 1 && <Link href={`/example?page=${page - 1}`}>Newer</Link>}
          {hasMore && <Link href={`/example?page=${page + 1}`}>Older</Link>}
        </div>
      </Section>
      <p className="text-sm text-muted-foreground">
        This is the example in <code>src/lib/example/</code>, and a deployed app does not show it.
        Make a feature like it with <code>/add-feature</code>, then delete it with{" "}
        <code>loadout remove example</code>.
      </p>
    </>
  );
}
