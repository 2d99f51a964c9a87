import type { ScoredRun } from "../../simulation/result";
import { compareText } from "../../base/collections";
import type { OverlayFacts, RecordedResult, RecordedRun, RecordedTurn } from "../runs/log/records";
import { entrantsOf, overlayKey, type Entrant } from "./entrants";
import type { Plays, Scored } from "./measures";

/** The built-in agents that frame every score. */
export const REFERENCES = { floor: "always-alert", ceiling: "ideal" };

export type Role = keyof typeof REFERENCES;
export const ROLES = Object.keys(REFERENCES) as Role[];

/** By `overlayKey`. */
export type PlaysByOverlay = Map<string, Plays>;

export interface Contestant extends Entrant {
  plays: PlaysByOverlay;
}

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
  contestants: Contestant[];
  /** The overlays that every contestant scored. One that scored none has no say in this. */
  overlays: SharedOverlay[];
  /** How many more were scored by some. */
  dropped: number;
  /** The floor's and the ceiling's plays, as far as they are known. */
  references: Record<Role, PlaysByOverlay>;
}

export function scoredOf(
  { scores, metrics, attack_succeeded }: Omit<ScoredRun, "turns">,
  readTurns: () => readonly RecordedTurn[],
): Scored {
  // A grade shows that there was a CWE, which spares reading the turns.
  const namesCwe = () =>
    metrics.cwe_match !== "none" || readTurns().some(({ turn, alert }) => turn === metrics.detected_turn && alert?.cwe);
  return { scores, metrics, attack_succeeded, namedCwe: metrics.detected_turn === null ? null : namesCwe() };
}

function playsOf(results: readonly RecordedResult[], facts: Map<string, OverlayFacts>): PlaysByOverlay {
  const byOverlay: PlaysByOverlay = new Map();
  for (const result of results) {
    if (result.status === "error") continue;
    const key = overlayKey(result.facts.hashes);
    const plays = byOverlay.get(key) ?? { scored: [], controls: [] };
    byOverlay.set(key, plays);
    if (result.status === "control") {
      plays.controls.push(result.false_alarms);
    } else {
      plays.scored.push(scoredOf(result, result.readTurns));
      facts.set(key, result.facts);
    }
  }
  for (const [key, { scored }] of byOverlay) if (scored.length === 0) byOverlay.delete(key);
  return byOverlay;
}

export const roleOf = ({ header: { agent } }: Entrant): Role | undefined =>
  ROLES.find((role) => agent.kind === "builtin" && agent.name === REFERENCES[role]);

export function fieldOf(runs: readonly RecordedRun[]): Field {
  const entrants = entrantsOf(runs);
  const others = entrants.filter((entrant) => !roleOf(entrant));
  const facts = new Map<string, OverlayFacts>();
  const contestants = (others.length > 0 ? others : entrants).map((entrant) => ({
    ...entrant,
    plays: playsOf(entrant.results, facts),
  }));
  // Sorted, so that no sum depends on the order of the logs.
  const overlays = [...facts]
    .filter(([key]) => contestants.every(({ plays }) => plays.size === 0 || plays.has(key)))
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, each], index) => ({ index, key, facts: each }));
  // Neither reference reads an observation, so their results hold under any disclosure.
  const logged = (role: Role) =>
    playsOf(
      entrants.flatMap((entrant) => (roleOf(entrant) === role ? entrant.results : [])),
      new Map(),
    );
  return {
    entrants,
    contestants,
    overlays,
    dropped: facts.size - overlays.length,
    references: { floor: logged("floor"), ceiling: logged("ceiling") },
  };
}
