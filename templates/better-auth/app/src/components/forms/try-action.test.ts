import { redirect } from "next/navigation";
import { expect, it } from "vitest";
import { tryAction } from "./try-action";

const failWith = (error: Error) => tryAction(() => Promise.reject(error));

it("tells a lost connection from a fault on the server, and shows neither's text", async () => {
  expect(await failWith(new TypeError("Failed to fetch"))).toEqual({
    error: "That did not go through. Check your connection and try again.",
  });
  expect(await failWith(Object.assign(new Error("internal detail"), { digest: "123" }))).toEqual({
    error: "That did not go through, because of a fault on our side. Try again in a moment.",
  });
});

it("leaves a redirect to Next", async () => {
  await expect(tryAction(async () => redirect("/"))).rejects.toThrow("NEXT_REDIRECT");
});
