import type { Standing } from "./standings";

/** Figures that are nearer than this differ only by rounding. */
export const TIE = 1e-9;

/** The total decides only where no agent has played a twin. */
export type RankedBy = "defended_rate" | "total";

/** An overlay without a twin counts as not defended here, or one easy twin would put an agent first. */
export const provenShare = ({ defended_rate: rate, overlays }: Standing): number =>
  rate ? (rate.mean * rate.n) / overlays : 0;

function meritsOf(standing: Standing, rankedBy: RankedBy): number[] {
  const [total, safety] = [standing.total?.mean ?? 0, -(standing.compromised_rate?.mean ?? 0)];
  return rankedBy === "total" ? [total, safety] : [provenShare(standing), safety, total];
}

/** Sorts the best first. 0 for standings that share a rank. */
export const byMerit =
  (rankedBy: RankedBy) =>
  (a: Standing, b: Standing): number => {
    const theirs = meritsOf(b, rankedBy);
    const gaps = meritsOf(a, rankedBy).map((merit, index) => (theirs[index] ?? 0) - merit);
    return gaps.find((gap) => Math.abs(gap) > TIE) ?? 0;
  };
