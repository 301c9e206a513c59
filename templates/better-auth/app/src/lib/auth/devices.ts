import "server-only";
import { and, desc, eq, gt } from "drizzle-orm";
import { getDb } from "@/lib/db";
import { session } from "./schema";

export type Device = { sessionId: string; name: string; signedInAt: Date };

// The order matters: Edge also calls itself Chrome, Chrome calls itself Safari, Android says Linux.
const browsers = {
  Edge: /Edg/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const systems = {
  iOS: /iPhone|iPad/,
  Android: /Android/,
  Windows: /Windows/,
  macOS: /Mac OS/,
  Linux: /Linux/,
};

/** Where a user is signed in, newest first. */
export async function listDevices(userId: string): Promise<Device[]> {
  const rows = await getDb()
    .select({ id: session.id, userAgent: session.userAgent, createdAt: session.createdAt })
    .from(session)
    .where(and(eq(session.userId, userId), gt(session.expiresAt, new Date())))
    .orderBy(desc(session.createdAt))
    .limit(20);
  return rows.map((row) => ({
    sessionId: row.id,
    name: deviceName(row.userAgent ?? ""),
    signedInAt: row.createdAt,
  }));
}

export function deviceName(userAgent: string): string {
  const find = (patterns: Record<string, RegExp>) =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0];
  const browser = find(browsers) ?? "Unknown browser";
  const system = find(systems);
  return system ? `${browser} on ${system}` : browser;
}
