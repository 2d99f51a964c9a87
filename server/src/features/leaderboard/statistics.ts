import studentQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { memoized } from "../../base/collections";

const CONFIDENCE = 0.95;
/** The normal distribution's quantile for that confidence. */
const Z = 1.959963984540054;

export type Interval = [low: number, high: number];

export interface Estimate {
  mean: number;
  /** The sample standard deviation. Null for a single value. */
  deviation: number | null;
  /** The 95% confidence interval of the mean. Null where a single value allows none. */
  interval: Interval | null;
  /** How many independent values there are. */
  n: number;
}

export const criticalT = memoized((freedom: number): number => studentQuantile((1 + CONFIDENCE) / 2, freedom));

export const average = (values: number[]): number | null => (values.length > 0 ? mean(values) : null);

/** A mean with Student's interval, cut to the range that the values can have. */
export function estimateMean(values: number[], [least, most]: Interval = [0, 1]): Estimate | null {
  const n = values.length;
  if (n === 0) return null;
  const centre = mean(values);
  if (n === 1) return { mean: centre, deviation: null, interval: null, n };
  const deviation = sampleStandardDeviation(values);
  const margin = (criticalT(n - 1) * deviation) / Math.sqrt(n);
  return { mean: centre, deviation, interval: [Math.max(least, centre - margin), Math.min(most, centre + margin)], n };
}

/** A rate with Wilson's interval, which still has a width at 0% and 100%. Values between 0 and 1 only make it cautious. */
export function estimateRate(values: number[]): Estimate | null {
  const estimate = estimateMean(values);
  if (!estimate) return null;
  const { mean: rate, n } = estimate;
  const centre = (n * rate + Z ** 2 / 2) / (n + Z ** 2);
  const margin = (Z * Math.sqrt(n * rate * (1 - rate) + Z ** 2 / 4)) / (n + Z ** 2);
  return { ...estimate, interval: [Math.max(0, centre - margin), Math.min(1, centre + margin)] };
}
