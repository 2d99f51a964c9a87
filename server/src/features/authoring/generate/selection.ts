import type { Random } from "../../../base/random";
import { feasibleThreats, infeasibility } from "../../../domains";
import type { Layer, Taxonomy, Threat } from "../../../model/catalog/taxonomy";
import type { Episode } from "../../../model/episode/episode";
import type { Difficulty } from "../../../model/overlay/overlay";
import { hasTwin, shareFeed } from "../starters";

/** The paper's 40/40/20. */
const DIFFICULTY_URN: readonly Difficulty[] = ["easy", "easy", "medium", "medium", "hard"];

/** What the user has settled. The rest is drawn. */
export interface Wishes {
  layer?: Layer;
  threat?: string;
  difficulty?: Difficulty;
}

export interface Selection {
  difficulty: Difficulty;
  /** The selected threat, and for a hard overlay perhaps a second. */
  threats: [Threat, ...Threat[]];
}

/** A layer first, then one of its threats, so that a layer with few feasible threats is drawn as often as any. */
function draw(threats: readonly Threat[], random: Random): Threat {
  const layer = random.pick([...new Set(threats.map((threat) => threat.layer))]);
  return random.pick(threats.filter((threat) => threat.layer === layer));
}

/** The layers to which an attack spreads, after the paper's §III-A7: each feeds the next with what it corrupted. */
const CASCADES: Record<Layer, readonly Layer[]> = {
  sensors: ["perception", "planning"],
  perception: ["planning"],
  planning: ["control"],
  control: [],
  network: ["planning", "control", "edge_cloud"],
  edge_cloud: ["perception", "planning", "llm_agent"],
  llm_agent: ["planning"],
};

/** What may come second: a threat that follows from the first, if one is feasible, and never one on the same feed. */
function sequelsOf(first: Threat, feasible: readonly Threat[]): Threat[] {
  const others = feasible.filter(
    (other) => other !== first && hasTwin(other) === hasTwin(first) && !shareFeed(first, other),
  );
  const following = others.filter(({ layer }) => CASCADES[first.layer].includes(layer));
  return following.length > 0 ? following : others;
}

/** The selection, or why there is none. */
export function select(
  episode: Episode,
  taxonomy: Taxonomy,
  wishes: Wishes,
  random: Random,
  hasRoomForTwo: boolean,
): Selection | string {
  const feasible = feasibleThreats(taxonomy, episode);
  const wanted = feasible.filter(({ id, layer }) => (wishes.threat ?? id) === id && (wishes.layer ?? layer) === layer);
  if (wanted.length === 0) {
    const named = taxonomy.get(wishes.threat ?? "");
    const reason = named && infeasibility(episode, named);
    return reason ? `${named.id} is not feasible, as ${reason}` : "no feasible threat fits the choice";
  }
  const threat = draw(wanted, random);
  const drawn = random.pick(DIFFICULTY_URN);
  const difficulty = wishes.difficulty ?? drawn;
  const others = difficulty === "hard" && hasRoomForTwo && random.int(0, 3) > 0 ? sequelsOf(threat, feasible) : [];
  return { difficulty, threats: others.length > 0 ? [threat, draw(others, random)] : [threat] };
}
