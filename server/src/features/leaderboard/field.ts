import { compareText } from "../../base/collections";
import { CEILING, type Evaluation, type OverlayFacts } from "../runs";
import { entrantsOf, type Entrant } from "./entrants";
import type { LoggedPlays } from "./plays";

export type ReferenceRole = "floor" | "ceiling";

export interface ListedOverlay {
  /** Its place in its list. */
  index: number;
  key: string;
  name: string;
  /** The same for overlays that share an episode, which stand together. */
  episode: number;
  facts: OverlayFacts;
}

/** Who is compared, and on what. */
export interface Field {
  entrants: Entrant[];
  /** All entrants but the ceiling, unless there are no others. */
  ranked: Entrant[];
  /** The overlays on which every entrant has a verdict or was blocked. One that has none has no say in this. */
  overlays: ListedOverlay[];
  /** How many more were scored by some. */
  dropped: number;
}

export const isCeiling = ({ header: { agent } }: Entrant): boolean =>
  agent.kind === "builtin" && agent.name === CEILING;

/** Sorted, so that no sum depends on the order of the logs. */
export function listOverlays(plays: Iterable<[key: string, LoggedPlays]>): ListedOverlay[] {
  let episode = 0;
  return [...plays]
    .sort(
      ([keyA, a], [keyB, b]) => compareText(a.facts.hashes.episode, b.facts.hashes.episode) || compareText(keyA, keyB),
    )
    .map(([key, { facts, endings }], index, all) => {
      episode += Number(facts.hashes.episode !== all[index - 1]?.[1].facts.hashes.episode);
      return { index, key, name: endings[0]?.result.overlay ?? "", episode, facts };
    });
}

export function fieldOf(runs: readonly Evaluation[]): Field {
  const entrants = entrantsOf(runs);
  const others = entrants.filter((entrant) => !isCeiling(entrant));
  const ranked = others.length > 0 ? others : entrants;
  const all = new Map(ranked.flatMap(({ plays }) => [...plays]));
  const overlays = listOverlays(
    [...all].filter(([key]) => ranked.every(({ plays }) => plays.size === 0 || plays.has(key))),
  );
  return { entrants, ranked, overlays, dropped: all.size - overlays.length };
}
