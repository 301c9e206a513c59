import { Field } from "@/components/forms/fields";
import { adminLimits } from "@/lib/admin/limits";

export function ReasonField() {
  return (
    <Field
      label="Reason"
      name="reason"
      autoComplete="off"
      maxLength={adminLimits.reasonMax}
      hint="Only admins see it. It stays in the audit trail."
    />
  );
}
