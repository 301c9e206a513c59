import "server-only";
import type { PoolConfig } from "pg";

/**
 * The address that Supabase hands out has no sslmode, so pg would send every row in clear text.
 * Its servers are signed by its own authority, so adding one fails until Node is given that root.
 */
export function withSupabaseTls(config: PoolConfig): PoolConfig {
  if (!config.connectionString) return config;
  const url = new URL(config.connectionString);
  if (!/\.supabase\.com?\.?$/i.test(url.hostname)) return config;

  // Some hosts keep a variable on one line, with \n for each line break.
  const ca = process.env.SUPABASE_CA_CERT?.replaceAll("\\n", "\n").trim();
  // The root then comes from sslrootcert or NODE_EXTRA_CA_CERTS.
  if (!ca && url.searchParams.get("sslmode") === "verify-full") return config;
  if (!ca?.includes("-----BEGIN CERTIFICATE-----")) {
    throw new Error(
      "Set SUPABASE_CA_CERT to the text of Supabase's root certificate, so that the connection " +
        "is encrypted and verified. docs/onboard.md says where to download it.",
    );
  }
  // Any of these in the address would make pg discard the ssl option.
  for (const name of [...url.searchParams.keys()]) {
    if (name.startsWith("ssl")) url.searchParams.delete(name);
  }
  return { ...config, connectionString: url.href, ssl: { ca, rejectUnauthorized: true } };
}
