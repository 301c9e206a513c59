//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loadout/internal/dev/testrepo"
)

const reportsPage = `import { requireUser } from "@/lib/auth/session";
import { currentPlan } from "@/lib/billing/subscriptions";

export default async function ReportsPage() {
  const user = await requireUser("/reports");
  return <h1>Reports on {(await currentPlan(user.id)).name}</h1>;
}
`

// subscribeAtStripe stores a paying user, as the webhook would have.
const subscribeAtStripe = `import { sql } from "drizzle-orm";
import { closeDb, getDb } from "@/lib/db";

for (const statement of [
  "insert into \"user\" (id, name, email) values ('u1', 'Ada', 'u1@example.com')",
  "insert into stripe_customer values ('cus_1', 'u1')",
  "insert into subscription values ('sub_1', 'cus_1', 'active', 'pro_monthly', now() + '9 days', null, now())",
]) await getDb().execute(sql.raw(statement));
await closeDb();
`

const describeSubscriber = `import { findCustomerId } from "@/lib/billing/customers";
import { currentPlan } from "@/lib/billing/subscriptions";
import { closeDb } from "@/lib/db";

console.log((await currentPlan("u1")).name, await findCustomerId("u1"));
await closeDb();
`

// An app with its own plans, pages and subscribers goes from Stripe to Polar, and back.
func TestSwapPaymentProvider(t *testing.T) {
	t.Parallel()
	parent := testrepo.Dir(t, nil)
	loadout(t, parent, "create", "acme", "--yes", "--preset=indie-saas", "--with=storage,ai", "--pm=bun")
	a := app{dir: filepath.Join(parent, "acme"), manager: "bun"}
	edited := editPages(t, a.dir)
	edited["src/app/(app)/reports/page.tsx"] = reportsPage
	edited["src/lib/billing/plans.ts"] = strings.Replace(testrepo.Read(t, a.dir, "src/lib/billing/plans.ts"), `name: "Pro"`, `name: "Studio"`, 1)
	edited["src/components/billing/plan-grid.tsx"] = "// Ours now.\n" + testrepo.Read(t, a.dir, "src/components/billing/plan-grid.tsx")
	if edited["src/app/(site)/pricing/page.tsx"] == "" || edited["src/app/(app)/billing/page.tsx"] == "" {
		t.Fatal("the pricing and billing pages were not among the edited files")
	}
	testrepo.Write(t, a.dir, edited)
	a.evaluate(t, subscribeAtStripe)
	server := "TEST_DATABASE_URL=" + startPostgres(t)

	// The subscriber keeps what they paid for, and only Stripe is given Stripe's id.
	for _, swap := range []struct{ provider, subscriber string }{{"polar", "Studio undefined"}, {"stripe", "Studio cus_1"}} {
		loadout(t, a.dir, "add", swap.provider, "--replace", "--yes")
		for name, want := range edited {
			if got := testrepo.Read(t, a.dir, name); got != want {
				t.Errorf("with %s, the edited %s became:\n%s", swap.provider, name, got)
			}
		}
		out := a.script(t, "setup")
		if changes := run(t, a.dir, "git", "status", "--porcelain", "drizzle"); changes != "" || strings.Contains(out, "No migration") {
			t.Errorf("the swap to %s changed the schema:\n%s%s", swap.provider, changes, out)
		}
		if got := a.evaluate(t, describeSubscriber); got != swap.subscriber {
			t.Errorf("with %s, the subscriber's plan and customer are %q, want %q", swap.provider, got, swap.subscriber)
		}
		if swap.provider == "stripe" && testing.Short() { // TestFreshClone checks an app with Stripe
			continue
		}
		a.script(t, "typecheck")
		a.script(t, "lint")
		// Only on a server do these tests' transactions run side by side.
		a.with(server).script(t, "test", "src/lib/billing", "src/lib/"+swap.provider)

		t.Run("browser with "+swap.provider, func(t *testing.T) {
			slow(t)
			a.build(t)
			port := freePort(t)
			origin := fmt.Sprint("http://localhost:", port)
			a.with("APP_URL="+origin).serve(t, port)
			v := visit{newBrowser(t), a, origin}
			billingAtTheStandIn(v, "Studio")
			v.goTo("/reports")
			v.reach("/reports", "Reports on Free")
		})
	}
}

// evaluate runs TypeScript as the app's server would, on its embedded database, and returns what it prints.
func (a app) evaluate(t *testing.T, code string) string {
	t.Helper()
	const file = "scripts/evaluate.ts"
	testrepo.Write(t, a.dir, map[string]string{file: code})
	defer func() { testrepo.Must(t, os.Remove(filepath.Join(a.dir, file))) }()
	return strings.TrimSpace(run(t, a.dir, "node", "--env-file=.env.local", "--conditions=react-server", "--import=tsx", file))
}
