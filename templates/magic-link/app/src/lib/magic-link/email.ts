import type { Mail } from "@/lib/mail";
import { project } from "@/lib/project";
import { LINK_MINUTES } from "./protocol";

export function signInEmail(to: string, link: string): Mail {
  return {
    to,
    subject: `Sign in to ${project.title}`,
    text: [
      `Open this link to sign in to ${project.title}. If you have no account yet, it makes one:`,
      link,
      `It works once, for ${LINK_MINUTES} minutes. Do not pass it on. If you did not ask for it, ignore this email.`,
    ].join("\n\n"),
  };
}
