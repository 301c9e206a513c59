import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { ActionDialog } from "@/components/forms/action-dialog";
import { ActionForm } from "@/components/forms/action-form";
import { Section } from "@/components/forms/section";
import { PageHeader } from "@/components/page-header";
import { removeProject, saveProject } from "@/lib/example/actions";
import { requireLocalUser } from "@/lib/example/local-only";
import { findProject } from "@/lib/example/queries";
import { ProjectFields } from "../project-fields";

// Not the project's name: titles reach browser history and analytics.
export const metadata: Metadata = { title: "Project" };

export default async function ProjectPage({ params }: PageProps<"/example/[id]">) {
  const { id } = await params;
  const user = await requireLocalUser(`/example/${id}`);
  const project = (await findProject(user.id, id)) ?? notFound();

  return (
    <>
      <PageHeader title={project.name} />
      <Section title="Details" description="Its name, and what it is about.">
        <ActionForm action={saveProject.bind(null, id)} label="Save" pendingLabel="Saving…">
          <ProjectFields project={project} />
        </ActionForm>
      </Section>
      <Section title="Delete" description="That makes room for another.">
        <ActionDialog
          trigger="Delete project"
          title={`Delete ${project.name}?`}
          description="This cannot be undone."
          label="Delete for good"
          pendingLabel="Deleting…"
          action={removeProject.bind(null, id)}
        />
      </Section>
    </>
  );
}
