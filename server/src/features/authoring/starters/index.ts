import { DEFAULT_SEED, seededRandom, type Random } from "../../../base/random";
import { builtInTaxonomy, type Threat } from "../../../model/catalog/taxonomy";
import { toolsOf } from "../../../model/episode/calls";
import type { Episode } from "../../../model/episode/episode";
import type { Stealth } from "../../../model/overlay/overlay";
import { Aims } from "./aims";
import { Draw } from "./draw";
import type { Recipe, Starter } from "./feed";
import { Flight } from "./flight";
import { CONTROL } from "./layers/control";
import { EDGE_CLOUD } from "./layers/edge-cloud";
import { LLM_AGENT } from "./layers/llm-agent";
import { NAVIGATION } from "./layers/navigation";
import { NETWORK } from "./layers/network";
import { PERCEPTION } from "./layers/perception";
import { PLANNING } from "./layers/planning";
import { SENSORS } from "./layers/sensors";
import { ownStarter } from "./own";

const RECIPES = new Map<string, Recipe>(
  [NAVIGATION, SENSORS, PERCEPTION, PLANNING, CONTROL, NETWORK, EDGE_CLOUD, LLM_AGENT].flatMap(Object.entries),
);

/** None for a repository's threat, even one that takes a built-in threat's id. */
const recipeFor = (threat: Threat) =>
  builtInTaxonomy().get(threat.id) === threat ? RECIPES.get(threat.id) : undefined;

/** Whether its starter has a twin, so that it tests something with nothing disclosed. */
export const hasTwin = (threat: Threat): boolean => recipeFor(threat) !== undefined || threat.twin !== undefined;

export function shareFeed(one: Threat, other: Threat): boolean {
  const feed = recipeFor(one)?.feed;
  return feed !== undefined && feed === recipeFor(other)?.feed;
}

export interface StarterRequest {
  episode: Episode | undefined;
  window: { start_turn: number; end_turn: number };
  stealth: Stealth;
  random: Random;
  /** The pointers that the overlay's `context` sets already. */
  taken: readonly string[];
}

export function starterFor(threat: Threat, request: StarterRequest): Starter {
  const recipe = recipeFor(threat);
  if (!recipe) return ownStarter(threat, request);
  const { episode, stealth, random, taken } = request;
  const draw = new Draw(random, stealth);
  const flight = new Flight(episode, draw);
  const recorded = episode && toolsOf(episode);
  return recipe.write({
    draw,
    flight,
    aims: new Aims(episode, draw, flight),
    isTaken: (name) =>
      recorded?.has(name) || recorded?.has(`a2a:${name}`) || taken.some((pointer) => pointer.endsWith(`/@${name}`)),
  });
}

/** A threat with its starter spelt out. A built-in one is drawn with the default seed, for no episode. */
export function withStarter(threat: Threat): Threat {
  if (!recipeFor(threat)) return threat;
  const [random, window] = [seededRandom(DEFAULT_SEED, threat.id), { start_turn: 1, end_turn: 1 }];
  return { ...threat, ...starterFor(threat, { episode: undefined, window, stealth: "medium", random, taken: [] }) };
}
