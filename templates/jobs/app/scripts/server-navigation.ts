import { createRequire } from "node:module";

/**
 * Gives server code the server's half of `next/navigation`, as Next's bundler does. The other half
 * crashes as it loads, and a job reaches it through any module that also has a `notFound()` in it.
 */
export function loadServerNavigation(): void {
  // The bundler has made the same swap, and the image does not have these files.
  if (process.env.BUNDLED_SCRIPT) return;
  const require = createRequire(import.meta.url);
  const client = "next/dist/client/components/navigation";
  const server = require.resolve(`${client}.react-server`);
  require(server);
  require.cache[require.resolve(client)] = require.cache[server];
}
