import type { NextConfig } from "next";
import { withBatteries } from "./src/generated/next-config";

const securityHeaders = [
  // No script-src: a strict one needs a nonce, which would make every page dynamic.
  {
    key: "Content-Security-Policy",
    value: "frame-ancestors 'none'; base-uri 'self'; object-src 'none'",
  },
  { key: "Permissions-Policy", value: "camera=(), microphone=(), geolocation=()" },
  { key: "Referrer-Policy", value: "strict-origin-when-cross-origin" },
  // Browsers ignore this over plain HTTP, so it does no harm on localhost.
  { key: "Strict-Transport-Security", value: "max-age=31536000" },
  { key: "X-Content-Type-Options", value: "nosniff" },
  { key: "X-Frame-Options", value: "DENY" },
];

const config: NextConfig = {
  poweredByHeader: false,
  // Otherwise `next dev` writes an AGENTS.md. This repo's instructions are in CLAUDE.md.
  agentRules: false,
  // Tailwind's own loader compiles the first page sooner than its PostCSS plugin does.
  turbopack: { rules: { "*.css": { loaders: ["@tailwindcss/turbopack"] } } },
  experimental: {
    // Otherwise `dev` and `build` look up advisories online and can exit 1 under a coding agent.
    agentUpgrade: false,
    // Reading the packages' own source maps is a tenth of `dev`'s first compile. Your code keeps its maps.
    turbopackInputSourceMaps: process.env.NODE_ENV === "production",
  },
  async headers() {
    return [{ source: "/:path*", headers: securityHeaders }];
  },
};

export default withBatteries(config);
