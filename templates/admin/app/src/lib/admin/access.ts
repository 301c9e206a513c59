import "server-only";
import { notFound } from "next/navigation";
import { getUser, type User } from "@/lib/auth/session";
import { isAdmin } from "./standing";

/** Starts every admin page and action. Everybody else gets a 404, signed in or not. */
export async function requireAdmin(): Promise<User> {
  const user = await getUser();
  return user && (await isAdmin(user.id)) ? user : notFound();
}
