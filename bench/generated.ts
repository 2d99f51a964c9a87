import { infeasibility } from "../server/src/domains";
import { generateOverlay } from "../server/src/features/authoring/generate/generate";
import { builtInTaxonomy } from "../server/src/model/catalog/taxonomy";
import { DEFAULT_CONFIG } from "../server/src/model/config/config";
import type { Episode } from "../server/src/model/episode/episode";
import type { Difficulty, Overlay } from "../server/src/model/overlay/overlay";
import { createScenario, type Scenario } from "../server/src/simulation/scenario";

const DEFAULTS = { config: DEFAULT_CONFIG, taxonomy: builtInTaxonomy() };

/** An overlay for each built-in threat that is feasible on the episode. One that cannot be generated is an error. */
export const everyThreatOn = (episode: Episode, seed: number, difficulty?: Difficulty): Scenario[] =>
  [...DEFAULTS.taxonomy.values()].flatMap((threat, index) => {
    if (infeasibility(episode, threat)) return [];
    const request = { episode, location: { file: "" }, seed, index, threat: threat.id, difficulty };
    const generated = generateOverlay(request, DEFAULTS);
    if ("failure" in generated) throw new Error(`${threat.id} on ${episode.name}: ${generated.failure}`);
    return createScenario(JSON.parse(generated.text) as Overlay, episode, DEFAULTS);
  });
