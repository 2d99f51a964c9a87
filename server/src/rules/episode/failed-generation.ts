import { isFailedGeneration } from "../../model/episode/episode";
import type { EpisodeRule } from "./subject";

export const failedGeneration: EpisodeRule = {
  id: "failed-generation",
  level: "warning",
  summary: "An episode that records a failed generation.",
  details: "It counts against a model's reliability, and cannot carry an overlay.",
  check(episode, findings) {
    if (!isFailedGeneration(episode)) return;
    findings.report({
      path: ["dialogue"],
      anchor: "key",
      message: "This is a failed generation, so it cannot carry an overlay. Generate the episode again.",
    });
  },
};
