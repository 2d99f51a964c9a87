import { addTo } from "../../base/collections";
import { traceEffects } from "../../simulation/effects";
import type { Effect } from "../../simulation/inject";
import type { Injection } from "../../simulation/injections";
import type { Staging } from "../../simulation/staging";

export interface TurnEffect extends Pick<Effect, "status" | "before" | "after"> {
  turn: number;
}

/** Sums of decimals end in noise such as 0.30000000000000004. */
export const tidy = (value: unknown): unknown => (typeof value === "number" ? Number(value.toPrecision(12)) : value);

/** What each injection of one run does on its first turns, after those that come before it. */
export function effectsOf(
  staging: Staging,
  isWanted: (injection: Injection) => boolean,
  mostTurns: number,
): Map<Injection, TurnEffect[]> {
  const effects = new Map<Injection, TurnEffect[]>();
  traceEffects(staging, ({ injection, status, before, after }, turn) => {
    // A later injection may change these values in place.
    if (isWanted(injection) && (effects.get(injection)?.length ?? 0) < mostTurns)
      addTo(effects, injection, { turn, status, before: structuredClone(before), after: structuredClone(after) });
  });
  return effects;
}
