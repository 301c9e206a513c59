"use client";

import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { NativeSelect } from "@/components/ui/native-select";
import { Textarea } from "@/components/ui/textarea";

/** The form's errors, by field name. ActionForm provides them, and each field shows its own. */
export const FieldErrors = createContext<Record<string, string> | undefined>(undefined);

type Labelled = { label: string; hint?: ReactNode };

/** The attributes that tie a control to its hint and its error, and the elements that show them. */
function useField(name: string | undefined, hint: ReactNode) {
  const id = useId();
  const error = use(FieldErrors)?.[name ?? ""];
  const describedBy = [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return {
    control: {
      id,
      "aria-invalid": error ? true : undefined,
      "aria-describedby": describedBy || undefined,
    },
    notes: (
      <>
        {hint && (
          <p id={`${id}-hint`} className="text-sm text-muted-foreground">
            {hint}
          </p>
        )}
        {error && (
          <p id={`${id}-error`} role="alert" className="text-sm text-destructive wrap-anywhere">
            {error}
          </p>
        )}
      </>
    ),
  };
}

/** An input of any `type`. It is required unless you pass `required={false}`. */
export function Field({ label, hint, ...input }: ComponentProps<typeof Input> & Labelled) {
  const { control, notes } = useField(input.name, hint);
  return (
    <div className="grid content-start gap-2">
      <Label htmlFor={control.id}>{label}</Label>
      <Input required {...control} {...input} />
      {notes}
    </div>
  );
}

/** It is required unless you pass `required={false}`. */
export function TextareaField({
  label,
  hint,
  ...area
}: ComponentProps<typeof Textarea> & Labelled) {
  const { control, notes } = useField(area.name, hint);
  return (
    <div className="grid content-start gap-2">
      <Label htmlFor={control.id}>{label}</Label>
      <Textarea required {...control} {...area} />
      {notes}
    </div>
  );
}

/** Its children are `<option>` elements. */
export function SelectField({
  label,
  hint,
  ...select
}: ComponentProps<typeof NativeSelect> & Labelled) {
  const { control, notes } = useField(select.name, hint);
  return (
    <div className="grid content-start gap-2">
      <Label htmlFor={control.id}>{label}</Label>
      <NativeSelect {...control} {...select} />
      {notes}
    </div>
  );
}

export function CheckboxField({ label, hint, ...box }: ComponentProps<"input"> & Labelled) {
  const { control, notes } = useField(box.name, hint);
  return (
    <div className="grid content-start gap-2">
      <div className="flex items-center gap-2">
        <input type="checkbox" className="size-4 accent-primary" {...control} {...box} />
        <Label htmlFor={control.id}>{label}</Label>
      </div>
      {notes}
    </div>
  );
}
