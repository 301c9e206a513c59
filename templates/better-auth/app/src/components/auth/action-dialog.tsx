// The former path, which pages that an update left alone still import.
export { ActionDialog } from "@/components/forms/action-dialog";
