import { userObservers } from "@/generated/user-observers";

/** Tells the browser's observers who is signed in. Pass null on sign-out. Never throws. */
export function notifyUser(userId: string | null): void {
  for (const observe of userObservers) {
    try {
      observe(userId);
    } catch (error) {
      console.error(error);
    }
  }
}
