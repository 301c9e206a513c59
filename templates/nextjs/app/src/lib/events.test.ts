import { expect, test, vi } from "vitest";
import { emit } from "./events";

const { broken, stuck, working } = vi.hoisted(() => ({
  broken: vi.fn(() => {
    throw new Error("down");
  }),
  stuck: vi.fn(() => new Promise<void>(() => {})),
  working: vi.fn(async () => {}),
}));

vi.mock("@/generated/event-sinks", () => ({ eventSinks: [broken, stuck, working] }));

const catalogue = {
  note_saved: { description: "A note was saved.", properties: { words: "number" } },
} as const;

test("a sink that throws or hangs stops neither the caller nor the other sinks", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  emit(catalogue, "note_saved", "user-1", { words: 3 });

  await vi.waitFor(() => expect(logged).toHaveBeenCalledOnce());
  expect(working).toHaveBeenCalledExactlyOnceWith({
    name: "note_saved",
    userId: "user-1",
    properties: { words: 3 },
  });
});
