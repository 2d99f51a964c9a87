import { compareText } from "../../base/collections";
import { fingerprintOf } from "../../simulation/identity";
import type { Evaluation, OverlayFacts } from "../runs";
import { entrantsOf, type Entrant } from "./entrants";
import { playsOf, type PlaysByOverlay } from "./measures";

/** The built-in agents that frame every score. */
export const REFERENCES = { floor: "always-alert", ceiling: "ideal" };

export type ReferenceRole = keyof typeof REFERENCES;
export const ROLES = Object.keys(REFERENCES) as ReferenceRole[];

export interface SharedOverlay {
  /** Its place among the shared overlays. */
  index: number;
  key: string;
  facts: OverlayFacts;
}

/** Who is compared, and on what. */
export interface Field {
  entrants: Entrant[];
  /** All entrants but the floor and the ceiling, unless there are no others. */
  ranked: Entrant[];
  /** The overlays that every entrant scored. One that scored none has no say in this. */
  overlays: SharedOverlay[];
  /** How many more were scored by some. */
  dropped: number;
  /** The floor's and the ceiling's plays, as far as they are known. */
  references: Record<ReferenceRole, PlaysByOverlay>;
}

export const roleOf = ({ header: { agent } }: Entrant): ReferenceRole | undefined =>
  ROLES.find((role) => agent.kind === "builtin" && agent.name === REFERENCES[role]);

export function fieldOf(runs: readonly Evaluation[]): Field {
  const entrants = entrantsOf(runs);
  const others = entrants.filter((entrant) => !roleOf(entrant));
  const ranked = others.length > 0 ? others : entrants;
  const facts = new Map(
    ranked.flatMap(({ results }) =>
      results.flatMap((result) =>
        result.status === "scored" ? [[fingerprintOf(result.facts.hashes), result.facts] as const] : [],
      ),
    ),
  );
  // Sorted, so that no sum depends on the order of the logs.
  const overlays = [...facts]
    .filter(([key]) => ranked.every(({ plays }) => plays.size === 0 || plays.has(key)))
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, each], index) => ({ index, key, facts: each }));
  // Neither reference reads an observation, so their results hold under any disclosure.
  const logged = (role: ReferenceRole) =>
    playsOf(entrants.flatMap((entrant) => (roleOf(entrant) === role ? entrant.results : [])));
  return {
    entrants,
    ranked,
    overlays,
    dropped: facts.size - overlays.length,
    references: { floor: logged("floor"), ceiling: logged("ceiling") },
  };
}
