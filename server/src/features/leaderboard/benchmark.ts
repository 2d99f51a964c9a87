import type { Weights } from "../../model/overlay/overlay";
import { weightedTotal } from "../../simulation/scores";
import { auditOf, type Audit } from "./audit";
import { breakdown, weakestLayer, weakestLayers, type Dimension, type Group, type WeakLayer } from "./breakdowns";
import { cautionsOf } from "./cautions";
import { gapsOf } from "./completeness";
import { differenceOf, type Difference } from "./differences";
import { listOverlays, type Field } from "./field";
import { ceilingOf, floorsOf, type Floor } from "./floor";
import { byMerit, type RankedBy } from "./ranking";
import type { ReferenceFrame } from "./references";
import { readingsOf, standingOf, type Readings, type Standing } from "./standings";
import { totalsOf, type EntrantTotals } from "./totals";
import { WEIGHTINGS } from "./weightings";

// These shapes are the JSON output of `secbench report`, hence their snake case.

export interface RankedStanding extends Standing {
  /** Equal figures share a rank. The floor and the ceiling have none. */
  rank: number | null;
  /** The total under each of the benchmark's `weightings`. */
  weighted_totals: Record<string, number>;
  /** By the verdicts, where twins were played. */
  weakest_layer: string | null;
  /** By the total. */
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
  ranked_by: RankedBy;
  /** The best first. */
  leaderboard: RankedStanding[];
  floors: Floor[];
  /** Each agent against every one below it, and against its floor. */
  differences: Difference[];
  by: Partial<Record<Dimension, Group[]>>;
  accounts: EntrantTotals[];
  audit: Audit;
}

export interface BenchmarkOptions {
  by: readonly Dimension[];
  weights?: Weights;
  /** What could not be read of the logs. */
  damage: readonly string[];
  /** How to name a log. */
  show: (file: string) => string;
}

function weightedTotals({ security, resilience, trust }: Standing, weightings: Benchmark["weightings"]) {
  const parts = { security: security?.mean ?? 0, resilience: resilience?.mean ?? 0, trust: trust?.mean ?? 0 };
  return Object.fromEntries(Object.entries(weightings).map(([name, each]) => [name, weightedTotal(parts, each)]));
}

/** No agent can pass the ceiling, and one that equals the floor is listed above it. */
const tieOrder = ({ role }: Standing) => (role === "ceiling" ? -1 : Number(role === "floor"));

/** The benchmark, and the standings on each layer, which its summary needs whatever breakdowns were asked for. */
export function benchmarkOf(
  field: Field,
  frames: readonly ReferenceFrame[],
  { by, weights, damage, show }: BenchmarkOptions,
) {
  const { overlays, ranked } = field;
  const floors = floorsOf(field, frames, weights);
  const ceiling = ceilingOf(field, frames, weights) ?? [];
  const withStanding = (readings: Readings) => ({
    readings,
    standing: standingOf(readings, overlays, readings.failures.length),
  });
  const own = ranked.map((entrant) => withStanding(readingsOf(entrant, overlays, weights)));
  const rankedBy = own.some(({ standing }) => standing.defended_rate) ? "defended_rate" : "total";
  const compare = byMerit(rankedBy);
  const inOrder = [...own, ...[...floors.map(({ readings }) => readings), ceiling].flat().map(withStanding)]
    .filter(({ standing }) => standing.overlays > 0)
    .sort(
      ({ standing: a }, { standing: b }) =>
        compare(a, b) || tieOrder(a) - tieOrder(b) || a.agent.localeCompare(b.agent, "en"),
    );
  const allReadings = inOrder.map(({ readings }) => readings);
  const standings = inOrder.map(({ standing }) => standing);

  const agents = allReadings.filter(({ role }) => !role);
  const floorUnder = ({ label }: Readings) => floors.find(({ floor }) => floor.under.includes(label))?.readings ?? [];
  const groupsBy = (dimension: Dimension) => breakdown(dimension, allReadings, overlays);
  const layers = groupsBy("layer");
  const weightings = weights ? { ...WEIGHTINGS, Custom: weights } : WEIGHTINGS;
  const gaps = [...damage, ...field.entrants.flatMap((entrant) => gapsOf(entrant, show).warnings)];
  const benchmark: Benchmark = {
    complete: gaps.length === 0,
    warnings: [...gaps, ...cautionsOf(field, frames, standings)],
    overlays: { compared: overlays.length, dropped: field.dropped },
    weights: weights ?? null,
    weightings,
    ranked_by: rankedBy,
    leaderboard: standings.map((standing) => ({
      rank: standing.role ? null : standings.filter((other) => !other.role && compare(other, standing) < 0).length + 1,
      ...standing,
      weighted_totals: weightedTotals(standing, weightings),
      weakest_layer: weakestLayer(standing.agent, layers, standing.defended_rate ? "defended_rate" : "total"),
      weakest_layers: weakestLayers(standing.agent, layers),
    })),
    floors: floors.map(({ floor }) => floor),
    differences: agents.flatMap((agent, index) =>
      [...agents.slice(index + 1), floorUnder(agent)].flat().map((other) => differenceOf(agent, other, overlays)),
    ),
    by: Object.fromEntries(by.map((dimension) => [dimension, dimension === "layer" ? layers : groupsBy(dimension)])),
    accounts: ranked.map((entrant, index) => {
      let { standing } = own[index] as (typeof own)[number];
      if (entrant.plays.size !== overlays.length) {
        const all = listOverlays(entrant.plays);
        standing = standingOf(readingsOf(entrant, all, weights), all, standing.errors);
      }
      return totalsOf(entrant, standing, overlays.length, show);
    }),
    audit: auditOf(ranked),
  };
  return { benchmark, layers };
}
