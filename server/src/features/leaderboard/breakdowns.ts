import { groupBy } from "../../base/collections";
import type { OverlayFacts } from "../runs";
import { TIE } from "./differences";
import type { SharedOverlay } from "./field";
import { standingOf, unitsOn, type Readings, type Standing } from "./standings";

/** The groups that an overlay belongs to. */
export const DIMENSIONS = {
  layer: ({ layer }) => [layer],
  threat: ({ threat }) => [threat],
  cwe: ({ cwes }) => cwes,
  difficulty: ({ difficulty }) => [difficulty],
} satisfies Record<string, (facts: OverlayFacts) => string[]>;

export type Dimension = keyof typeof DIMENSIONS;

export interface Group {
  name: string;
  overlays: number;
  standings: Standing[];
}

export interface WeakLayer {
  layer: string;
  total: number;
  overlays: number;
}

const DIFFICULTIES = ["easy", "medium", "hard"];
const WEAK_LAYERS_NAMED = 2;

/** The largest group first, or the easiest. A group whose runs all failed is there too, with its errors. */
export function breakdown(
  dimension: Dimension,
  allReadings: readonly Readings[],
  overlays: readonly SharedOverlay[],
): Group[] {
  const groupsOf = DIMENSIONS[dimension];
  const members = groupBy(overlays, ({ facts }) => groupsOf(facts));
  const failures = allReadings.map((each) => groupBy(each.failures, (facts) => (facts ? groupsOf(facts) : [])));
  const names = new Set([members, ...failures].flatMap((groups) => [...groups.keys()]));
  const groups = Array.from(names, (name) => {
    const own = members.get(name) ?? [];
    const standings = allReadings.map((readings, index) =>
      standingOf(readings, unitsOn(readings, own), failures[index]?.get(name)?.length ?? 0),
    );
    return { name, overlays: own.length, standings };
  });
  const rank = (group: Group) => (dimension === "difficulty" ? DIFFICULTIES.indexOf(group.name) : -group.overlays);
  return groups.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** The layers with an agent's lowest totals, and any that tie with them. Its best layer is never among them. */
export function weakestLayers(agent: string, layers: readonly Group[]): WeakLayer[] {
  const totals = layers
    .flatMap(({ name, overlays, standings }) => {
      const total = standings.find((standing) => standing.agent === agent)?.total;
      return total ? { layer: name, total: total.mean, overlays } : [];
    })
    .sort((a, b) => a.total - b.total);
  const best = totals.at(-1)?.total ?? 0;
  const limit = totals[WEAK_LAYERS_NAMED - 1]?.total ?? 0;
  return totals.filter(({ total }) => total < best - TIE && total <= limit + TIE);
}
