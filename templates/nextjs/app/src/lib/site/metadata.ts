import "server-only";
import type { Metadata, ResolvingMetadata } from "next";
import { connection } from "next/server";
import { appUrl } from "@/lib/env";
import { project } from "@/lib/project";

export const PREVIEW_SIZE = { width: 1200, height: 630 };

/**
 * Adds the image that a shared link shows, unless an opengraph-image file gives the page one. Its
 * address must be absolute, so the page is then rendered on request, with the running APP_URL.
 */
export async function withSocialPreview(
  parent: ResolvingMetadata,
  metadata: Metadata = {},
): Promise<Metadata> {
  // Vercel builds each deployment for its own address, so there the page can stay static.
  if (!(process.env.VERCEL && process.env.APP_URL)) await connection();
  const inherited = (await parent).openGraph as Metadata["openGraph"];
  const image = { url: `${appUrl()}/social-preview.png`, alt: project.title, ...PREVIEW_SIZE };
  return {
    ...metadata,
    metadataBase: new URL(appUrl()),
    openGraph: { ...inherited, images: inherited?.images ?? [image], ...metadata.openGraph },
  };
}
