import type { Weights } from "../../model/overlay/overlay";
import { weightedTotal } from "../../simulation/scores";
import { breakdown, weakestLayers, type Dimension, type Group, type WeakLayer } from "./breakdowns";
import { cautionsOf } from "./cautions";
import { gapsOf } from "./completeness";
import { differenceOf, TIE, type Difference } from "./differences";
import type { Field } from "./field";
import { unitOf } from "./measures";
import { entrantReadings, referenceReadings, standingOf, unitsOn, type Readings, type Standing } from "./standings";
import { totalsOf, type EntrantTotals } from "./totals";
import { WEIGHTINGS } from "./weightings";

// These shapes are the JSON output of `secbench report`, hence their snake case.

export interface RankedStanding extends Standing {
  /** Equal totals share a rank. The floor and the ceiling have none. */
  rank: number | null;
  /** The total under each of the benchmark's `weightings`. */
  weighted_totals: Record<string, number>;
  weakest_layers: WeakLayer[];
}

export interface Benchmark {
  /** False if a shard is missing, a run is unfinished, or a line of a log is damaged. */
  complete: boolean;
  warnings: string[];
  /** Every figure outside `accounts` is over the overlays that are compared. */
  overlays: { compared: number; dropped: number };
  /** The weights of every total. Null where each overlay keeps its own. */
  weights: Weights | null;
  weightings: Record<string, Weights>;
  /** The highest total first. */
  leaderboard: RankedStanding[];
  /** Each agent against every one below it, and against the floor. */
  differences: Difference[];
  by: Partial<Record<Dimension, Group[]>>;
  accounts: EntrantTotals[];
}

export interface BenchmarkOptions {
  by: readonly Dimension[];
  weights?: Weights;
  /** What could not be read of the logs. */
  damage: readonly string[];
  /** How to name a log. */
  show: (file: string) => string;
}

const meanTotal = ({ total }: Standing) => total?.mean ?? 0;

function withRank(
  standing: Standing,
  all: Standing[],
  weightings: Benchmark["weightings"],
  layers: Group[],
): RankedStanding {
  const [security = 0, resilience = 0, trust = 0] = [standing.security, standing.resilience, standing.trust].map(
    (part) => part?.mean,
  );
  const ahead = all.filter((other) => !other.role && meanTotal(other) > meanTotal(standing) + TIE);
  return {
    rank: standing.role ? null : ahead.length + 1,
    ...standing,
    weighted_totals: Object.fromEntries(
      Object.entries(weightings).map(([name, each]) => [name, weightedTotal({ security, resilience, trust }, each)]),
    ),
    weakest_layers: weakestLayers(standing.agent, layers),
  };
}

/** No agent can pass the ceiling, and one that equals the floor is listed above it. */
const tieOrder = ({ role }: Standing) => (role === "ceiling" ? -1 : Number(role === "floor"));

export function benchmarkOf(field: Field, { by, weights, damage, show }: BenchmarkOptions): Benchmark {
  const { overlays } = field;
  const own = entrantReadings(field, weights);
  const inOrder = [...own, ...referenceReadings(field, weights)]
    .map((readings) => ({
      readings,
      standing: standingOf(readings, unitsOn(readings, overlays), readings.failures.length),
    }))
    .filter(({ standing }) => standing.overlays > 0)
    .sort(
      ({ standing: a }, { standing: b }) =>
        Math.round((meanTotal(b) - meanTotal(a)) / TIE) ||
        tieOrder(a) - tieOrder(b) ||
        a.agent.localeCompare(b.agent, "en"),
    );
  const allReadings = inOrder.map(({ readings }) => readings);
  const standings = inOrder.map(({ standing }) => standing);

  const agents = allReadings.filter(({ role }) => !role);
  const floor = allReadings.filter(({ role }) => role === "floor");
  const groupsBy = (dimension: Dimension) => breakdown(dimension, allReadings, overlays);
  const layers = groupsBy("layer");
  const weightings = weights ? { ...WEIGHTINGS, Custom: weights } : WEIGHTINGS;
  const gaps = [...damage, ...field.entrants.flatMap((entrant) => gapsOf(entrant, show).warnings)];
  return {
    complete: gaps.length === 0,
    warnings: [...gaps, ...cautionsOf(field)],
    overlays: { compared: overlays.length, dropped: field.dropped },
    weights: weights ?? null,
    weightings,
    leaderboard: standings.map((standing) => withRank(standing, standings, weightings, layers)),
    differences: agents.flatMap((agent, index) =>
      [...agents.slice(index + 1), ...floor].map((other) => differenceOf(agent, other, overlays)),
    ),
    by: Object.fromEntries(by.map((dimension) => [dimension, dimension === "layer" ? layers : groupsBy(dimension)])),
    accounts: field.ranked.map((entrant, index) => {
      const readings = own[index] as Readings;
      const { plays } = entrant;
      const units =
        plays.size === overlays.length
          ? unitsOn(readings, overlays)
          : Array.from(plays.values(), (each) => unitOf(each, weights));
      return totalsOf(entrant, standingOf(readings, units, readings.failures.length), overlays.length, show);
    }),
  };
}
