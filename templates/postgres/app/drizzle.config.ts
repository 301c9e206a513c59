import { defineConfig } from "drizzle-kit";

// No credentials on purpose: `drizzle-kit push` would change a database with no migration to
// review, and drizzle-kit's PGlite driver would open the embedded one without taking its lock.
export default defineConfig({
  dialect: "postgresql",
  schema: "./src/generated/schema.ts",
  out: "./drizzle",
});
