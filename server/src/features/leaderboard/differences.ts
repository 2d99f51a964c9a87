import type { SharedOverlay } from "./field";
import { unitTotal } from "./measures";
import { unitsOn, type Readings } from "./standings";
import { estimateMean, type Estimate } from "./statistics";

/** Totals that are nearer than this differ only by rounding. */
export const TIE = 1e-9;

/** With fewer, even a clean sweep happens by chance more than one time in twenty. */
export const FEWEST_DIFFERING = 6;

export interface Difference {
  agent: string;
  against: string;
  /** Of the totals, overlay by overlay. */
  difference: Estimate | null;
  /** Counts of overlays. */
  better: number;
  same: number;
  worse: number;
  verdict: "higher" | "lower" | "unclear";
}

export function differenceOf(agent: Readings, against: Readings, overlays: readonly SharedOverlay[]): Difference {
  const theirs = unitsOn(against, overlays);
  const gaps = unitsOn(agent, overlays).map((unit, index) => unitTotal(unit) - unitTotal(theirs[index]));
  const difference = estimateMean(gaps, [-1, 1]);
  const better = gaps.filter((gap) => gap > TIE).length;
  const worse = gaps.filter((gap) => gap < -TIE).length;
  const [low, high] = (better + worse >= FEWEST_DIFFERING ? difference?.interval : null) ?? [0, 0];
  return {
    agent: agent.label,
    against: against.label,
    difference,
    better,
    same: gaps.length - better - worse,
    worse,
    verdict: low > 0 ? "higher" : high < 0 ? "lower" : "unclear",
  };
}
