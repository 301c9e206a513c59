// What your own code limits or unlocks by plan. Name it here, give it to plans in
// src/lib/billing/plans.ts, and check it with enforceLimit() or checkFeature().

/** How to say one and several of each, as in "The Free plan includes 3 projects." */
export const appLimits = {
  projects: { one: "project", many: "projects" },
} as const;

/** What to call each, as in "Data export is not part of the Free plan." */
export const appFeatures = {
  export: "Data export",
} as const;
