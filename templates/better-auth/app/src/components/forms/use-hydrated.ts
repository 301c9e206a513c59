import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False until React has taken over the page. Until then a button's handler does nothing. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
