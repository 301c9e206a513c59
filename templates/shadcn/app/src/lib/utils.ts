import { type ClassValue, clsx } from "clsx";
import { extendTailwindMerge } from "tailwind-merge";

// The design's own names. Without them, `text-title` is taken for a colour and dropped beside one.
const merge = extendTailwindMerge({
  extend: {
    theme: {
      container: ["narrow", "reading", "page"],
      radius: ["control", "card", "badge"],
      shadow: ["control", "card", "raised"],
      spacing: ["control", "control-sm", "control-lg", "gutter", "card", "stack", "section"],
      text: ["display", "title", "heading", "lead"],
    },
  },
});

/** Joins class names. Where two Tailwind classes set the same thing, the later one wins. */
export function cn(...classes: ClassValue[]): string {
  return merge(clsx(classes));
}
