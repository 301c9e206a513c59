import nextEnv from "@next/env";
import { adoptVercelAddress } from "@/lib/vercel/address";

/** Makes process.env what `next build` will see, which includes any env file that got uploaded. */
export function loadBuildEnv(): void {
  nextEnv.loadEnvConfig(process.cwd(), false);
  adoptVercelAddress();
}
