import { Field, TextareaField } from "@/components/forms/fields";
import { maxLength, type ProjectInput } from "@/lib/example/input";

/** Each `name` is a key of `projectInput`, which is how an error finds its field. */
export function ProjectFields({ project }: { project?: ProjectInput }) {
  return (
    <>
      <Field
        label="Name"
        name="name"
        autoComplete="off"
        maxLength={maxLength.name}
        defaultValue={project?.name}
      />
      <TextareaField
        label="Description"
        name="description"
        hint="Optional."
        required={false}
        maxLength={maxLength.description}
        defaultValue={project?.description ?? ""}
      />
    </>
  );
}
