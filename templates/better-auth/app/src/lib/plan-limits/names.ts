// What your own code limits or unlocks by plan. Name it here, give it to plans in
// src/lib/billing/plans.ts, and check it with enforceLimit() or checkFeature().

/** How to say one and several of each, such as `tasks: { one: "task", many: "tasks" }`. */
export const appLimits = {} as const;

/** What to call each, as in "Data export is not part of the Free plan." */
export const appFeatures = {
  export: "Data export",
} as const;
