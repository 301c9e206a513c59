import "server-only";
import { randomUUID } from "node:crypto";
import { and, DrizzleQueryError, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { ownedBy, type UserId } from "@/lib/auth/owner";
import { type Database, getDb, type Transaction } from "@/lib/db";
import { type ChatMessage, shouldReplace, type Turn } from "./messages";
import type { Question } from "./request";
import { chatConversation, chatTurn } from "./schema";
import { bounds } from "./settings";

const TITLE_LENGTH = 80;

/** PostgreSQL answers anything but a UUID with an error, not with no rows. */
const isId = (value: string) => z.uuid().safeParse(value).success;

const owned = (userId: UserId, id: string) =>
  ownedBy(chatConversation, userId, eq(chatConversation.id, id));

export function listConversations(userId: string, count: number, skip = 0) {
  const { id, title, updatedAt } = chatConversation;
  return getDb()
    .select({ id, title, updatedAt })
    .from(chatConversation)
    .where(eq(chatConversation.userId, userId))
    .orderBy(desc(updatedAt), id)
    .limit(count)
    .offset(skip);
}

/** Somebody else's conversation is as good as missing. */
export async function findTurns(userId: UserId, id: string): Promise<Turn[] | undefined> {
  const turns = isId(id) ? await turnsOf(getDb(), userId, id) : [];
  return turns.length > 0 ? turns : undefined;
}

export async function deleteConversation(userId: UserId, id: string): Promise<void> {
  if (isId(id)) await getDb().delete(chatConversation).where(owned(userId, id));
}

export type Attempt = {
  id: string;
  conversationId: string;
  question: string;
  earlier: Turn[];
  /** The answer that this question has already, if it is being asked again. */
  previous: ChatMessage | null;
};

/** Saves a question, starting its conversation if need be. The last one may be asked again. */
export async function beginAttempt(userId: UserId, question: Question) {
  try {
    return await saveQuestion(userId, question);
  } catch (error) {
    // Drizzle's own error repeats the query's values, and so would put the question in the log.
    throw error instanceof DrizzleQueryError ? error.cause : error;
  }
}

function saveQuestion(
  userId: UserId,
  question: Question,
): Promise<Attempt | "missing" | "full" | "outdated"> {
  const { conversationId, id, text } = question;
  return getDb().transaction(async (tx) => {
    if (!(await lockConversation(tx, userId, question))) return "missing";

    const turns = await turnsOf(tx, userId, conversationId);
    const last = turns.at(-1);
    const isRetry = last?.id === id;
    const earlier = isRetry ? turns.slice(0, -1) : turns;
    if (earlier.some((turn) => turn.id === id)) return "outdated";
    if (earlier.length >= bounds.turnsPerConversation) return "full";

    // A retry keeps the old answer until there is a new one, unless the question was reworded.
    const previous = isRetry && last.question === text ? last.answer : null;
    const attemptId = randomUUID();
    await tx
      .insert(chatTurn)
      .values({ conversationId, position: earlier.length, id, question: text, attemptId })
      .onConflictDoUpdate({
        target: [chatTurn.conversationId, chatTurn.position],
        set: { question: text, attemptId, answer: previous },
      });
    return { id: attemptId, conversationId, question: text, earlier, previous };
  });
}

/**
 * Locks the conversation's row, so that two tabs take their positions one after the other. It
 * makes the row for a first question. False if the conversation is gone, or is somebody else's.
 */
async function lockConversation(
  tx: Transaction,
  userId: UserId,
  { conversationId, continues, text }: Question,
): Promise<boolean> {
  if (!continues) {
    await tx
      .insert(chatConversation)
      .values({ id: conversationId, userId, title: titleFrom(text) })
      .onConflictDoNothing();
  }
  const locked = await tx
    .update(chatConversation)
    .set({ updatedAt: sql`now()` })
    .where(owned(userId, conversationId))
    .returning({ id: chatConversation.id });
  return locked.length > 0;
}

export async function saveAnswer(attempt: Attempt, answer: ChatMessage): Promise<void> {
  if (!shouldReplace(attempt.previous, answer)) return;
  await getDb()
    .update(chatTurn)
    .set({ answer })
    .where(
      and(eq(chatTurn.conversationId, attempt.conversationId), eq(chatTurn.attemptId, attempt.id)),
    );
}

function turnsOf(db: Database | Transaction, userId: UserId, id: string): Promise<Turn[]> {
  return db
    .select({ id: chatTurn.id, question: chatTurn.question, answer: chatTurn.answer })
    .from(chatTurn)
    .innerJoin(chatConversation, eq(chatConversation.id, chatTurn.conversationId))
    .where(owned(userId, id))
    .orderBy(chatTurn.position);
}

function titleFrom(question: string): string {
  const characters = Array.from(question.replace(/\s+/g, " "));
  return characters.slice(0, TITLE_LENGTH).join("") + (characters.length > TITLE_LENGTH ? "…" : "");
}
