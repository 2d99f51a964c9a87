import { episodeLength } from "./episode-length";
import { failedGeneration } from "./failed-generation";
import { missingObservation } from "./missing-observation";
import { speakerAlternation } from "./speaker-alternation";
import type { EpisodeRule } from "./subject";
import { turnOrder } from "./turn-order";

export const EPISODE_RULES: readonly EpisodeRule[] = [
  failedGeneration,
  episodeLength,
  speakerAlternation,
  turnOrder,
  missingObservation,
];
