import { type appFeatures, appLimits } from "./names";

/** Named whether or not their battery is installed, so that plans.ts compiles when one is removed. */
export const batteryLimits = {
  projects: { one: "project", many: "projects" },
  files: { one: "file", many: "files" },
  chatMessagesPerDay: { one: "chat message a day", many: "chat messages a day" },
  apiKeys: { one: "API key", many: "API keys" },
  teamMembers: { one: "team member", many: "team members" },
} as const;

export type LimitName = keyof typeof batteryLimits | keyof typeof appLimits;
export type FeatureName = keyof typeof appFeatures;

/** Who has a plan: a user, by id, or a team. A `TeamAccess` stands for its team. */
export type Account = string | { teamId: string };

export type PlanTerms = {
  name: string;
  /** `Infinity` for no limit. One that is left out is the `fallback` of the code that enforces it. */
  limits?: Readonly<Partial<Record<LimitName, number>>>;
  /** The features for which `checkFeature` lets this plan through. */
  unlocks?: readonly FeatureName[];
};

/** An account's plan, and the higher ones from the lowest up, each with the page that sells it. */
export type PlanChoices = { plan: PlanTerms; higher: (PlanTerms & { href: string })[] };

export type Upgrade = { label: string; href: string };

/** Return it from an action, or give it to <UpgradeOffer>. It has no upgrade if no plan would help. */
export type PlanRefusal = { error: string; upgrade?: Upgrade };

/** Such as "1 file", "1,000 files" or "unlimited files". */
export function describeLimit(name: LimitName, max: number): string {
  const { one, many } = { ...batteryLimits, ...appLimits }[name];
  const amount = max === Infinity ? "unlimited" : max.toLocaleString("en-US");
  return `${amount} ${max === 1 ? one : many}`;
}
