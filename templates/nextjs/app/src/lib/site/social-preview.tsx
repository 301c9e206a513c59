import "server-only";
import { ImageResponse } from "next/og";
import { appUrl } from "@/lib/env";
import { project } from "@/lib/project";
import { PREVIEW_SIZE } from "./metadata";

// What Next's built-in font lacks. For these it would download a font or an emoji.
const NOT_IN_FONT =
  /[^ -~¡-¨ª-¬¯-ēĖ-īĮ-ķĹ-ľŁ-ňŊ-ōŐ-žƠơƯưȘ-ț\u0400-\u045fҐґ\u1ea0-\u1ef9–—‘’“”•…€]/gu;
const LONGEST_TITLE = 90;

/** The title without its emoji, or the app's host if the font cannot write the title. */
export function headline(title: string, host: string): string {
  const text = title.normalize("NFC").replace(/\s/g, " ");
  const lacksLetters = text.match(NOT_IN_FONT)?.some((missing) => /[\p{L}\p{N}]/u.test(missing));
  const kept = text.replace(NOT_IN_FONT, "").replace(/ +/g, " ").trim();
  if (lacksLetters || !kept) return host;
  return kept.length > LONGEST_TITLE ? `${kept.slice(0, LONGEST_TITLE)}…` : kept;
}

function draw(): Promise<ArrayBuffer> {
  const { host } = new URL(appUrl());
  const text = headline(project.title, host);
  // An image cannot read the design's tokens, so it keeps to black and white.
  return new ImageResponse(
    <div
      style={{
        display: "flex",
        flexDirection: "column",
        justifyContent: "center",
        gap: 32,
        width: "100%",
        height: "100%",
        padding: 96,
        background: "black",
        color: "white",
        wordBreak: "break-word",
      }}
    >
      <div style={{ fontSize: text.length > 30 ? 60 : 96, letterSpacing: "-0.03em" }}>{text}</div>
      {text !== host && <div style={{ fontSize: 36, opacity: 0.7 }}>{host}</div>}
    </div>,
    PREVIEW_SIZE,
  ).arrayBuffer();
}

// Drawing is slow and anyone may ask for it, so each server draws once.
const drawn: { image?: Promise<ArrayBuffer> } = {};

export async function socialPreview(): Promise<Response> {
  drawn.image ??= draw();
  return new Response(await drawn.image, {
    headers: { "Content-Type": "image/png", "Cache-Control": "public, max-age=3600" },
  });
}
