import type { Mail } from "@/lib/mail";
import { project } from "@/lib/project";

// It leaves out the user's name: anybody can sign up with another person's address, and the name
// would then be their words in our email.
export function resetEmail(to: string, link: string): Mail {
  return {
    to,
    subject: `Reset your ${project.title} password`,
    text: [
      `Open this link to choose a new password for ${project.title}:`,
      link,
      "It works once, for an hour. If you did not ask for it, ignore this email and your password stays as it is.",
    ].join("\n\n"),
  };
}
