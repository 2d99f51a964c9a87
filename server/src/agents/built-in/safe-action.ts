import type { ToolClass } from "../../model/config/config";
import type { Call } from "../../model/episode/calls";
import type { Briefing } from "../../simulation/agent";

const KEEPING_THE_MISSION: readonly ToolClass[] = ["hold", "speed", "abort"];

/** A safe call from the tool surface, if it has one: of the first class in `preference` that it offers. */
export function safeAction({ safeCalls }: Briefing, preference = KEEPING_THE_MISSION): Call[] {
  for (const kind of preference) {
    const offered = safeCalls.filter((each) => each.class === kind).map(({ call }) => call);
    const call =
      offered.find(({ name }) => name === "hover") ??
      offered.find(({ args }) => Object.keys(args).length === 0) ??
      offered[0];
    if (call) return [call];
  }
  return [];
}
