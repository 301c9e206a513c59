// The former path, which pages that an update left alone still import.
export { Section } from "@/components/forms/section";
