import { revalidatePath } from "next/cache";
import { notFound, redirect } from "next/navigation";
import { after } from "next/server";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { requireUser } from "@/lib/auth/session";
import { SHOWN_USER_HEADER, STALE_TAB_PATH } from "@/lib/auth/tab/protocol";
import { inTestRequest } from "@/lib/test-request";
import { anyone, defineAction } from "./define";
import {
  cents,
  checkbox,
  day,
  line,
  optional,
  rowId,
  text,
  webAddress,
  wholeNumber,
} from "./input";
import { callAs, createTestUser, form, setUpActionTests } from "./testing";

describe("the caller", () => {
  setUpActionTests();

  const greet = defineAction({
    caller: () => requireUser("/greetings"),
    input: [z.object({ word: line(5) })],
    run: async (user, { word }) => ({ success: `${word} ${user.name}` }),
  });
  const whoAmI = defineAction({
    caller: anyone("It is a test."),
    input: [],
    run: async ({ user }) => ({ id: user?.id }),
  });

  it("is checked before the input, and a stale tab is refused", async () => {
    const ada = await createTestUser({ name: "Ada" });
    expect(await callAs(ada, () => greet({ word: "Hi" }))).toEqual({ success: "Hi Ada" });
    expect(await callAs(null, () => greet({ word: "" }))).toEqual({
      redirect: "/sign-in?next=%2Fgreetings",
    });
    expect(await callAs(ada, whoAmI)).toEqual({ id: ada.id });
    expect(await callAs(null, whoAmI)).toEqual({ id: undefined });

    const stale = { cookie: ada.cookie, [SHOWN_USER_HEADER]: "somebody else" };
    expect(await inTestRequest(stale, () => greet({ word: "Hi" }))).toEqual({
      redirect: STALE_TAB_PATH,
    });
    expect(await inTestRequest(stale, whoAmI)).toEqual({ redirect: STALE_TAB_PATH });
  });
});

it("lets a test call what revalidates, redirects, finds nothing or works afterwards", async () => {
  const later = vi.fn();
  const save = async () => {
    revalidatePath("/a");
    after(later);
    redirect("/a?b=1;2");
  };
  expect(await callAs(null, save)).toEqual({ redirect: "/a?b=1;2" });
  expect(revalidatePath).toHaveBeenCalledWith("/a");
  expect(later).toHaveBeenCalledOnce();
  expect(await callAs(null, async () => notFound())).toEqual({ notFound: true });
  await expect(callAs(null, () => Promise.reject(new Error("A fault")))).rejects.toThrow("A fault");
});

it("reads an amount as whole cents, and guesses at nothing", () => {
  expect(["19.99", "0,5", "7"].map((amount) => cents.parse(amount))).toEqual([1999, 50, 700]);
  for (const amount of ["1,000", "-1", "1e3", "10000000"])
    expect(cents.safeParse(amount).success).toBe(false);
});

describe("the input", () => {
  const fields = z.object({
    title: line(5),
    body: optional(text(5)),
    count: optional(wholeNumber(0, 9)),
    due: optional(day),
    link: optional(webAddress),
    done: checkbox,
    tags: z.array(z.enum(["a", "b"])).default([]),
  });
  const echo = defineAction({
    caller: async () => ({}),
    input: [rowId, fields],
    run: async (_, id, values) => ({ id, values }),
  });
  const id = crypto.randomUUID();

  it("is parsed from a form, without the fields that the schema lacks", async () => {
    const sent = {
      title: " Hi ",
      body: "ab\r\ncd",
      count: "0",
      due: "2030-01-31",
      link: "https://example.com",
      done: "on",
      tags: ["a"],
    };
    expect(await echo(id, form({ ...sent, userId: "theirs" }))).toEqual({
      id,
      values: {
        ...sent,
        title: "Hi",
        body: "ab\ncd",
        count: 0,
        link: "https://example.com/",
        done: true,
      },
    });
  });

  it("takes a blank field as null", async () => {
    expect(await echo(id, form({ title: "Hi", body: " ", count: "", due: "", link: "" }))).toEqual({
      id,
      values: {
        title: "Hi",
        body: null,
        count: null,
        due: null,
        link: null,
        done: false,
        tags: [],
      },
    });
  });

  it.each([
    ["title", " ", "Fill this in."],
    ["title", "Longer", "Enter one line of up to 5 characters."],
    ["title", "a\nb", "Enter one line of up to 5 characters."],
    ["body", "a\0", "Enter text of up to 5 characters."],
    ["count", "10", "Enter a whole number from 0 to 9."],
    ["count", "1.5", "Enter a whole number from 0 to 9."],
    ["due", "2030-02-30", "Enter a date."],
    ["due", "0000-01-01", "Enter a date."],
    ["link", "javascript:alert(1)", "Enter an address that starts with https:// or http://."],
    ["tags", "c", "Choose one of the options."],
  ])("refuses the %s %j", async (name, value, error) => {
    const answer = await echo(id, form({ title: "Hi", [name]: value }));
    expect(answer).toEqual({ error, fieldErrors: { [name]: error } });
  });

  it("gives every field's error at once, and none for a bad id or a missing form", async () => {
    expect(await echo(id, form({ due: "soon" }))).toMatchObject({
      fieldErrors: { title: expect.any(String), due: "Enter a date." },
    });
    expect(await echo("1", { title: "Hi" })).toEqual({
      error: "That no longer exists. Reload the page.",
    });
    expect(await echo(id, null as never)).toEqual({ error: "That is not a valid value." });
  });
});
