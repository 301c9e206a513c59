import { expect, it, vi } from "vitest";
import ProjectPage from "@/app/(app)/example/[id]/page";
import { callAs, createTestUser, form, setUpActionTests } from "@/lib/actions/testing";
import { addProject, removeProject, saveProject } from "./actions";
import { findProject, listProjects } from "./queries";

const sink = vi.hoisted(() => vi.fn());
vi.mock("@/generated/event-sinks", () => ({ eventSinks: [sink] }));
// A plan of its own, so that a change to the real ones does not break these tests.
vi.mock("@/generated/plan-sources", () => ({
  planSources: [async () => ({ plan: { name: "Test", limits: { projects: 2 } }, higher: [] })],
}));

setUpActionTests();

async function userWithProject() {
  const owner = await createTestUser();
  expect(await callAs(owner, () => addProject(form({ name: "Garden" })))).toEqual({});
  const [project] = (await listProjects(owner.id)).projects;
  if (!project) throw new Error("The project was not saved.");
  sink.mockClear();
  return { owner, project, id: project.id };
}

const openPage = (id: string) =>
  ProjectPage({ params: Promise.resolve({ id }), searchParams: Promise.resolve({}) });

it("lets the owner open, change and delete a project", async () => {
  const { owner, id } = await userWithProject();
  expect(await callAs(owner, () => openPage(id))).toHaveProperty("props");
  const changes = { name: "Roof", description: "Before winter" };
  expect(await callAs(owner, () => saveProject(id, form(changes)))).toEqual({ success: "Saved." });
  expect(await findProject(owner.id, id)).toMatchObject(changes);
  expect(await callAs(owner, () => removeProject(id))).toEqual({ redirect: "/example" });
  expect(await findProject(owner.id, id)).toBeUndefined();
});

it("keeps a project from another user, and from a visitor", async () => {
  const { owner, project, id } = await userWithProject();
  const other = await createTestUser();
  const save = () => saveProject(id, form({ name: "Mine now" }));
  const remove = () => removeProject(id);

  expect((await listProjects(other.id)).projects).toEqual([]);
  expect(await callAs(other, () => openPage(id))).toEqual({ notFound: true });
  for (const attempt of [save, remove]) {
    expect(await callAs(other, attempt)).toEqual({ error: "That project no longer exists." });
  }
  for (const attempt of [save, remove, () => addProject(form({ name: "Roof" }))]) {
    expect(await callAs(null, attempt)).toEqual({ redirect: "/sign-in?next=%2Fexample" });
  }
  expect(await findProject(owner.id, id)).toEqual(project);
});

it("refuses bad input, and names the field", async () => {
  const { owner, project } = await userWithProject();
  expect(await callAs(owner, () => addProject(form({ name: " " })))).toHaveProperty(
    "fieldErrors.name",
  );
  expect((await listProjects(owner.id)).projects).toEqual([project]);
});

it("stops at the plan's limit, and sends an event only for what it saved", async () => {
  const { owner } = await userWithProject();
  const add = () => callAs(owner, () => addProject(form({ name: "Roof" })));
  const answers = await Promise.all([add(), add()]);
  expect(answers).toContainEqual({ error: expect.stringContaining("The Test plan includes 2") });
  expect((await listProjects(owner.id)).projects).toHaveLength(2);
  expect(sink).toHaveBeenCalledExactlyOnceWith({
    name: "example_project_created",
    userId: owner.id,
    properties: { has_description: false },
  });
});

it("is closed in a deployed app, unlike a feature of your own", async () => {
  const { owner, id } = await userWithProject();
  vi.stubEnv("APP_URL", "http://app.example.com");
  expect(await callAs(owner, () => openPage(id))).toEqual({ notFound: true });
  expect(await callAs(owner, () => removeProject(id))).toEqual({ notFound: true });
});
