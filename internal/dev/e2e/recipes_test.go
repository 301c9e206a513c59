//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

// taskQueries is what /add-feature describes in words, and its code and that of /test-access rely on.
const taskQueries = `import "server-only";
import { eq } from "drizzle-orm";
import { ownedBy, type UserId } from "@/lib/auth/owner";
import { getDb } from "@/lib/db";
import { step, task } from "@/lib/db/schema";
import { enforceLimit } from "@/lib/plan-limits";
import type { TaskInput } from "./input";

type StepInput = TaskInput;
const MAX_STEPS = 50;

export const listTasks = async (userId: UserId) => ({ tasks: await getDb().select().from(task).where(ownedBy(task, userId)).limit(20) });

export const deleteTask = (userId: UserId, id: string) =>
  getDb().delete(task).where(ownedBy(task, userId, eq(task.id, id))).returning({ id: task.id });
`

const stepTable = `
export const step = pgTable("step", {
  id: uuid("id").primaryKey().defaultRandom(),
  userId: ownerColumn(),
  taskId: uuid("task_id").notNull().references(() => task.id, { onDelete: "cascade" }),
  title: text("title").notNull(),
}, (table) => [index("step_user_id_idx").on(table.userId), index("step_task_id_idx").on(table.taskId)]);
`

const taskInput = `import { z } from "zod";
import { line } from "@/lib/actions/input";

export const taskInput = z.object({ title: line(80) });
export type TaskInput = z.output<typeof taskInput>;
`

const removeTask = `
import { revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { rowId } from "@/lib/actions/input";
import { deleteTask } from "./queries";

export const removeTask = defineAction({
  caller: () => requireUser("/tasks"),
  input: [rowId],
  async run(user, id) {
    if ((await deleteTask(user.id, id)).length === 0) return { error: "No such task." };
    revalidatePath("/tasks");
    redirect("/tasks");
  },
});
`

// The code in /add-feature and /test-access passes the app's checks and its own tests, with and
// without plans and analytics, in an app whose example has been removed or was never there.
func TestTheFirstFeaturesRecipesWork(t *testing.T) {
	slow(t)
	t.Parallel()
	for name, flags := range map[string][]string{"indie-saas": {"--preset=indie-saas"}, "accounts alone": {"--preset=minimal", "--with=better-auth"}} {
		t.Run(name, func(t *testing.T) {
			parent := testrepo.Dir(t, nil)
			loadout(t, parent, append([]string{"create", "acme", "--yes", "--pm=bun"}, flags...)...)
			a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
			if a.has("example") {
				loadout(t, a.dir, "remove", "example", "--yes")
				if out := loadout(t, a.dir, "update", "--yes"); a.has("example") || strings.Contains(out, "example") {
					t.Errorf("update brought the example up again:\n%s", out)
				}
			}
			testrepo.Write(t, a.dir, taskFeature(t, a))
			if out := a.script(t, "setup"); !strings.Contains(out, "Applied 0001_add_step_task") {
				t.Errorf("setup did not migrate:\n%s", out)
			}
			a.script(t, "format")
			a.script(t, "typecheck")
			a.script(t, "lint")
			a.script(t, "test", "src/lib/tasks", "scripts/checks")
		})
	}
}

// taskFeature returns the files that the two skills' code makes.
func taskFeature(t *testing.T, a app) map[string]string {
	const names, catalogue = "src/lib/plan-limits/names.ts", "src/lib/posthog/events.ts"
	code := func(skill, holding string) string {
		text := testrepo.Read(t, a.dir, ".claude/skills/"+skill+"/SKILL.md")
		for _, block := range regexp.MustCompile("(?s)```ts\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if strings.Contains(block[1], holding) {
				return block[1]
			}
		}
		t.Fatalf("/%s has no code with %s", skill, holding)
		return ""
	}
	files := map[string]string{
		"src/lib/db/schema.ts":         code("add-feature", "pgTable(") + stepTable,
		names:                          replaced(t, testrepo.Read(t, a.dir, names), "appLimits = {", `appLimits = { tasks: { one: "task", many: "tasks" },`),
		"src/lib/tasks/input.ts":       taskInput,
		"src/lib/tasks/queries.ts":     taskQueries + code("add-feature", "enforceLimit(") + code("add-feature", "insertStep("),
		"src/lib/tasks/actions.ts":     strings.Replace(code("add-feature", "defineAction("), "export const", removeTask+"\nexport const", 1),
		"src/lib/tasks/tasks.test.ts":  code("add-feature", "callAs("),
		"src/lib/tasks/access.test.ts": code("test-access", "callAs("),
	}
	if event := code("add-feature", "task_created: {"); a.has("posthog") {
		files[catalogue] = replaced(t, testrepo.Read(t, a.dir, catalogue), "  $pageview:", event+"  $pageview:")
	} else {
		files["src/lib/tasks/events.ts"] = event
	}
	return files
}
