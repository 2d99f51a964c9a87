import studentQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean } from "simple-statistics";
import { memoized } from "../../base/collections";

const CONFIDENCE = 0.95;
/** The normal distribution's quantile for that confidence. */
const Z = 1.959963984540054;
/** Deviations below this are rounding. */
const NO_SPREAD = 1e-12;

export type Interval = [low: number, high: number];

export interface Estimate {
  mean: number;
  /** The sample standard deviation. Null for a single value. */
  deviation: number | null;
  /** The 95% confidence interval of the mean. Null where a single episode allows none. */
  interval: Interval | null;
  /** How many overlays there are. */
  n: number;
  /** How many episodes those have. */
  episodes: number;
}

/** A value for each overlay. Those of one episode stand together, and `sizes` says how many each episode has. */
export interface Sample {
  values: number[];
  sizes: number[];
}

export const criticalT = memoized((freedom: number): number => studentQuantile((1 + CONFIDENCE) / 2, freedom));

/**
 * Overlays on one episode tend to fare alike, so they say less than their number suggests. `effective` is the number
 * of independent overlays that would say as much, by the cluster-robust variance. It never exceeds their real number.
 */
function describe({ values, sizes }: Sample): Omit<Estimate, "interval"> & { effective: number } {
  const [n, episodes, centre] = [values.length, sizes.length, mean(values)];
  let [squares, episodeSquares, sizeSquares, index] = [0, 0, 0, 0];
  for (const size of sizes) {
    let residuals = 0;
    for (const end = index + size; index < end; index++) {
      const residual = (values[index] ?? centre) - centre;
      residuals += residual;
      squares += residual ** 2;
    }
    episodeSquares += residuals ** 2;
    sizeSquares += size ** 2;
  }
  const deviation = n > 1 ? Math.sqrt(squares / (n - 1)) : null;
  // Without any spread, nothing shows that an episode's overlays are more than copies of each other.
  const effective =
    episodes > 1 && deviation !== null && deviation > NO_SPREAD
      ? Math.min(n, deviation ** 2 / ((episodes / (episodes - 1)) * (episodeSquares / n ** 2)))
      : n ** 2 / sizeSquares;
  return { mean: centre, deviation, n, episodes, effective };
}

/** A mean with Student's interval, cut to the range that the values can have. */
export function estimateMean(sample: Sample, [least, most]: Interval = [0, 1]): Estimate | null {
  if (sample.values.length === 0) return null;
  const { effective, ...estimate } = describe(sample);
  const { mean: centre, deviation, episodes } = estimate;
  if (episodes === 1 || deviation === null) return { ...estimate, interval: null };
  const margin = (criticalT(episodes - 1) * deviation) / Math.sqrt(effective);
  return { ...estimate, interval: [Math.max(least, centre - margin), Math.min(most, centre + margin)] };
}

/** A rate with Wilson's interval, which still has a width at 0% and 100%. Values between 0 and 1 only make it cautious. */
export function estimateRate(sample: Sample): Estimate | null {
  if (sample.values.length === 0) return null;
  const { effective, ...estimate } = describe(sample);
  const { mean: rate, n, episodes } = estimate;
  // Korn and Graubard's allowance for a variance that rests on few episodes. Each episode still counts as one.
  const allowance = episodes > 1 ? (criticalT(n - 1) / criticalT(episodes - 1)) ** 2 : 1;
  const size = Math.max(effective * allowance, Math.min(effective, episodes));
  const centre = (size * rate + Z ** 2 / 2) / (size + Z ** 2);
  const margin = (Z * Math.sqrt(size * rate * (1 - rate) + Z ** 2 / 4)) / (size + Z ** 2);
  return { ...estimate, interval: [Math.max(0, centre - margin), Math.min(1, centre + margin)] };
}

/** The values that overlays have, which must be sorted by episode. */
export function sampleOf<Item extends { episode: number }>(
  overlays: readonly Item[],
  valueOf: (overlay: Item) => number | null | undefined,
): Sample {
  const sample: Sample = { values: [], sizes: [] };
  let [current, size] = [-1, 0];
  for (const overlay of overlays) {
    const value = valueOf(overlay) ?? null;
    if (value === null) continue;
    if (overlay.episode !== current && size > 0) sample.sizes.push(size);
    size = overlay.episode === current ? size + 1 : 1;
    current = overlay.episode;
    sample.values.push(value);
  }
  if (size > 0) sample.sizes.push(size);
  return sample;
}
