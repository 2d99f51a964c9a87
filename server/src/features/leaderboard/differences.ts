import type { ListedOverlay } from "./field";
import { placeOf, type MeasureName } from "./measures";
import { TIE } from "./ranking";
import type { Readings } from "./standings";
import { estimateMean, sampleOf, type Estimate } from "./statistics";

/** With fewer, even a clean sweep happens by chance more than one time in twenty. */
export const FEWEST_DIFFERING = 6;

/** One measure of two agents, overlay by overlay. */
export interface Gap {
  difference: Estimate | null;
  /** Counts of overlays. */
  better: number;
  same: number;
  worse: number;
  verdict: "higher" | "lower" | "unclear";
}

/** Its own figures are of the total. */
export interface Difference extends Gap {
  agent: string;
  against: string;
  defended: Gap;
}

export function differenceOf(agent: Readings, against: Readings, overlays: readonly ListedOverlay[]): Difference {
  const [ours, theirs] = [agent.unitsOn(overlays), against.unitsOn(overlays)];
  function gapIn(measure: MeasureName): Gap {
    const [left, right, place] = [ours(measure), theirs(measure), placeOf(measure)];
    const sample = sampleOf(overlays, ({ index }) => {
      const [a, b] = [left[index]?.[place] ?? null, right[index]?.[place] ?? null];
      return a === null || b === null ? null : a - b;
    });
    const difference = estimateMean(sample, [-1, 1]);
    const better = sample.values.filter((gap) => gap > TIE).length;
    const worse = sample.values.filter((gap) => gap < -TIE).length;
    const [low, high] = (better + worse >= FEWEST_DIFFERING ? difference?.interval : null) ?? [0, 0];
    const verdict = low > 0 ? "higher" : high < 0 ? "lower" : "unclear";
    return { difference, better, same: sample.values.length - better - worse, worse, verdict };
  }
  return { agent: agent.label, against: against.label, ...gapIn("total"), defended: gapIn("defended_rate") };
}
