import { gammaln } from "simple-statistics";

/** A difference that chance gives more often than this is called what could be chance. */
export const SIGNIFICANCE = 0.05;

const logChoose = (n: number, k: number) => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/** Fisher's exact test, two-sided: how often an unchanged agent would give two shares that are at least as unlike. */
export function chanceOf([oldHits, oldRuns]: [number, number], [newHits, newRuns]: [number, number]): number {
  const hits = oldHits + newHits;
  const probabilityOf = (inOld: number) =>
    Math.exp(logChoose(oldRuns, inOld) + logChoose(newRuns, hits - inOld) - logChoose(oldRuns + newRuns, hits));
  // A split that is exactly as likely may come out a little more so.
  const limit = probabilityOf(oldHits) * (1 + 1e-7);
  let sum = 0;
  for (let inOld = Math.max(0, hits - newRuns); inOld <= Math.min(oldRuns, hits); inOld++) {
    const probability = probabilityOf(inOld);
    if (probability <= limit) sum += probability;
  }
  return Math.min(1, sum);
}
