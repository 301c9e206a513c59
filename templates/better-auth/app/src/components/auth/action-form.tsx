// The former path, which pages that an update left alone still import.
export { ActionForm, type ActionFormProps } from "@/components/forms/action-form";
