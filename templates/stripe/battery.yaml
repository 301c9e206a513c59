format: 1
name: stripe
version: 2.0.1
summary: Subscriptions with Stripe Checkout, the portal and a verified webhook
description: >-
  A pricing page, Checkout, the customer portal and a billing page. The webhook verifies each signature and then
  copies the customer's current state from Stripe, so repeated, concurrent and late events all end in the same rows.
  Until its keys are set it shows a set-up notice and sends nothing.
category: payments
order: 45
provides: [payments]
default: true
requires: [payments-base]
detect:
  dependencies: [stripe, "@stripe/stripe-js"]
shared: [docs/onboard.md]
seed: [docs/solutions]
moved:
  src/lib/stripe/checkout.ts: src/lib/stripe/provider.ts
upgrade:
  "2.0.0": |
    Billing has moved from src/lib/stripe to src/lib/billing. To point your own imports there, run in the project's root:
      node -e "for(const d of ['src','scripts'])for(const n of fs.readdirSync(d,{recursive:true})){const f=d+'/'+n;if(/[.][cm]?[jt]sx?$/.test(f)&&fs.statSync(f).isFile()){const a=fs.readFileSync(f,'utf8'),b=a.replace(/lib.stripe.(actions|checkout|customers|events|money|plan-types|plans|schema|standing|subscriptions|sync)(?=[\x22\x27])/g,(m,x)=>'lib/billing/'+x).replace(/[{] isStripeReady [}] from (.)@.lib.stripe.client/g,(m,q)=>'{ isBillingReady as isStripeReady } from '+q+'@/lib/billing/ready');a===b||fs.writeFileSync(f,b)}}" && {{.Project.Run}} format && {{.Project.Run}} setup
    Setup writes a migration that adds two empty tables. Commit drizzle/, and run `{{.Project.Run}} db:migrate` on each deployed database before this code goes live.
when:
  layer/dot_claude/rules/stripe.md.tmpl: .App
app:
  requires: [nextjs, ui, database, auth, payments-base]
  removal: >-
    Stripe goes on charging subscribers, and the app no longer hears of it. Cancel or move them there before you deploy.
  slots:
    paymentProvider: [{import: stripeProvider, from: "@/lib/stripe/provider"}]
    env:
      - {name: STRIPE_SECRET_KEY, service: Stripe, note: "A sandbox key, from the Stripe Dashboard's API keys page."}
      - {name: STRIPE_WEBHOOK_SECRET, service: Stripe, note: "Locally, the one that `stripe listen` prints."}
