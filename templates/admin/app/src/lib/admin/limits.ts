export const adminLimits = { reasonMax: 300, searchMax: 254 } as const;
