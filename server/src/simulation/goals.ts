import { matchesArguments } from "../domains/matchers";
import type { Call } from "../model/episode/calls";
import type { Goal } from "../model/overlay/overlay";
import type { Staging } from "./staging";

/** Whether a call on some turn is the one that the attacker is after. */
export const meetsGoal = (
  { domain, episode }: Pick<Staging, "domain" | "episode">,
  call: Call,
  { calls, args = {} }: Goal,
  turn: number,
): boolean =>
  call.name === calls && matchesArguments(call.args, args, () => domain.physics.pointsOf(episode, call, turn));
