// The app's jobs. Add yours here, and start one with `enqueue` from "@/lib/jobs".
import "server-only";
import { z } from "zod";
import { sendMail } from "@/lib/mail";
import { defineJob } from "./define";

export const jobs = {
  /**
   * For a notice that should outlast an outage of the email service, and does no harm if it
   * arrives twice. Not for reset or sign-in links: a payload is stored as plain text.
   */
  "send-email": defineJob({
    payload: z.object({
      to: z.email(),
      subject: z.string().min(1),
      text: z.string(),
      html: z.string().optional(),
    }),
    run: (mail) => sendMail(mail),
  }),
};
