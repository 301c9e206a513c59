import "server-only";
import { randomUUID } from "node:crypto";
import { and, DrizzleQueryError, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, getDb, type Transaction } from "@/lib/db";
import type { ChatMessage, Turn } from "./messages";
import type { Question } from "./request";
import { chatConversation, chatTurn } from "./schema";
import { bounds } from "./settings";

const TITLE_LENGTH = 80;

/** PostgreSQL answers anything but a UUID with an error, not with no rows. */
const isId = (value: string) => z.uuid().safeParse(value).success;

const owned = (userId: string, id: string) =>
  and(eq(chatConversation.id, id), eq(chatConversation.userId, userId));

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
export async function findTurns(userId: string, id: string): Promise<Turn[] | undefined> {
  const turns = isId(id) ? await turnsOf(getDb(), userId, id) : [];
  return turns.length > 0 ? turns : undefined;
}

export async function deleteConversation(userId: string, id: string): Promise<void> {
  if (isId(id)) await getDb().delete(chatConversation).where(owned(userId, id));
}

export type Attempt = { id: string; conversationId: string; question: string; earlier: Turn[] };

/** Saves a question, starting its conversation if need be. The last one may be asked again. */
export async function beginAttempt(userId: string, question: Question) {
  try {
    return await saveQuestion(userId, question);
  } catch (error) {
    // Drizzle's own error repeats the query's values, and so would put the question in the log.
    throw error instanceof DrizzleQueryError ? error.cause : error;
  }
}

function saveQuestion(
  userId: string,
  { conversationId, id, text }: Question,
): Promise<Attempt | "missing" | "full" | "outdated"> {
  return getDb().transaction(async (tx) => {
    // This locks the row, so two tabs take their positions one after the other.
    const [conversation] = await tx
      .insert(chatConversation)
      .values({ id: conversationId, userId, title: titleFrom(text) })
      .onConflictDoUpdate({
        target: chatConversation.id,
        set: { updatedAt: sql`now()` },
        setWhere: eq(chatConversation.userId, userId),
      })
      .returning({ id: chatConversation.id });
    if (!conversation) return "missing";

    const turns = await turnsOf(tx, userId, conversationId);
    const isRetry = turns.at(-1)?.id === id;
    const earlier = isRetry ? turns.slice(0, -1) : turns;
    if (earlier.some((turn) => turn.id === id)) return "outdated";
    if (earlier.length >= bounds.turnsPerConversation) return "full";

    // A retry keeps the old answer until there is a new one.
    const attemptId = randomUUID();
    await tx
      .insert(chatTurn)
      .values({ conversationId, position: earlier.length, id, question: text, attemptId })
      .onConflictDoUpdate({
        target: [chatTurn.conversationId, chatTurn.position],
        set: { question: text, attemptId },
      });
    return { id: attemptId, conversationId, question: text, earlier };
  });
}

export async function saveAnswer(attempt: Attempt, answer: ChatMessage): Promise<void> {
  await getDb()
    .update(chatTurn)
    .set({ answer })
    .where(
      and(eq(chatTurn.conversationId, attempt.conversationId), eq(chatTurn.attemptId, attempt.id)),
    );
}

function turnsOf(db: Database | Transaction, userId: string, id: string): Promise<Turn[]> {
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
