"use server";

import { refresh, revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { defineAction } from "@/lib/actions/define";
import { rowId } from "@/lib/actions/input";
import { emit } from "@/lib/events";
import { limitAction } from "@/lib/rate-limit";
import { limits } from "@/lib/rate-limit/limits";
import { exampleEvents } from "./events";
import { projectInput } from "./input";
import { requireLocalUser } from "./local-only";
import { deleteProject, insertProject, updateProject } from "./queries";

const gone = { error: "That project no longer exists." };

export const addProject = defineAction({
  caller: () => requireLocalUser("/example"),
  input: [projectInput],
  async run(user, input) {
    const refusal =
      (await limitAction(limits.write, user.id)) ?? (await insertProject(user.id, input));
    if (refusal) return refusal;
    emit(exampleEvents, "example_project_created", user.id, {
      has_description: input.description !== null,
    });
    refresh();
    return {};
  },
});

export const saveProject = defineAction({
  caller: () => requireLocalUser("/example"),
  input: [rowId, projectInput],
  async run(user, id, input) {
    if (!(await updateProject(user.id, id, input))) return gone;
    refresh();
    return { success: "Saved." };
  },
});

export const removeProject = defineAction({
  caller: () => requireLocalUser("/example"),
  input: [rowId],
  async run(user, id) {
    if (!(await deleteProject(user.id, id))) return gone;
    revalidatePath("/example");
    redirect("/example");
  },
});
