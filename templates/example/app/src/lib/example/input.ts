import { z } from "zod";
import { line, optional, text } from "@/lib/actions/input";

export const maxLength = { name: 80, description: 1000 };

export const projectInput = z.object({
  name: line(maxLength.name),
  description: optional(text(maxLength.description)),
});

export type ProjectInput = z.output<typeof projectInput>;
