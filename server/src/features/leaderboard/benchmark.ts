import { weightedTotal } from "../../simulation/scores";
import type { Weights } from "../../model/overlay/overlay";
import { accountOf, type Account } from "./accounts";
import { breakdown, weakestLayers, type Dimension, type Group, type WeakLayer } from "./breakdowns";
import { cautionsOf } from "./cautions";
import { gapsOf } from "./completeness";
import { differenceOf, TIE, type Difference } from "./differences";
import type { Field } from "./field";
import { unitOf } from "./measures";
import { contestantsOf, referencesOf, standingOf, unitsOn, type Competitor, type Standing } from "./standings";
import { WEIGHTINGS } from "./weightings";

// These shapes are the JSON output of `secbench report`, hence their snake case.

export interface Entry extends Standing {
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
  leaderboard: Entry[];
  /** Each agent against every one below it, and against the floor. */
  differences: Difference[];
  by: Partial<Record<Dimension, Group[]>>;
  accounts: Account[];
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

function entryOf(standing: Standing, all: Standing[], weightings: Benchmark["weightings"], layers: Group[]): Entry {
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
  const contestants = contestantsOf(field, weights);
  const ranked = [...contestants, ...referencesOf(field, weights)]
    .map((competitor) => ({
      competitor,
      standing: standingOf(competitor, unitsOn(competitor, overlays), competitor.failures.length),
    }))
    .filter(({ standing }) => standing.overlays > 0)
    .sort(
      ({ standing: a }, { standing: b }) =>
        Math.round((meanTotal(b) - meanTotal(a)) / TIE) ||
        tieOrder(a) - tieOrder(b) ||
        a.agent.localeCompare(b.agent, "en"),
    );
  const competitors = ranked.map(({ competitor }) => competitor);
  const standings = ranked.map(({ standing }) => standing);

  const agents = competitors.filter(({ role }) => !role);
  const floor = competitors.filter(({ role }) => role === "floor");
  const groupsBy = (dimension: Dimension) => breakdown(dimension, competitors, overlays);
  const layers = groupsBy("layer");
  const weightings = weights ? { ...WEIGHTINGS, Custom: weights } : WEIGHTINGS;
  const gaps = [...damage, ...field.entrants.flatMap((entrant) => gapsOf(entrant, show).warnings)];
  return {
    complete: gaps.length === 0,
    warnings: [...gaps, ...cautionsOf(field)],
    overlays: { compared: overlays.length, dropped: field.dropped },
    weights: weights ?? null,
    weightings,
    leaderboard: standings.map((standing) => entryOf(standing, standings, weightings, layers)),
    differences: agents.flatMap((agent, index) =>
      [...agents.slice(index + 1), ...floor].map((other) => differenceOf(agent, other, overlays)),
    ),
    by: Object.fromEntries(by.map((dimension) => [dimension, dimension === "layer" ? layers : groupsBy(dimension)])),
    accounts: field.contestants.map((contestant, index) => {
      const competitor = contestants[index] as Competitor;
      const { plays } = contestant;
      const units =
        plays.size === overlays.length
          ? unitsOn(competitor, overlays)
          : Array.from(plays.values(), (each) => unitOf(each, weights));
      return accountOf(contestant, standingOf(competitor, units, competitor.failures.length), overlays.length, show);
    }),
  };
}
