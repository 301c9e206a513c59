import { defineLimits } from "./limit";

/** The app's rate limits. One counts nothing until it is passed to `limitRoute` or `limitAction`. */
export const limits = defineLimits({
  /** Ordinary changes by a signed-in user. */
  write: { max: 60, windowSeconds: 60, whenDown: "count-locally" },
  /** A form that anybody can submit, and that sends email or calls a paid service. */
  publicForm: { max: 5, windowSeconds: 600, whenDown: "refuse" },
});
