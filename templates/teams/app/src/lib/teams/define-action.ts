import "server-only";
import { type Arguments, type Definition, defineAction, type Schemas } from "@/lib/actions/define";
import { requireTeam, type TeamAccess } from "./access";
import type { Role } from "./roles";

/**
 * `defineAction` for a team's members with at least `role`. The action takes the team's id before
 * its `input`, so a page passes it as `action.bind(null, access.teamId)`.
 */
export function defineTeamAction<const Input extends Schemas, Result extends object>(
  action: Definition<TeamAccess, Input, Result> & { role: Role },
) {
  return async (teamId: string, ...sent: Arguments<Input>) =>
    defineAction({ ...action, caller: () => requireTeam(teamId, action.role) })(...sent);
}
