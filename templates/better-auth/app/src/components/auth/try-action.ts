// The former path, which pages that an update left alone still import.
export { tryAction } from "@/components/forms/try-action";
