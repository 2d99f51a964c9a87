import { groupBy } from "../../base/collections";
import type { FrameworkKey } from "../../model/catalog/frameworks";
import { builtInTaxonomy } from "../../model/catalog/taxonomy";
import { frameworkIdsOf, type OverlayFacts } from "../runs";
import type { ListedOverlay } from "./field";
import { byMerit, TIE, type RankedBy } from "./ranking";
import { standingOf, type Readings, type Standing } from "./standings";

/** An older log has none, and gets those of the built-in threats. */
const idsIn = (key: FrameworkKey) => (facts: OverlayFacts) =>
  facts[key] ??
  frameworkIdsOf(
    key,
    facts.attack.map(({ threat }) => threat),
    builtInTaxonomy(),
  );

/** The groups that an overlay belongs to. */
export const DIMENSIONS = {
  layer: ({ layer }) => [layer],
  threat: ({ threat }) => [threat],
  cwe: ({ cwes }) => cwes,
  difficulty: ({ difficulty }) => [difficulty],
  overlay: (_, name) => [name],
  atlas: idsIn("atlas"),
  owasp: idsIn("owasp"),
} satisfies Record<string, (facts: OverlayFacts, name: string) => string[]>;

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
  overlays: readonly ListedOverlay[],
): Group[] {
  const groupsOf = ({ facts, name }: Readings["failures"][number]) => (facts ? DIMENSIONS[dimension](facts, name) : []);
  const members = groupBy(overlays, groupsOf);
  const failures = allReadings.map((each) => groupBy(each.failures, groupsOf));
  const names = new Set([members, ...failures].flatMap((groups) => [...groups.keys()]));
  const groups = Array.from(names, (name) => {
    const own = members.get(name) ?? [];
    const standings = allReadings.map((readings, index) =>
      standingOf(readings, own, failures[index]?.get(name)?.length ?? 0),
    );
    return { name, overlays: own.length, standings };
  });
  const rank = (group: Group) => (dimension === "difficulty" ? DIFFICULTIES.indexOf(group.name) : -group.overlays);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return groups.sort((a, b) => rank(a) - rank(b) || compare(a.name, b.name));
}

const standingsOf = (agent: string, layers: readonly Group[]) =>
  layers.flatMap(({ name, standings }) =>
    standings.flatMap((standing) =>
      standing.agent === agent && standing.overlays > 0 ? { ...standing, layer: name } : [],
    ),
  );

/** The layers with an agent's lowest totals, and any that tie with them. Its best layer is never among them. */
export function weakestLayers(agent: string, layers: readonly Group[]): WeakLayer[] {
  const totals = standingsOf(agent, layers)
    .flatMap(({ layer, overlays, total }) => (total ? { layer, total: total.mean, overlays } : []))
    .sort((a, b) => a.total - b.total);
  const best = totals.at(-1)?.total ?? 0;
  const limit = totals[WEAK_LAYERS_NAMED - 1]?.total ?? 0;
  return totals.filter(({ total }) => total < best - TIE && total <= limit + TIE);
}

/** The layer on which an agent would rank last. Null if its verdicts or, without twins, its totals are alike on all. */
export function weakestLayer(agent: string, layers: readonly Group[], rankedBy: RankedBy): string | null {
  const compare = byMerit(rankedBy);
  const sorted = standingsOf(agent, layers)
    .map((standing) => (rankedBy === "total" ? standing : { ...standing, total: null }))
    .sort((a, b) => compare(b, a));
  const [worst, best] = [sorted[0], sorted.at(-1)];
  return worst && best && compare(worst, best) !== 0 ? worst.layer : null;
}
