import "server-only";
import { desc, eq } from "drizzle-orm";
import { isUuid } from "@/lib/auth/input";
import { ownedBy, type UserId } from "@/lib/auth/owner";
import { getDb } from "@/lib/db";
import { enforceLimit } from "@/lib/plan-limits";
import type { ProjectInput } from "./input";
import { exampleProject } from "./schema";

/** Each plan sets its own number. The fallback holds for one that does not, and with no plans. */
export const projectLimit = { name: "projects", fallback: 100, hint: "Delete one first." } as const;

export const PAGE_SIZE = 20;

/** Pages count from 1. Newest first, with the id to settle a tie, so that no row is on two pages. */
export async function listProjects(userId: UserId, page = 1) {
  const rows = await getDb()
    .select()
    .from(exampleProject)
    .where(ownedBy(exampleProject, userId))
    .orderBy(desc(exampleProject.createdAt), desc(exampleProject.id))
    .limit(PAGE_SIZE + 1)
    .offset((page - 1) * PAGE_SIZE);
  return { projects: rows.slice(0, PAGE_SIZE), hasMore: rows.length > PAGE_SIZE };
}

/** Somebody else's project gets the same answer as one that does not exist. */
export async function findProject(userId: UserId, id: string) {
  if (!isUuid(id)) return undefined;
  const [found] = await getDb()
    .select()
    .from(exampleProject)
    .where(ownedBy(exampleProject, userId, eq(exampleProject.id, id)));
  return found;
}

/** Gives the plan's refusal, or nothing once the project is saved. */
export function insertProject(userId: UserId, { name, description }: ProjectInput) {
  return getDb().transaction(async (tx) => {
    const count = () => tx.$count(exampleProject, ownedBy(exampleProject, userId));
    const refusal = await enforceLimit(tx, userId, projectLimit, count);
    if (refusal) return refusal;
    await tx.insert(exampleProject).values({ userId, name, description });
  });
}

/** Says whether the user has such a project. */
export async function updateProject(
  userId: UserId,
  id: string,
  { name, description }: ProjectInput,
) {
  const updated = await getDb()
    .update(exampleProject)
    .set({ name, description })
    .where(ownedBy(exampleProject, userId, eq(exampleProject.id, id)))
    .returning({ id: exampleProject.id });
  return updated.length > 0;
}

/** Says whether the user had such a project. */
export async function deleteProject(userId: UserId, id: string) {
  const deleted = await getDb()
    .delete(exampleProject)
    .where(ownedBy(exampleProject, userId, eq(exampleProject.id, id)))
    .returning({ id: exampleProject.id });
  return deleted.length > 0;
}
