import { SelectField } from "@/components/forms/fields";
import { NativeSelectOption } from "@/components/ui/native-select";
import { type Role, roleLabels } from "@/lib/teams/roles";

export function RoleField({ choices, current }: { choices: readonly Role[]; current?: Role }) {
  return (
    <SelectField label="Role" name="role" defaultValue={current}>
      {choices.map((role) => (
        <NativeSelectOption key={role} value={role}>
          {roleLabels[role]}
        </NativeSelectOption>
      ))}
    </SelectField>
  );
}
