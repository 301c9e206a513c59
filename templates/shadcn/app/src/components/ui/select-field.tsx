import { type ComponentProps, useId } from "react";
import { Label } from "@/components/ui/label";
import { NativeSelect } from "@/components/ui/native-select";

export function SelectField({
  label,
  ...select
}: ComponentProps<typeof NativeSelect> & { label: string }) {
  const id = useId();
  return (
    <div className="grid gap-2">
      <Label htmlFor={id}>{label}</Label>
      <NativeSelect id={id} {...select} />
    </div>
  );
}
